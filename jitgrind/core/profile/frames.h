/* Pushing and popping frames of the running stack. The common cases are inline, and take the
 * number of tally words in use as a constant. */
#ifndef JG_PROFILE_FRAMES_H
#define JG_PROFILE_FRAMES_H

#include "profile/costs.h"

void jg_stack_init(struct jg_stack *stack);
void jg_stack_free(struct jg_stack *stack);

/* Makes room for one more frame and one more measure. */
void jg_stack_grow(struct jg_stack *stack);

static inline bool jg_stack_has_room(const struct jg_stack *stack)
{
    return stack->top != stack->frame_limit && stack->measure != stack->measure_limit;
}

/* Needs room, and a callee without actions. */
static inline void jg_push_plain(struct jg_profile *profile, struct jg_edge *edge,
                                 uint64_t stack_pointer, uint64_t return_address, uint32_t flags,
                                 unsigned words)
{
    struct jg_function *callee = edge->callee;
    edge->count -= profile->collect_mask;
    if (!callee->is_active) {
        struct jg_measure *measure = ++profile->stack.measure;
        for (unsigned word = 0; word < words; word++) {
            measure->saved.words[word] = profile->tally.words[word];
            profile->tally.words[word] = 0;
        }
        measure->edge = edge;
        measure->function = callee;
        callee->is_active = true;
        flags |= JG_FRAME_MEASURED;
    }
    *++profile->stack.top =
        (struct jg_frame){stack_pointer, return_address, edge->function, edge, flags};
}

void jg_push(struct jg_profile *profile, struct jg_edge *edge, uint64_t stack_pointer,
             uint64_t return_address, uint32_t flags);

void jg_finish_measure(struct jg_profile *profile, struct jg_measure *measure);

static inline void jg_pop_measure(struct jg_profile *profile, unsigned words)
{
    struct jg_measure *measure = profile->stack.measure--;
    struct jg_edge *edge = measure->edge;
    uint64_t sums = 0;
    for (unsigned word = 0; word < words; word++) {
        uint64_t own = profile->tally.words[word];
        sums |= edge->packed.words[word] += own;
        sums |= profile->tally.words[word] = own + measure->saved.words[word];
    }
    measure->function->is_active = false;
    if (__builtin_expect(jg_tally_is_full(sums) | measure->has_costs, false))
        jg_finish_measure(profile, measure);
}

/* Pops frames until `frame` is the top one. */
void jg_pop_to(struct jg_profile *profile, const struct jg_frame *frame);

#endif
