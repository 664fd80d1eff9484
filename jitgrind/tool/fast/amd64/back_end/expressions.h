/* Turns the expressions of flat IR into steps. */
#ifndef JG_TOOL_FAST_AMD64_BACK_END_EXPRESSIONS_H
#define JG_TOOL_FAST_AMD64_BACK_END_EXPRESSIONS_H

#include "tool/fast/amd64/back_end/steps.h"
#include "tool/translate/ir.h"

struct jg_values {
    struct jg_host_steps *steps;
    struct jg_host_step **of_temporary;
};

/* For anything but integer operations and moves of vectors, these set `has_failed` and return some
 * step. */
struct jg_host_step *jg_value_of_atom(const struct jg_values *values, const IRExpr *atom);
struct jg_host_step *jg_value_of(const struct jg_values *values, const IRExpr *expression);

/* The size of a value in memory. It fails likewise. */
unsigned jg_size_in_memory(const struct jg_values *values, IRType type);

#endif
