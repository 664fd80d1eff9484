/* A small x86-64 assembler, with only the instructions that the tool generates. */
#ifndef JG_TOOL_FAST_AMD64_X64_H
#define JG_TOOL_FAST_AMD64_X64_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum jg_register {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R8,
    R9,
    R10,
    R11,
    R12,
    R13,
    R14,
    R15,
    NO_REGISTER = 16,
};

/* Opcodes that take a register and an operand. Two-byte ones have 0x0f in the high byte. */
enum jg_opcode {
    X64_ADD_TO = 0x01,
    X64_ADD = 0x03,
    X64_OR_INTO = 0x09,
    X64_OR = 0x0b,
    X64_AND = 0x23,
    X64_SUBTRACT_FROM = 0x29,
    X64_SUBTRACT = 0x2b,
    X64_XOR = 0x33,
    X64_COMPARE = 0x3b,
    X64_TEST = 0x85,
    X64_STORE_BYTE = 0x88,
    X64_STORE = 0x89,
    X64_LOAD = 0x8b,
    X64_ADDRESS = 0x8d,
    X64_PREFETCH = 0x0f18, /* to all levels, with RCX as the register */
    X64_MULTIPLY = 0x0faf,
    X64_LOAD_BYTE = 0x0fb6,
    /* These may be added to an opcode, which otherwise works on 64 bits. */
    X64_32_BITS = 0x10000,
    X64_16_BITS = 0x20000 | X64_32_BITS,
    X64_BYTE_REGISTER = 0x40000, /* needed for the lowest byte of RSI or RDI */
    X64_XOR_VECTOR = 0x0f57 | X64_32_BITS,
    /* A jg_condition is added to these two. */
    X64_MOVE_IF = 0x0f40,
    X64_SET_IF = 0x0f90 | X64_32_BITS | X64_BYTE_REGISTER,
};

/* Operations on an operand and a constant. X64_32_BITS may be added. */
enum jg_constant_operation {
    X64_ADD_CONSTANT = 0,
    X64_OR_CONSTANT = 1,
    X64_AND_CONSTANT = 4,
    X64_COMPARE_CONSTANT = 7,
};

enum jg_shift {
    X64_LEFT = 4,
    X64_RIGHT = 5,
    X64_RIGHT_SIGNED = 7,
};

enum {
    X64_BY_RCX = -1
};

/* The lowest bit turns a condition into its opposite. */
enum jg_condition {
    X64_BELOW = 0x2,
    X64_NOT_BELOW = 0x3,
    X64_EQUAL = 0x4,
    X64_NOT_EQUAL = 0x5,
    X64_NOT_ABOVE = 0x6,
    X64_NEGATIVE = 0x8,
    X64_LESS = 0xc,
    X64_NOT_GREATER = 0xe,
    X64_ALWAYS = 0x10,
};

/* A register, or the memory at base + (index << scale) + displacement. */
struct jg_operand {
    bool is_memory;
    uint8_t base;
    uint8_t index;
    uint8_t scale;
    int64_t displacement;
};

/* `has_failed` is set, and stays set, if a distance does not fit in 32 bits. */
struct jg_assembler {
    uint8_t *next;
    bool has_failed;
};

static inline struct jg_operand jg_x64_register(enum jg_register which)
{
    return (struct jg_operand){false, which, NO_REGISTER, 0, 0};
}

static inline struct jg_operand jg_x64_memory(enum jg_register base, int64_t displacement)
{
    return (struct jg_operand){true, base, NO_REGISTER, 0, displacement};
}

/* For the tool's own data, which is at low addresses. */
static inline struct jg_operand jg_x64_absolute(const void *address)
{
    return jg_x64_memory(NO_REGISTER, (int64_t)(uintptr_t)address);
}

static inline struct jg_operand jg_x64_indexed(struct jg_operand memory, enum jg_register index,
                                               unsigned scale)
{
    memory.index = index;
    memory.scale = (uint8_t)scale;
    return memory;
}

/* The opcodes that load and store 1, 2, 4 or 8 bytes, or 16 of a vector register. */
unsigned jg_x64_widening(unsigned size, bool is_signed);
unsigned jg_x64_storing(unsigned size);

void jg_x64_bytes(struct jg_assembler *code, const void *bytes, size_t size);
void jg_x64(struct jg_assembler *code, unsigned opcode, enum jg_register first,
            struct jg_operand second);
void jg_x64_constant(struct jg_assembler *code, unsigned operation, struct jg_operand operand,
                     int64_t value);
void jg_x64_compare_byte(struct jg_assembler *code, struct jg_operand operand, uint8_t value);
void jg_x64_set(struct jg_assembler *code, enum jg_register which, uint64_t value);

/* May overwrite RAX. */
void jg_x64_store_constant(struct jg_assembler *code, struct jg_operand memory, uint64_t value);

/* Of 1, 2, 4 or 8 bytes. For the last, the value's sign is extended. */
void jg_x64_store_sized(struct jg_assembler *code, struct jg_operand memory, unsigned size,
                        uint32_t value);

void jg_x64_increment(struct jg_assembler *code, enum jg_register which);

/* `size` is 0 or X64_32_BITS. */
void jg_x64_multiply(struct jg_assembler *code, unsigned size, enum jg_register product,
                     enum jg_register factor, uint32_t constant);

/* To the right, or to the left for a negative count. */
void jg_x64_shift(struct jg_assembler *code, enum jg_register which, int count);

/* `count` may be X64_BY_RCX, for the low six bits of that. */
void jg_x64_shift_by(struct jg_assembler *code, enum jg_shift shift, enum jg_register which,
                     int count);

void jg_x64_push(struct jg_assembler *code, enum jg_register which);
void jg_x64_pop(struct jg_assembler *code, enum jg_register which);
void jg_x64_return(struct jg_assembler *code);

/* To generated code. The first returns the end of the jump, for jg_x64_land. */
uint8_t *jg_x64_jump(struct jg_assembler *code, enum jg_condition condition, const uint8_t *target);
void jg_x64_call(struct jg_assembler *code, const uint8_t *target);

void jg_x64_jump_through(struct jg_assembler *code, struct jg_operand pointer);

/* Whether a jump at or just before `place` can lead to `target`. */
bool jg_x64_reaches(const uint8_t *place, const uint8_t *target);

/* Gives the jump that ends at `jump` another target, which it must reach. An unconditional jump to
 * the next instruction becomes padding, until it is changed again. */
void jg_x64_retarget(uint8_t *jump, bool is_conditional, const uint8_t *target);

/* Makes an earlier jump lead to the next instruction. */
void jg_x64_land(struct jg_assembler *code, uint8_t *jump);

/* To the tool's own code, which is too far for those. They overwrite RAX. */
void jg_x64_jump_far(struct jg_assembler *code, uintptr_t function);
void jg_x64_call_far(struct jg_assembler *code, uintptr_t function);

#endif
