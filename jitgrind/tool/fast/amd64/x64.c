#include "tool/fast/amd64/x64.h"

#include "base/text.h"

enum {
    REX = 0x40,
    REX_WIDE = 8,
    HAS_INDEX_BYTE = 4, /* as r/m; as an index it means none */
    NO_BASE = 5,
    JUMP_THROUGH = 4, /* in the place of a register */
    JUMP_SIZE = 5,
    PADDING = 0x441f0f, /* a nop of that size */
};

JG_INLINE void put(struct jg_assembler *code, uint64_t value, unsigned size)
{
    uint8_t *next = code->next;
    code->next += size;
    __builtin_memcpy(next, &value, size);
}

void jg_x64_bytes(struct jg_assembler *code, const void *bytes, size_t size)
{
    jg_copy(code->next, bytes, size);
    code->next += size;
}

unsigned jg_x64_widening(unsigned size, bool is_signed)
{
    switch (size) {
    case 1:
        return X64_BYTE_REGISTER | (is_signed ? 0x0fbe : X64_LOAD_BYTE | X64_32_BITS);
    case 2:
        return is_signed ? 0x0fbf : 0x0fb7 | X64_32_BITS;
    case 4:
        return is_signed ? 0x63 : X64_LOAD | X64_32_BITS;
    default:
        return size == 8 ? X64_LOAD : 0x0f10 | X64_32_BITS;
    }
}

unsigned jg_x64_storing(unsigned size)
{
    switch (size) {
    case 1:
        return X64_STORE_BYTE | X64_32_BITS | X64_BYTE_REGISTER;
    case 2:
        return X64_STORE | X64_16_BITS;
    case 4:
        return X64_STORE | X64_32_BITS;
    default:
        return size == 8 ? X64_STORE : 0x0f11 | X64_32_BITS;
    }
}

static void put_distance(struct jg_assembler *code, int64_t distance)
{
    code->has_failed |= distance != (int32_t)distance;
    put(code, (uint64_t)distance, 4);
}

static unsigned high_bit(unsigned which)
{
    return which >> 3 & 1;
}

static void put_memory(struct jg_assembler *code, unsigned field, struct jg_operand operand)
{
    bool has_base = operand.base != NO_REGISTER;
    unsigned base = has_base ? operand.base & 7U : NO_BASE;
    bool is_short = has_base && operand.displacement == (int8_t)operand.displacement;
    bool is_bare = !operand.displacement && base != NO_BASE;
    unsigned mode = (has_base && !is_bare ? 2U - is_short : 0) << 6 | field;
    if (has_base && base != RSP && operand.index == NO_REGISTER) {
        put(code, mode | base, 1);
    } else {
        unsigned index = operand.index == NO_REGISTER ? HAS_INDEX_BYTE : operand.index & 7U;
        put(code, mode | HAS_INDEX_BYTE, 1);
        put(code, (unsigned)operand.scale << 6 | index << 3 | base, 1);
    }
    if (is_bare)
        return;
    if (is_short)
        put(code, (uint64_t)operand.displacement, 1);
    else
        put_distance(code, operand.displacement);
}

void jg_x64(struct jg_assembler *code, unsigned opcode, enum jg_register first,
            struct jg_operand second)
{
    unsigned prefix = (opcode & X64_32_BITS ? 0 : REX_WIDE) | high_bit(first) << 2 |
                      high_bit(second.index) << 1 | high_bit(second.base);
    if ((opcode & X64_16_BITS) == X64_16_BITS)
        put(code, 0x66, 1);
    if (prefix || opcode & X64_BYTE_REGISTER)
        put(code, REX | prefix, 1);
    if (opcode & 0xff00)
        put(code, opcode >> 8, 1);
    put(code, opcode, 1);
    if (second.is_memory)
        put_memory(code, (first & 7U) << 3, second);
    else
        put(code, 0xc0 | (first & 7U) << 3 | (second.base & 7U), 1);
}

void jg_x64_constant(struct jg_assembler *code, unsigned operation, struct jg_operand operand,
                     int64_t value)
{
    bool is_short = value == (int8_t)value;
    jg_x64(code, (is_short ? 0x83 : 0x81) | (operation & X64_32_BITS), operation & 7, operand);
    if (is_short)
        put(code, (uint64_t)value, 1);
    else
        put_distance(code, value);
}

void jg_x64_compare_byte(struct jg_assembler *code, struct jg_operand operand, uint8_t value)
{
    jg_x64(code, 0x80 | X64_32_BITS, (enum jg_register)X64_COMPARE_CONSTANT, operand);
    put(code, value, 1);
}

void jg_x64_set(struct jg_assembler *code, enum jg_register which, uint64_t value)
{
    unsigned prefix = (value >> 32 ? REX_WIDE : 0) | high_bit(which);
    if (prefix)
        put(code, REX | prefix, 1);
    put(code, 0xb8 | (which & 7U), 1);
    put(code, value, 4);
    if (value >> 32)
        put(code, value >> 32, 4);
}

void jg_x64_store_constant(struct jg_assembler *code, struct jg_operand memory, uint64_t value)
{
    if (value > INT32_MAX) {
        jg_x64_set(code, RAX, value);
        jg_x64(code, X64_STORE, RAX, memory);
        return;
    }
    jg_x64_store_sized(code, memory, 8, (uint32_t)value);
}

void jg_x64_store_sized(struct jg_assembler *code, struct jg_operand memory, unsigned size,
                        uint32_t value)
{
    unsigned width = size == 8 ? 0 : size == 2 ? X64_16_BITS : X64_32_BITS;
    jg_x64(code, (size == 1 ? 0xc6 : 0xc7) | width, RAX, memory);
    for (unsigned byte = 0; byte < JG_MIN(size, 4); byte++)
        put(code, value >> 8 * byte, 1);
}

void jg_x64_increment(struct jg_assembler *code, enum jg_register which)
{
    jg_x64(code, 0xff, RAX, jg_x64_register(which));
}

void jg_x64_multiply(struct jg_assembler *code, unsigned size, enum jg_register product,
                     enum jg_register factor, uint32_t constant)
{
    jg_x64(code, 0x69 | size, product, jg_x64_register(factor));
    put(code, constant, 4);
}

void jg_x64_shift(struct jg_assembler *code, enum jg_register which, int count)
{
    if (count)
        jg_x64_shift_by(code, count < 0 ? X64_LEFT : X64_RIGHT, which, count < 0 ? -count : count);
}

void jg_x64_shift_by(struct jg_assembler *code, enum jg_shift shift, enum jg_register which,
                     int count)
{
    jg_x64(code, count == X64_BY_RCX ? 0xd3 : 0xc1, (enum jg_register)shift,
           jg_x64_register(which));
    if (count != X64_BY_RCX)
        put(code, (uint64_t)count, 1);
}

static void put_with_register(struct jg_assembler *code, unsigned opcode, enum jg_register which)
{
    if (high_bit(which))
        put(code, REX | 1, 1);
    put(code, opcode | (which & 7U), 1);
}

void jg_x64_push(struct jg_assembler *code, enum jg_register which)
{
    put_with_register(code, 0x50, which);
}

void jg_x64_pop(struct jg_assembler *code, enum jg_register which)
{
    put_with_register(code, 0x58, which);
}

void jg_x64_return(struct jg_assembler *code)
{
    put(code, 0xc3, 1);
}

static void put_target(struct jg_assembler *code, const uint8_t *target)
{
    put_distance(code, (int64_t)((uintptr_t)target - (uintptr_t)code->next) - 4);
}

uint8_t *jg_x64_jump(struct jg_assembler *code, enum jg_condition condition, const uint8_t *target)
{
    if (condition == X64_ALWAYS)
        put(code, 0xe9, 1);
    else
        put(code, 0x800f | (unsigned)condition << 8, 2);
    put_target(code, target);
    return code->next;
}

void jg_x64_call(struct jg_assembler *code, const uint8_t *target)
{
    put(code, 0xe8, 1);
    put_target(code, target);
}

void jg_x64_jump_through(struct jg_assembler *code, struct jg_operand pointer)
{
    jg_x64(code, 0xff | X64_32_BITS, (enum jg_register)JUMP_THROUGH, pointer);
}

bool jg_x64_reaches(const uint8_t *place, const uint8_t *target)
{
    int64_t distance = (int64_t)((uintptr_t)target - (uintptr_t)place);
    return distance >= INT32_MIN + JUMP_SIZE && distance <= INT32_MAX;
}

void jg_x64_retarget(uint8_t *jump, bool is_conditional, const uint8_t *target)
{
    struct jg_assembler patch = {jump - (is_conditional ? 4 : JUMP_SIZE), false};
    if (is_conditional)
        put_target(&patch, target);
    else if (target == jump)
        put(&patch, PADDING, JUMP_SIZE);
    else
        jg_x64_jump(&patch, X64_ALWAYS, target);
}

void jg_x64_land(struct jg_assembler *code, uint8_t *jump)
{
    struct jg_assembler patch = {jump - 4, false};
    put_target(&patch, code->next);
}

void jg_x64_jump_far(struct jg_assembler *code, uintptr_t function)
{
    jg_x64_set(code, RAX, function);
    put(code, 0xe0ff, 2);
}

void jg_x64_call_far(struct jg_assembler *code, uintptr_t function)
{
    jg_x64_set(code, RAX, function);
    put(code, 0xd0ff, 2);
}
