/* Pushing and popping frames of the running stack. The common cases are inline, and are
 * compiled for each form that a run can have. */
#ifndef JG_PROFILE_FRAMES_H
#define JG_PROFILE_FRAMES_H

#include "profile/stacks/paths.h"

/* What a call or return has to keep up. Where speed matters, this is a constant. */
struct jg_form {
    unsigned words; /* of the tally */
    bool has_paths;
};

static inline struct jg_form jg_general_form(const struct jg_running *running)
{
    return (struct jg_form){JG_TALLY_WORDS, running->tree != NULL};
}

/* Needs room, and a callee without actions. */
JG_INLINE void jg_push_plain(struct jg_running *running, struct jg_edge *edge,
                             uint64_t stack_pointer, uint64_t return_address, uint32_t flags,
                             struct jg_form form)
{
    struct jg_function *callee = edge->callee;
    struct jg_path *path = form.has_paths ? jg_enter_path(running, edge, flags, form.words) : NULL;
    edge->count -= running->collect_mask;
    if (!callee->is_active) {
        struct jg_outer_call *outer = ++running->stack.outer;
#pragma GCC unroll 3
        for (unsigned word = 0; word < form.words; word++) {
            outer->saved.words[word] = running->tally.words[word];
            running->tally.words[word] = 0;
            if (form.has_paths)
                running->charged.words[word] = 0;
        }
        outer->edge = edge;
        outer->function = callee;
        callee->is_active = true;
        flags |= JG_FRAME_OUTERMOST;
    }
    *++running->stack.top =
        (struct jg_frame){stack_pointer, return_address, edge->function, edge, path, flags};
}

/* Also makes room, and does what the rules ask for when the callee is entered. */
void jg_push(struct jg_running *running, struct jg_edge *edge, uint64_t stack_pointer,
             uint64_t return_address, uint32_t flags);

/* The rare part of jg_pop_outer_call: costs that do not fit in the tally. */
void jg_finish_outer_call(struct jg_running *running, struct jg_outer_call *outer);

JG_INLINE void jg_pop_outer_call(struct jg_running *running, struct jg_form form)
{
    struct jg_outer_call *outer = running->stack.outer--;
    struct jg_edge *edge = outer->edge;
    uint64_t sums = 0;
#pragma GCC unroll 3
    for (unsigned word = 0; word < form.words; word++) {
        uint64_t own = running->tally.words[word];
        sums |= edge->packed.words[word] += own;
        sums |= running->tally.words[word] = own + outer->saved.words[word];
        if (form.has_paths)
            running->charged.words[word] = running->tally.words[word];
    }
    outer->function->is_active = false;
    if (__builtin_expect(jg_tally_is_full(sums) || outer->costly, false))
        jg_finish_outer_call(running, outer);
}

/* Pops frames until `frame` is the top one. */
void jg_pop_to(struct jg_running *running, const struct jg_frame *frame);

/* Gives the root of the stack the function of `site`. */
void jg_set_root(struct jg_running *running, struct jg_counters *site);

/* Marks the functions on a stack as active when it starts to run, or as not when it stops. */
void jg_set_active(const struct jg_stack *stack, bool is_active);

#endif
