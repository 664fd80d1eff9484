/* Kernels that generate x86-64 code: `first` blocks, `second` bytes apart, each one step. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "kernels.h"

enum {
    CALL = 0xe8,
    JUMP = 0xe9,
    RETURN = 0xc3,
    PUSH_RAX = 0x50,
};

/* Writes a block that leads to `next`. */
typedef void block_writer(uint8_t *block, const uint8_t *next);

static uint8_t *put_branch(uint8_t *code, uint8_t opcode, const uint8_t *target)
{
    int32_t distance = (int32_t)(target - (code + 5));
    *code = opcode;
    memcpy(code + 1, &distance, sizeof distance);
    return code + 5;
}

static void generate(struct work *work, block_writer *write_block)
{
    size_t size = work->first * work->second + 1;
    uint8_t *code = work->data = map_memory(size, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < work->first; i++, code += work->second)
        write_block(code, code + work->second);
    *code = RETURN;
    if (mprotect(work->data, size, PROT_READ | PROT_EXEC)) {
        perror("mprotect");
        exit(1);
    }
}

/* Additions of a 32-bit constant, eight bytes each, to four registers in turn. */
static void write_additions(uint8_t *block, const uint8_t *next)
{
    for (unsigned i = 0; block < next; i++, block += 8) {
        const uint8_t addition[8] = {0x3e, 0x49, 0x81, 0xc0 + i % 4, 1, 1, 1, 1};
        memcpy(block, addition, sizeof addition);
    }
}

static void write_jump(uint8_t *block, const uint8_t *next)
{
    put_branch(block, JUMP, next);
}

/* Each block calls the next, so the calls nest `first` deep. */
static void write_nested_call(uint8_t *block, const uint8_t *next)
{
    *put_branch(block, CALL, next) = RETURN;
}

/* Calls a routine, which returns to a jump to the next block. */
static void write_call(uint8_t *block, const uint8_t *next)
{
    *put_branch(put_branch(block, CALL, block + 10), JUMP, next) = RETURN;
}

/* The same, but it pushes the return address and jumps to the routine. */
static void write_unpaired_return(uint8_t *block, const uint8_t *next)
{
    const uint8_t push_address[] = {0x48, 0x8d, 0x05, 6, 0, 0, 0, PUSH_RAX};
    memcpy(block, push_address, sizeof push_address);
    *put_branch(put_branch(block + 8, JUMP, block + 18), JUMP, next) = RETURN;
}

#define GENERATOR(name)                                                                            \
    static void generate_##name(struct work *work)                                                 \
    {                                                                                              \
        generate(work, write_##name);                                                              \
    }
GENERATOR(additions)
GENERATOR(jump)
GENERATOR(nested_call)
GENERATOR(call)
GENERATOR(unpaired_return)

static uint64_t execute(struct work *work)
{
    void (*entry)(void) = (void (*)(void))work->data;
    for (size_t rounds = STEPS / work->first; rounds; rounds--)
        entry();
    return 0;
}

const struct kernel code_kernels[] = {
    {"straight", generate_additions, execute},
    {"jumps", generate_jump, execute},
    {"nested-calls", generate_nested_call, execute},
    {"paired-returns", generate_call, execute},
    {"unpaired-returns", generate_unpaired_return, execute},
    {0},
};
