/* How the tool reports calls, returns, jumps and signals. Each comes after the run of the block
 * that made it has been counted, with the stack pointer as it is afterwards. */
#ifndef JG_PROFILE_TRANSFERS_H
#define JG_PROFILE_TRANSFERS_H

#include "profile/profile.h"
#include "profile/stacks/frames.h"

void jg_unusual_call(struct jg_profile *profile, struct jg_counters *site, uint64_t target,
                     uint64_t stack_pointer, uint64_t return_address);
void jg_unusual_return(struct jg_profile *profile, struct jg_counters *site, uint64_t target,
                       uint64_t stack_pointer);

/* Whether a call from `caller` can be pushed with jg_push_plain. */
static inline bool jg_is_usual_call(const struct jg_running *running,
                                    const struct jg_function *caller)
{
    const struct jg_stack *stack = &running->stack;
    return stack->top->running == caller && !stack->is_unsure && jg_stack_has_room(stack);
}

/* Here `stack_pointer` is the one from before the call. */
JG_INLINE void jg_call(struct jg_profile *profile, struct jg_counters *site, uint64_t target,
                       uint64_t stack_pointer, uint64_t return_address, struct jg_form form)
{
    struct jg_edge *edge = jg_edge_at_hand(&profile->edges, site, target);
    bool is_usual = edge && !(edge->callee->actions & JG_ENTRY_ACTIONS) &&
                    jg_is_usual_call(&profile->running, site->function);
    if (__builtin_expect(is_usual, true))
        jg_push_plain(&profile->running, edge, stack_pointer, return_address, 0, form);
    else
        jg_unusual_call(profile, site, target, stack_pointer, return_address);
}

/* Returns false, having done nothing, if jg_unusual_return is due. */
JG_INLINE bool jg_usual_return(struct jg_profile *profile, uint64_t target, uint64_t stack_pointer,
                               struct jg_form form)
{
    struct jg_frame *frame = profile->running.stack.top;
    bool is_usual = frame->stack_pointer == stack_pointer && frame->return_address == target &&
                    !(frame->flags & ~JG_FRAME_OUTERMOST) && !profile->running.stack.is_unsure;
    if (__builtin_expect(!is_usual, false))
        return false;
    if (form.has_paths)
        jg_charge_path(&profile->running, form.words);
    profile->running.stack.top = frame - 1;
    if (frame->flags)
        jg_pop_outer_call(&profile->running, form);
    return true;
}

/* Due for a direct exit that is watched. */
void jg_direct_jump(struct jg_profile *profile, struct jg_counters *site, bool taken,
                    uint64_t stack_pointer);

/* Due for an indirect jump that leaves its home, or whose taken exit is watched. */
void jg_indirect_jump(struct jg_profile *profile, struct jg_counters *site, uint64_t target,
                      uint64_t stack_pointer);

/* Due for a block that `moves_stack`, before its exit is reported. */
void jg_stack_moved(struct jg_profile *profile, uint64_t from, uint64_t to);

/* Due when a thread goes on at `address`. On a new stack, that is the function at its bottom. */
void jg_note_start(struct jg_profile *profile, uint64_t address);

/* A place in the client's execution. */
struct jg_point {
    uint64_t address;
    uint64_t stack_pointer;
};

/* A handler starts as if called from `site`, and is to come back to `after`. */
void jg_signal_entered(struct jg_profile *profile, struct jg_counters *site,
                       uint64_t interrupted_stack_pointer, uint64_t handler, struct jg_point after);

/* The latest handler has returned, and the thread goes on at `resumed`. If a function starts
 * there, it will return to `return_address`. */
void jg_signal_left(struct jg_profile *profile, struct jg_point resumed, uint64_t return_address);

#endif
