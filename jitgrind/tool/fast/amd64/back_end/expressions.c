#include "tool/fast/amd64/back_end/expressions.h"

enum action {
    UNSUPPORTED,
    KEEP,
    LOWEST_BIT,
    WIDEN,
    WIDEN_SIGNED,
    INVERT,
    INVERT_BIT,
    ARITHMETIC,
    SHIFT,
    COMPARE,
};

#define RULE(name, ...) [Iop_##name - Iop_INVALID] = {__VA_ARGS__}
#define WIDE_RULES(name, suffix, action, opcode)                                                   \
    RULE(name##32##suffix, action, 4, opcode), RULE(name##64##suffix, action, 8, opcode)
#define RULES(name, action, opcode)                                                                \
    RULE(name##8, action, 1, opcode), RULE(name##16, action, 2, opcode),                           \
        WIDE_RULES(name, , action, opcode)

static const struct rule {
    uint8_t action;
    uint8_t size; /* of the first operand */
    uint16_t opcode;
} rules[Iop_LAST - Iop_INVALID] = {
    RULES(Add, ARITHMETIC, X64_ADD),
    RULES(Sub, ARITHMETIC, X64_SUBTRACT),
    RULES(Mul, ARITHMETIC, X64_MULTIPLY),
    RULES(And, ARITHMETIC, X64_AND),
    RULES(Or, ARITHMETIC, X64_OR),
    RULES(Xor, ARITHMETIC, X64_XOR),
    RULES(Not, INVERT, 0),
    RULES(Shl, SHIFT, X64_LEFT),
    RULES(Shr, SHIFT, X64_RIGHT),
    RULES(Sar, SHIFT, X64_RIGHT_SIGNED),
    RULES(CmpEQ, COMPARE, X64_EQUAL),
    RULES(CmpNE, COMPARE, X64_NOT_EQUAL),
    WIDE_RULES(CmpLT, U, COMPARE, X64_BELOW),
    WIDE_RULES(CmpLE, U, COMPARE, X64_NOT_ABOVE),
    WIDE_RULES(CmpLT, S, COMPARE, X64_LESS),
    WIDE_RULES(CmpLE, S, COMPARE, X64_NOT_GREATER),
    RULE(Not1, INVERT_BIT, 1, 0),
    RULE(32to1, LOWEST_BIT, 4, 0),
    RULE(64to1, LOWEST_BIT, 8, 0),
    RULE(1Uto8, KEEP, 1, 0),
    RULE(1Uto32, KEEP, 1, 0),
    RULE(1Uto64, KEEP, 1, 0),
    RULE(16to8, KEEP, 2, 0),
    RULE(32to8, KEEP, 4, 0),
    RULE(32to16, KEEP, 4, 0),
    RULE(64to8, KEEP, 8, 0),
    RULE(64to16, KEEP, 8, 0),
    RULE(64to32, KEEP, 8, 0),
    RULE(8Uto16, WIDEN, 1, 0),
    RULE(8Uto32, WIDEN, 1, 0),
    RULE(8Uto64, WIDEN, 1, 0),
    RULE(16Uto32, WIDEN, 2, 0),
    RULE(16Uto64, WIDEN, 2, 0),
    RULE(32Uto64, WIDEN, 4, 0),
    RULE(8Sto16, WIDEN_SIGNED, 1, 0),
    RULE(8Sto32, WIDEN_SIGNED, 1, 0),
    RULE(8Sto64, WIDEN_SIGNED, 1, 0),
    RULE(16Sto32, WIDEN_SIGNED, 2, 0),
    RULE(16Sto64, WIDEN_SIGNED, 2, 0),
    RULE(32Sto64, WIDEN_SIGNED, 4, 0),
};

static struct jg_host_step *fail(struct jg_host_steps *steps)
{
    steps->has_failed = true;
    return steps->state;
}

unsigned jg_size_in_memory(const struct jg_values *values, IRType type)
{
    if (type >= Ity_I8 && type <= Ity_I64)
        return 1U << (type - Ity_I8);
    values->steps->has_failed |= type != Ity_V128;
    return JG_VECTOR_SIZE;
}

struct jg_host_step *jg_value_of_atom(const struct jg_values *values, const IRExpr *atom)
{
    if (atom->tag == Iex_RdTmp)
        return values->of_temporary[atom->Iex.RdTmp.tmp];
    const IRConst *constant = atom->Iex.Const.con;
    switch (constant->tag) {
    case Ico_U1:
        return jg_step_constant(values->steps, constant->Ico.U1 & 1);
    case Ico_U8:
        return jg_step_constant(values->steps, constant->Ico.U8);
    case Ico_U16:
        return jg_step_constant(values->steps, constant->Ico.U16);
    case Ico_U32:
    case Ico_U64:
        return jg_step_constant(values->steps, jg_constant_value(constant));
    case Ico_V128:
        return constant->Ico.V128 ? fail(values->steps) : jg_step_zero_vector(values->steps);
    default:
        return fail(values->steps);
    }
}

static struct jg_host_step *with_constant(struct jg_host_steps *steps, enum jg_opcode opcode,
                                          unsigned size, struct jg_host_step *value,
                                          uint64_t constant)
{
    return jg_step_arithmetic(steps, opcode, size, value, jg_step_constant(steps, constant));
}

static struct jg_host_step *apply(struct jg_host_steps *steps, IROp operation,
                                  struct jg_host_step *left, struct jg_host_step *right)
{
    const struct rule *rule = &rules[operation - Iop_INVALID];
    switch (rule->action) {
    case KEEP:
        return left;
    case LOWEST_BIT:
        return left->width <= 1 ? left : with_constant(steps, X64_AND, 4, left, 1);
    case WIDEN:
    case WIDEN_SIGNED:
        return jg_step_widen(steps, left, rule->size, rule->action == WIDEN_SIGNED);
    case INVERT:
        return with_constant(steps, X64_XOR, rule->size, left, UINT64_MAX);
    case INVERT_BIT:
        return with_constant(steps, X64_XOR, rule->size, left, 1);
    case ARITHMETIC:
        return jg_step_arithmetic(steps, rule->opcode, rule->size, left, right);
    case SHIFT:
        return jg_step_shift(steps, rule->opcode, rule->size, left, right);
    case COMPARE:
        return jg_step_compare(steps, rule->opcode, rule->size, left, right);
    default:
        return fail(steps);
    }
}

struct jg_host_step *jg_value_of(const struct jg_values *values, const IRExpr *expression)
{
    struct jg_host_steps *steps = values->steps;
    switch (expression->tag) {
    case Iex_RdTmp:
    case Iex_Const:
        return jg_value_of_atom(values, expression);
    case Iex_Get:
        return jg_step_load(steps, steps->state, expression->Iex.Get.offset,
                            jg_size_in_memory(values, expression->Iex.Get.ty));
    case Iex_Load:
        return jg_step_load(steps, jg_value_of_atom(values, expression->Iex.Load.addr), 0,
                            jg_size_in_memory(values, expression->Iex.Load.ty));
    case Iex_Unop:
        return apply(steps, expression->Iex.Unop.op,
                     jg_value_of_atom(values, expression->Iex.Unop.arg), NULL);
    case Iex_Binop:
        return apply(steps, expression->Iex.Binop.op,
                     jg_value_of_atom(values, expression->Iex.Binop.arg1),
                     jg_value_of_atom(values, expression->Iex.Binop.arg2));
    case Iex_ITE:
        return jg_step_choose(steps, jg_value_of_atom(values, expression->Iex.ITE.cond),
                              jg_value_of_atom(values, expression->Iex.ITE.iftrue),
                              jg_value_of_atom(values, expression->Iex.ITE.iffalse));
    default:
        return fail(steps);
    }
}
