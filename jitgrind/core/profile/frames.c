#include "profile/frames.h"

#include "base/text.h"
#include "profile/threads.h"

enum {
    FIRST_CAPACITY = 8
};

void jg_stack_init(struct jg_stack *stack)
{
    *stack = (struct jg_stack){0};
    stack->top = stack->frames = jg_allocate(FIRST_CAPACITY * sizeof *stack->frames);
    stack->measure = stack->measures = jg_allocate(FIRST_CAPACITY * sizeof *stack->measures);
    stack->frame_limit = stack->frames + FIRST_CAPACITY - 1;
    stack->measure_limit = stack->measures + FIRST_CAPACITY - 1;
    stack->top->stack_pointer = JG_ROOT_STACK_POINTER;
}

void jg_stack_free(struct jg_stack *stack)
{
    for (struct jg_measure *measure = stack->measures; measure && measure <= stack->measure_limit;
         measure++)
        jg_release(measure->costs);
    jg_release(stack->frames);
    jg_release(stack->measures);
    *stack = (struct jg_stack){0};
}

void jg_stack_grow(struct jg_stack *stack)
{
    if (stack->top == stack->frame_limit) {
        size_t count = (size_t)(stack->top - stack->frames) + 1;
        stack->frames = jg_reallocate(stack->frames, 2 * count * sizeof *stack->frames);
        stack->top = stack->frames + count - 1;
        stack->frame_limit = stack->top + count;
    }
    if (stack->measure == stack->measure_limit) {
        size_t count = (size_t)(stack->measure - stack->measures) + 1;
        stack->measures = jg_reallocate(stack->measures, 2 * count * sizeof *stack->measures);
        jg_fill(stack->measures + count, 0, count * sizeof *stack->measures);
        stack->measure = stack->measures + count - 1;
        stack->measure_limit = stack->measure + count;
    }
}

void jg_push(struct jg_profile *profile, struct jg_edge *edge, uint64_t stack_pointer,
             uint64_t return_address, uint32_t flags)
{
    struct jg_function *callee = edge->callee;
    unsigned actions = callee->is_active ? 0 : callee->actions;
    if (actions & JG_DUMP_BEFORE)
        profile->settings.act(JG_DUMP_BEFORE, callee);
    if (actions & JG_ZERO_BEFORE)
        profile->settings.act(JG_ZERO_BEFORE, callee);
    if (actions & JG_TOGGLE_COLLECT) {
        jg_toggle_stack(profile);
        flags |= JG_FRAME_TOGGLES;
    }
    if (actions & JG_DUMP_AFTER)
        flags |= JG_FRAME_DUMPS;
    if (!jg_stack_has_room(&profile->stack))
        jg_stack_grow(&profile->stack);
    jg_push_plain(profile, edge, stack_pointer, return_address, flags, JG_TALLY_WORDS);
}

void jg_finish_measure(struct jg_profile *profile, struct jg_measure *measure)
{
    const uint64_t *packed = measure->edge->packed.words;
    const uint64_t *tally = profile->tally.words;
    jg_hand_down(profile, measure);
    if (jg_tally_is_full(packed[0] | packed[1] | packed[2]))
        jg_spill_edge(profile, measure->edge);
    if (jg_tally_is_full(tally[0] | tally[1] | tally[2]))
        jg_spill(profile);
}

void jg_pop_to(struct jg_profile *profile, const struct jg_frame *frame)
{
    struct jg_stack *stack = &profile->stack;
    while (stack->top != frame) {
        uint32_t flags = (stack->top--)->flags;
        const struct jg_function *function = stack->measure->function;
        if (flags & JG_FRAME_SIGNAL)
            stack->signal_depth--;
        if (flags & JG_FRAME_MEASURED)
            jg_pop_measure(profile, JG_TALLY_WORDS);
        if (flags & JG_FRAME_DUMPS)
            profile->settings.act(JG_DUMP_AFTER, function);
        if (flags & JG_FRAME_TOGGLES)
            jg_toggle_stack(profile);
    }
}
