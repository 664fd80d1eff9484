#include "tool/fast/amd64/back_end/steps.h"

#include "base/text.h"

enum {
    MOST_SCALE = 3
};

static bool fits_32_bits(int64_t value)
{
    return value == (int32_t)value;
}

/* Past the limit, steps overwrite the last one. Nobody reads them, since the block has failed. */
static struct jg_host_step *add(struct jg_host_steps *steps, struct jg_host_step step)
{
    steps->has_failed |= steps->count == JG_MAX_STEPS;
    steps->count += steps->count < JG_MAX_STEPS;
    steps->items[steps->count - 1] = step;
    return &steps->items[steps->count - 1];
}

void jg_start_steps(struct jg_host_steps *steps)
{
    steps->count = steps->pinned = 0;
    steps->far_base = NULL;
    steps->has_failed = false;
    /* It is there from the start, so nothing has to need it. */
    steps->state = add(
        steps,
        (struct jg_host_step){.kind = JG_STEP_SET, .width = 64, .place = RBP, .is_pinned = true});
}

struct jg_host_step *jg_step_constant(struct jg_host_steps *steps, uint64_t value)
{
    return add(steps, (struct jg_host_step){.kind = JG_STEP_CONSTANT,
                                            .constant = (int64_t)value,
                                            .width = value ? 64 - __builtin_clzll(value) : 0});
}

struct jg_host_step *jg_step_zero_vector(struct jg_host_steps *steps)
{
    return add(steps, (struct jg_host_step){.kind = JG_STEP_SET, .size = JG_VECTOR_SIZE});
}

static struct jg_host_step *in_register(struct jg_host_steps *steps, struct jg_host_step *value)
{
    if (!jg_is_constant(value))
        return value;
    return add(steps, (struct jg_host_step){
                          .kind = JG_STEP_SET, .constant = value->constant, .width = value->width});
}

/* An instruction has room for a constant of 32 bits. */
static struct jg_host_step *as_operand(struct jg_host_steps *steps, struct jg_host_step *value,
                                       unsigned size)
{
    return size < 8 || fits_32_bits(value->constant) ? value : in_register(steps, value);
}

/* Constant addresses tend to lie near each other, as in the check for changed code. */
static struct jg_host_step far_address(struct jg_host_steps *steps, struct jg_host_step *address)
{
    struct jg_host_step *base = steps->far_base;
    if (!base || !fits_32_bits((int64_t)((uint64_t)address->constant - (uint64_t)base->constant)))
        base = steps->far_base = in_register(steps, address);
    return (struct jg_host_step){
        .operands = {base},
        .constant = (int64_t)((uint64_t)address->constant - (uint64_t)base->constant)};
}

static bool can_merge(const struct jg_host_step *step, enum jg_host_step_kind kind)
{
    return step->kind == kind && step->size == 8 && !step->is_pinned;
}

/* The parts of an address, for a step that works it out itself. */
static struct jg_host_step address_parts(struct jg_host_steps *steps, struct jg_host_step *address)
{
    if (can_merge(address, JG_STEP_ADDRESS))
        return *address;
    if (!jg_is_constant(address))
        return (struct jg_host_step){.operands = {address}};
    return fits_32_bits(address->constant) ? (struct jg_host_step){.constant = address->constant}
                                           : far_address(steps, address);
}

static struct jg_host_step *add_as(struct jg_host_steps *steps, struct jg_host_step step,
                                   enum jg_host_step_kind kind, unsigned size)
{
    step.kind = kind;
    step.size = (uint8_t)size;
    step.width = (uint8_t)(8 * size);
    return add(steps, step);
}

static struct jg_host_step *offset_sum(struct jg_host_steps *steps, struct jg_host_step *base,
                                       int32_t offset, unsigned size)
{
    struct jg_host_step sum = address_parts(steps, base);
    if (!fits_32_bits(sum.constant + offset))
        sum = (struct jg_host_step){.operands = {in_register(steps, base)}};
    sum.constant += offset;
    return add_as(steps, sum, JG_STEP_ADDRESS, size);
}

static struct jg_host_step *indexed_sum(struct jg_host_steps *steps, struct jg_host_step *base,
                                        struct jg_host_step *index, unsigned size)
{
    struct jg_host_step sum = {.operands = {base, index}};
    if (can_merge(index, JG_STEP_SHIFT) && index->opcode == X64_LEFT &&
        jg_is_constant(index->operands[1]) &&
        (uint64_t)index->operands[1]->constant <= MOST_SCALE) {
        sum.operands[1] = index->operands[0];
        sum.scale = (uint8_t)index->operands[1]->constant;
    }
    return add_as(steps, sum, JG_STEP_ADDRESS, size);
}

struct jg_host_step *jg_step_load(struct jg_host_steps *steps, struct jg_host_step *address,
                                  int32_t offset, unsigned size)
{
    struct jg_host_step load = address_parts(steps, address);
    load.constant += offset;
    load.has_effect = load.operands[0] != steps->state; /* it may fault */
    return add_as(steps, load, JG_STEP_LOAD, size);
}

void jg_step_store(struct jg_host_steps *steps, struct jg_host_step *address, int32_t offset,
                   unsigned size, struct jg_host_step *value)
{
    struct jg_host_step store = address_parts(steps, address);
    store.constant += offset;
    store.operands[2] = as_operand(steps, value, size);
    store.has_effect = true;
    add_as(steps, store, JG_STEP_STORE, size);
}

static struct jg_host_step *convert(struct jg_host_steps *steps, struct jg_host_step *value,
                                    unsigned opcode, unsigned width)
{
    return add(steps, (struct jg_host_step){.operands = {value},
                                            .kind = JG_STEP_CONVERT,
                                            .opcode = opcode,
                                            .width = (uint8_t)width});
}

struct jg_host_step *jg_step_widen(struct jg_host_steps *steps, struct jg_host_step *value,
                                   unsigned size, bool is_signed)
{
    unsigned bits = 8 * size, spare = 64 - bits;
    if (!spare || value->width + is_signed <= (int)bits)
        return value;
    if (jg_is_constant(value)) {
        uint64_t high = (uint64_t)value->constant << spare;
        return jg_step_constant(steps,
                                is_signed ? (uint64_t)((int64_t)high >> spare) : high >> spare);
    }
    return convert(steps, value, jg_x64_widening(size, is_signed), is_signed ? 64 : bits);
}

/* A condition is the comparison that has given it, or else one with zero. */
static struct jg_host_step comparison_for(struct jg_host_steps *steps,
                                          struct jg_host_step *condition)
{
    if (condition->kind == JG_STEP_COMPARE)
        return (struct jg_host_step){.operands = {condition->operands[0], condition->operands[1]},
                                     .kind = JG_STEP_COMPARE,
                                     .opcode = condition->opcode,
                                     .size = condition->size,
                                     .width = 1};
    struct jg_host_step *value = in_register(steps, condition);
    return (struct jg_host_step){.operands = {value, jg_step_constant(steps, 0)},
                                 .kind = JG_STEP_COMPARE,
                                 .opcode = X64_NOT_EQUAL,
                                 .size = 4,
                                 .width = 1};
}

static struct jg_host_step *opposite(struct jg_host_steps *steps, struct jg_host_step *condition)
{
    struct jg_host_step comparison = comparison_for(steps, condition);
    comparison.opcode ^= 1;
    return add(steps, comparison);
}

static unsigned width_of_result(enum jg_opcode opcode, const struct jg_host_step *left,
                                const struct jg_host_step *right)
{
    if (opcode == X64_AND)
        return JG_MIN(left->width, right->width);
    return opcode == X64_OR || opcode == X64_XOR ? JG_MAX(left->width, right->width) : 64;
}

struct jg_host_step *jg_step_arithmetic(struct jg_host_steps *steps, enum jg_opcode opcode,
                                        unsigned size, struct jg_host_step *left,
                                        struct jg_host_step *right)
{
    bool swaps = jg_is_constant(left) && opcode != X64_SUBTRACT;
    struct jg_host_step *first = in_register(steps, swaps ? right : left);
    struct jg_host_step *second = swaps ? left : right;
    size = JG_MAX(size, 4);
    if (jg_is_constant(second) && (opcode == X64_ADD || opcode == X64_SUBTRACT)) {
        uint64_t offset =
            opcode == X64_ADD ? (uint64_t)second->constant : -(uint64_t)second->constant;
        if (size < 8 || fits_32_bits((int64_t)offset))
            return offset_sum(steps, first, (int32_t)offset, size);
    }
    if (opcode == X64_ADD)
        return indexed_sum(steps, first, in_register(steps, second), size);
    if (opcode == X64_XOR && first->kind == JG_STEP_COMPARE && jg_is_constant(second) &&
        second->constant == 1)
        return opposite(steps, first);
    second = as_operand(steps, second, size);
    unsigned width = JG_MIN(width_of_result(opcode, first, second), 8 * size);
    return add(steps, (struct jg_host_step){.operands = {first, second},
                                            .kind = JG_STEP_ARITHMETIC,
                                            .opcode = opcode,
                                            .size = (uint8_t)size,
                                            .width = (uint8_t)width});
}

/* As in VEX's code, every shift is of a whole register. */
struct jg_host_step *jg_step_shift(struct jg_host_steps *steps, enum jg_shift shift, unsigned size,
                                   struct jg_host_step *value, struct jg_host_step *count)
{
    if (shift != X64_LEFT)
        value = jg_step_widen(steps, value, size, shift == X64_RIGHT_SIGNED);
    int width = shift == X64_LEFT ? 64 : value->width;
    if (jg_is_constant(count) && shift == X64_RIGHT)
        width = JG_MAX(width - (int)(count->constant & 63), 0);
    value = in_register(steps, value);
    return add(steps, (struct jg_host_step){.operands = {value, count},
                                            .kind = JG_STEP_SHIFT,
                                            .opcode = shift,
                                            .size = 8,
                                            .width = (uint8_t)width});
}

struct jg_host_step *jg_step_compare(struct jg_host_steps *steps, enum jg_condition condition,
                                     unsigned size, struct jg_host_step *left,
                                     struct jg_host_step *right)
{
    bool is_equality = condition == X64_EQUAL || condition == X64_NOT_EQUAL;
    if (is_equality && left->kind == JG_STEP_COMPARE && jg_is_constant(right) && !right->constant)
        return condition == X64_EQUAL ? opposite(steps, left) : left;
    if (size < 4) { /* IR has only tests of equality in these sizes */
        left = jg_step_widen(steps, left, size, false);
        right = jg_step_widen(steps, right, size, false);
    }
    left = in_register(steps, left);
    right = as_operand(steps, right, size);
    return add(steps, (struct jg_host_step){.operands = {left, right},
                                            .kind = JG_STEP_COMPARE,
                                            .opcode = condition,
                                            .size = (uint8_t)JG_MAX(size, 4),
                                            .width = 1});
}

struct jg_host_step *jg_step_choose(struct jg_host_steps *steps, struct jg_host_step *condition,
                                    struct jg_host_step *if_true, struct jg_host_step *if_false)
{
    if (jg_is_constant(condition))
        return condition->constant ? if_true : if_false;
    steps->has_failed |= if_true->size == JG_VECTOR_SIZE;
    struct jg_host_step choice = comparison_for(steps, condition);
    choice.kind = JG_STEP_CHOOSE;
    choice.operands[2] = in_register(steps, if_true);
    choice.operands[3] = if_false;
    choice.width = JG_MAX(if_true->width, if_false->width);
    return add(steps, choice);
}

void jg_step_exit(struct jg_host_steps *steps, struct jg_host_step *condition, unsigned number)
{
    struct jg_host_step exit = comparison_for(steps, condition);
    exit.kind = JG_STEP_EXIT;
    exit.constant = number;
    exit.has_effect = true;
    add(steps, exit);
}

struct jg_host_step *jg_step_pin(struct jg_host_steps *steps, struct jg_host_step *value,
                                 enum jg_register place)
{
    value = in_register(steps, value);
    if (value->is_pinned)
        value = convert(steps, value, X64_LOAD, value->width);
    value->is_pinned = value->has_effect = true;
    value->place = place;
    steps->pinned |= 1U << place;
    return value;
}
