/* The form of a block between IR and machine code: a list of steps, each of which is one or two
 * instructions of the host. A step also stands for its result.
 *
 * A result that is narrower than its register may have any bits above it, unless `width` says
 * otherwise. So narrowing takes no step, and widening often takes none. */
#ifndef JG_TOOL_FAST_AMD64_BACK_END_STEPS_H
#define JG_TOOL_FAST_AMD64_BACK_END_STEPS_H

#include <stddef.h>

#include "tool/fast/amd64/x64.h"

/* An address is operands[0] + (operands[1] << scale) + constant, and either operand may be NULL.
 * A comparison is of the first two operands, and has its jg_condition in `opcode`. */
enum jg_host_step_kind {
    JG_STEP_CONSTANT, /* has no code: it becomes a part of the instructions that use it */
    JG_STEP_SET,      /* a constant in a register */
    JG_STEP_ADDRESS,
    JG_STEP_LOAD,
    JG_STEP_STORE,   /* of operands[2] */
    JG_STEP_CONVERT, /* a move that may widen its operand */
    JG_STEP_ARITHMETIC,
    JG_STEP_SHIFT,   /* `opcode` is a jg_shift */
    JG_STEP_COMPARE, /* gives 0 or 1 */
    JG_STEP_CHOOSE,  /* operands[2] if the comparison holds, and else operands[3] */
    JG_STEP_EXIT,    /* if the comparison holds, takes the side exit whose number is `constant` */
};

enum {
    JG_STEP_OPERANDS = 4,
    JG_MAX_STEPS = 1024,
    JG_VECTOR_SIZE = 16,
};

struct jg_host_step {
    struct jg_host_step *operands[JG_STEP_OPERANDS];
    const struct jg_host_step *last_user;
    int64_t constant;
    uint32_t opcode;
    uint8_t kind;
    uint8_t size; /* in bytes, of the operation */
    uint8_t scale;
    uint8_t width;  /* the result's bits from this one up are zero */
    uint8_t place;  /* the result's register */
    bool is_pinned; /* `place` is given, and holds the result until the block ends */
    bool has_effect;
};

struct jg_host_steps {
    struct jg_host_step items[JG_MAX_STEPS];
    size_t count;
    unsigned pinned;               /* a bit for each register */
    struct jg_host_step *state;    /* the address of the guest state */
    struct jg_host_step *far_base; /* the latest constant address that took a register, or NULL */
    bool has_failed;               /* the block is left to VEX */
};

static inline bool jg_is_constant(const struct jg_host_step *step)
{
    return step->kind == JG_STEP_CONSTANT;
}

void jg_start_steps(struct jg_host_steps *steps);

/* These return the step that has the result, which is an earlier one if that will do. Sizes are
 * those of the IR's types, in bytes. */

struct jg_host_step *jg_step_constant(struct jg_host_steps *steps, uint64_t value);
struct jg_host_step *jg_step_zero_vector(struct jg_host_steps *steps);
struct jg_host_step *jg_step_load(struct jg_host_steps *steps, struct jg_host_step *address,
                                  int32_t offset, unsigned size);
struct jg_host_step *jg_step_widen(struct jg_host_steps *steps, struct jg_host_step *value,
                                   unsigned size, bool is_signed);
struct jg_host_step *jg_step_arithmetic(struct jg_host_steps *steps, enum jg_opcode opcode,
                                        unsigned size, struct jg_host_step *left,
                                        struct jg_host_step *right);
struct jg_host_step *jg_step_shift(struct jg_host_steps *steps, enum jg_shift shift, unsigned size,
                                   struct jg_host_step *value, struct jg_host_step *count);
struct jg_host_step *jg_step_compare(struct jg_host_steps *steps, enum jg_condition condition,
                                     unsigned size, struct jg_host_step *left,
                                     struct jg_host_step *right);

/* A `condition` is 0 or 1. */
struct jg_host_step *jg_step_choose(struct jg_host_steps *steps, struct jg_host_step *condition,
                                    struct jg_host_step *if_true, struct jg_host_step *if_false);
void jg_step_exit(struct jg_host_steps *steps, struct jg_host_step *condition, unsigned number);

/* As with a load, only an address in the guest state may have an offset. */
void jg_step_store(struct jg_host_steps *steps, struct jg_host_step *address, int32_t offset,
                   unsigned size, struct jg_host_step *value);

/* Has the value in that register when the block ends. No other step may then use the register. */
struct jg_host_step *jg_step_pin(struct jg_host_steps *steps, struct jg_host_step *value,
                                 enum jg_register place);

#endif
