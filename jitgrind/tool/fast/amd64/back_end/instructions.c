/* Writes the machine code of a body, and gives out registers on the way. A block is straight-line
 * code, so a register is free after the last use of its value. */
#include "tool/fast/amd64/back_end/body.h"

/* Sets of registers. RCX is for the counts of shifts, and vector registers come after the rest. */
enum {
    FIRST_VECTOR = 16,
    INTEGER_REGISTERS = 0xffff & ~(1 << RCX | 1 << RSP | 1 << RBP),
    VECTOR_REGISTERS = 0x7fff << FIRST_VECTOR,
};

struct writer {
    struct jg_body *body;
    struct jg_assembler *code;
    unsigned free;
};

static bool is_needed(const struct jg_host_step *step)
{
    return step->has_effect || step->last_user;
}

static void find_last_users(struct jg_host_steps *steps)
{
    for (struct jg_host_step *step = steps->items + steps->count; --step != steps->items;)
        for (unsigned i = 0; is_needed(step) && i < JG_STEP_OPERANDS; i++)
            if (step->operands[i] && !step->operands[i]->last_user)
                step->operands[i]->last_user = step;
}

static unsigned bit_of(const struct jg_host_step *step)
{
    return 1U << (step->place + (step->size == JG_VECTOR_SIZE ? FIRST_VECTOR : 0));
}

/* The operand's register as a set, if it is free after this step. */
static unsigned released_by(const struct jg_host_step *step, const struct jg_host_step *operand)
{
    bool ends = operand && operand->last_user == step && !operand->is_pinned;
    return ends && !jg_is_constant(operand) ? bit_of(operand) : 0;
}

/* A result may take the register of the first operand, which no code reads after writing it. The
 * two kinds of step that compare are the exception. */
static void choose_register(struct writer *writer, struct jg_host_step *step)
{
    unsigned allowed = step->size == JG_VECTOR_SIZE ? VECTOR_REGISTERS : INTEGER_REGISTERS;
    bool compares = step->kind == JG_STEP_COMPARE || step->kind == JG_STEP_CHOOSE;
    unsigned reused = compares ? 0 : released_by(step, step->operands[0]) & allowed;
    unsigned choices = reused ?: writer->free & allowed;
    writer->code->has_failed |= !choices;
    step->place = choices ? __builtin_ctz(choices) % FIRST_VECTOR : RAX;
}

static struct jg_operand register_of(const struct jg_host_step *step)
{
    return jg_x64_register(step->place);
}

static struct jg_operand address_of(const struct jg_host_step *step)
{
    const struct jg_host_step *base = step->operands[0], *index = step->operands[1];
    return jg_x64_indexed(jg_x64_memory(base ? base->place : NO_REGISTER, step->constant),
                          index ? index->place : NO_REGISTER, step->scale);
}

static unsigned size_flag(const struct jg_host_step *step)
{
    return step->size == 8 ? 0 : X64_32_BITS;
}

static void move(struct jg_assembler *code, enum jg_register to, const struct jg_host_step *value)
{
    if (jg_is_constant(value))
        jg_x64_set(code, to, (uint64_t)value->constant);
    else if (value->place != to)
        jg_x64(code, X64_LOAD, to, register_of(value));
}

static void write_store(struct jg_assembler *code, const struct jg_host_step *step)
{
    const struct jg_host_step *value = step->operands[2];
    if (jg_is_constant(value))
        jg_x64_store_sized(code, address_of(step), step->size, (uint32_t)value->constant);
    else
        jg_x64(code, jg_x64_storing(step->size), value->place, address_of(step));
}

/* With the register `left` as the first operand. */
static void operate(struct jg_assembler *code, const struct jg_host_step *step,
                    enum jg_opcode opcode, enum jg_register left)
{
    const struct jg_host_step *right = step->operands[1];
    if (!jg_is_constant(right))
        jg_x64(code, opcode | size_flag(step), left, register_of(right));
    else if (opcode == X64_COMPARE && !right->constant)
        jg_x64(code, X64_TEST | size_flag(step), left, jg_x64_register(left));
    else /* the number of an operation is a part of its opcode */
        jg_x64_constant(code, opcode >> 3 | size_flag(step), jg_x64_register(left),
                        (int32_t)right->constant);
}

static void write_arithmetic(struct jg_assembler *code, const struct jg_host_step *step)
{
    if (step->opcode == X64_MULTIPLY && jg_is_constant(step->operands[1])) {
        jg_x64_multiply(code, size_flag(step), step->place, step->operands[0]->place,
                        (uint32_t)step->operands[1]->constant);
        return;
    }
    move(code, step->place, step->operands[0]);
    operate(code, step, step->opcode, step->place);
}

static void write_shift(struct jg_assembler *code, const struct jg_host_step *step)
{
    const struct jg_host_step *count = step->operands[1];
    if (!jg_is_constant(count))
        move(code, RCX, count);
    move(code, step->place, step->operands[0]);
    jg_x64_shift_by(code, step->opcode, step->place,
                    jg_is_constant(count) ? (int)(count->constant & 63) : X64_BY_RCX);
}

static void write_conditional(struct writer *writer, const struct jg_host_step *step)
{
    struct jg_assembler *code = writer->code;
    if (step->kind == JG_STEP_COMPARE)
        jg_x64(code, X64_XOR | X64_32_BITS, step->place, register_of(step));
    else if (step->kind == JG_STEP_CHOOSE)
        move(code, step->place, step->operands[3]);
    operate(code, step, X64_COMPARE, step->operands[0]->place);
    if (step->kind == JG_STEP_COMPARE)
        jg_x64(code, X64_SET_IF | step->opcode, RAX, register_of(step));
    else if (step->kind == JG_STEP_CHOOSE)
        jg_x64(code, X64_MOVE_IF | step->opcode, step->place, register_of(step->operands[2]));
    else
        writer->body->exits[step->constant].jump = jg_x64_jump(code, step->opcode, code->next);
}

static void write_step(struct writer *writer, const struct jg_host_step *step)
{
    struct jg_assembler *code = writer->code;
    switch (step->kind) {
    case JG_STEP_SET:
        if (step->size == JG_VECTOR_SIZE)
            jg_x64(code, X64_XOR_VECTOR, step->place, register_of(step));
        else
            jg_x64_set(code, step->place, (uint64_t)step->constant);
        break;
    case JG_STEP_ADDRESS:
        jg_x64(code, X64_ADDRESS | size_flag(step), step->place, address_of(step));
        break;
    case JG_STEP_LOAD:
        jg_x64(code, jg_x64_widening(step->size, false), step->place, address_of(step));
        break;
    case JG_STEP_STORE:
        write_store(code, step);
        break;
    case JG_STEP_CONVERT:
        jg_x64(code, step->opcode, step->place, register_of(step->operands[0]));
        break;
    case JG_STEP_ARITHMETIC:
        write_arithmetic(code, step);
        break;
    case JG_STEP_SHIFT:
        write_shift(code, step);
        break;
    default:
        write_conditional(writer, step);
    }
}

bool jg_write_body(struct jg_body *body, struct jg_assembler *code)
{
    struct jg_host_steps *steps = &body->steps;
    struct writer writer = {body, code, (INTEGER_REGISTERS | VECTOR_REGISTERS) & ~steps->pinned};
    find_last_users(steps);
    for (struct jg_host_step *step = steps->items + 1; step != steps->items + steps->count;
         step++) {
        if (!is_needed(step) || jg_is_constant(step))
            continue;
        bool takes_register =
            !step->is_pinned && step->kind != JG_STEP_STORE && step->kind != JG_STEP_EXIT;
        if (takes_register)
            choose_register(&writer, step);
        write_step(&writer, step);
        for (unsigned i = 0; i < JG_STEP_OPERANDS; i++)
            writer.free |= released_by(step, step->operands[i]);
        if (takes_register && step->last_user)
            writer.free &= ~bit_of(step);
    }
    return !code->has_failed;
}
