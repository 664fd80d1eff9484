#include "x86.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

enum {
    REX = 0x40,
    REX_W = 0x48
};

static void put(struct assembler *code, uint64_t value, size_t size)
{
    if (size > MAX_CODE_SIZE - code->size)
        errx(EXIT_FAILURE, "a function needs more than %d bytes of code", MAX_CODE_SIZE);
    memcpy(code->bytes + code->size, &value, size);
    code->size += size;
}

static void put_bytes(struct assembler *code, const char *bytes)
{
    for (; *bytes; bytes++)
        put(code, (uint8_t)*bytes, 1);
}

static void put_instruction(struct assembler *code, unsigned opcode, unsigned reg,
                            struct place place)
{
    put(code, REX_W | (reg >> 3) << 2 | place.base >> 3, 1);
    if (opcode > 0xff)
        put(code, opcode >> 8, 1);
    put(code, opcode, 1);

    bool is_near = place.offset == (int8_t)place.offset;
    unsigned mode = !place.is_memory ? 3 : is_near ? 1 : 2;
    put(code, mode << 6 | (reg & 7) << 3 | (place.base & 7), 1);
    if (place.is_memory)
        put(code, place.offset, is_near ? 1 : 4);
}

/* For the opcodes that hold their register in their low bits. */
static void put_short_form(struct assembler *code, unsigned rex, unsigned opcode, unsigned reg)
{
    rex |= reg >> 3;
    if (rex != REX)
        put(code, rex, 1);
    put(code, opcode | (reg & 7), 1);
}

void x86_binary(struct assembler *code, enum x86_binary opcode, enum x86_register reg,
                struct place place)
{
    put_instruction(code, opcode, reg, place);
}

void x86_unary(struct assembler *code, enum x86_unary opcode, struct place place)
{
    put_instruction(code, opcode >> 4, opcode & 7, place);
}

void x86_constant(struct assembler *code, enum x86_register reg, int64_t value)
{
    bool is_small = value == (uint32_t)value;
    put_short_form(code, is_small ? REX : REX_W, 0xb8, reg);
    put(code, value, is_small ? 4 : 8);
}

void x86_push(struct assembler *code, enum x86_register reg)
{
    put_short_form(code, REX, 0x50, reg);
}

void x86_pop(struct assembler *code, enum x86_register reg)
{
    put_short_form(code, REX, 0x58, reg);
}

void x86_return(struct assembler *code)
{
    put_bytes(code, "\xc3");
}

void x86_divide(struct assembler *code, struct place divisor)
{
    put_bytes(code, "\x48\x99"); /* cqo */
    x86_unary(code, X86_DIVIDE, divisor);
}

void x86_set(struct assembler *code, enum x86_condition condition)
{
    put(code, 0xc0900f | condition << 8, 3); /* setCC %al */
    put_bytes(code, "\x0f\xb6\xc0");         /* movzbl %al, %eax */
}

void x86_call_c(struct assembler *code, uintptr_t function)
{
    x86_enter(code);
    put_bytes(code, "\x48\x83\xe4\xf0"); /* and $-16, %rsp */
    x86_constant(code, RAX, (int64_t)function);
    x86_unary(code, X86_CALL, in_register(RAX));
    x86_leave(code);
}

size_t x86_enter(struct assembler *code)
{
    x86_push(code, RBP);
    x86_binary(code, X86_LOAD, RBP, in_register(RSP));
    put_bytes(code, "\x48\x81\xec"); /* sub $SIZE, %rsp */
    put(code, 0, 4);
    return code->size;
}

void x86_leave(struct assembler *code)
{
    put_bytes(code, "\xc9");
}

void x86_patch(struct assembler *code, size_t handle, int32_t value)
{
    memcpy(code->bytes + handle - sizeof value, &value, sizeof value);
}

size_t x86_jump(struct assembler *code, enum x86_condition condition)
{
    if (condition == X86_ALWAYS)
        put_bytes(code, "\xe9");
    else
        put(code, 0x800f | condition << 8, 2);
    put(code, 0, 4);
    return code->size;
}

void x86_aim(struct assembler *code, size_t jump, size_t target)
{
    x86_patch(code, jump, (int32_t)(target - jump));
}
