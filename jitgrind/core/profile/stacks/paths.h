/* Gives each frame of the running stack its path in the call tree, and charges costs to the top
 * one. A path follows from the frames below, the interpreted functions among them, and the thread's
 * name and role. So after a zero, or on another thread, a stack's paths are simply found anew.
 *
 * Without --stacks there is no tree. Only the functions of the last group may be called then. */
#ifndef JG_PROFILE_PATHS_H
#define JG_PROFILE_PATHS_H

#include "base/text.h"
#include "profile/stacks/running.h"

/* Moves what the tally has gained to the top frame's path. Due before another path is on top. */
JG_INLINE void jg_charge_path(struct jg_running *running, unsigned words)
{
    struct jg_path *path = running->stack.top->path;
    uint64_t sums = 0;
#pragma GCC unroll 3
    for (unsigned word = 0; word < words; word++) {
        uint64_t now = running->tally.words[word];
        sums |= path->packed.words[word] += now - running->charged.words[word];
        running->charged.words[word] = now;
    }
    if (__builtin_expect(jg_tally_is_full(sums), false))
        jg_unpack_path(running, path);
}

/* The slow part of jg_enter_path. */
struct jg_path *jg_find_path(struct jg_running *running, struct jg_edge *edge, uint32_t flags);

/* If the tree's cache knows where the edge leads from this path, the edge now knows it too. */
JG_INLINE bool jg_recall_step(struct jg_call_tree *tree, const struct jg_path *from,
                              struct jg_edge *edge)
{
    const struct jg_step *step = jg_cached_step(tree, from, edge);
    if (step->from != from || step->key != edge)
        return false;
    edge->path_before = from;
    edge->path_after = step->to;
    return true;
}

/* Counts the entry of a frame that is about to be pushed, and returns its path. */
JG_INLINE struct jg_path *jg_enter_path(struct jg_running *running, struct jg_edge *edge,
                                        uint32_t flags, unsigned words)
{
    struct jg_path *path = running->stack.top->path;
    jg_charge_path(running, words);
    if (edge->callee->actions & JG_SKIP)
        return path;
    bool is_known = !(flags & JG_FRAME_DISPATCHED) &&
                    (edge->path_before == path || jg_recall_step(running->tree, path, edge));
    path = __builtin_expect(is_known, true) ? edge->path_after : jg_find_path(running, edge, flags);
    path->calls -= running->collect_mask;
    return path;
}

/* JG_FRAME_DISPATCHED or 0, for a tail call from the top frame. */
uint32_t jg_dispatch_flag(const struct jg_stack *stack, const struct jg_edge *edge);

/* Counts a jump that has led back into the top frame. */
void jg_reenter_path(struct jg_running *running);

/* Due before and after the top frame gets another edge, to move `calls` of its count. The first
 * returns false if a path may still point to the old edge. */
bool jg_undo_path(struct jg_running *running, uint64_t calls);
void jg_redo_path(struct jg_running *running, uint64_t calls);

/* The function at the bottom of the stack is that of `site`. */
void jg_set_bottom(struct jg_running *running, const struct jg_counters *site);

/* The top frame is a signal's new mark, in which the code after the handler is going to run. */
void jg_enter_signal_path(struct jg_running *running, const struct jg_counters *after_handler);

/* Due when the stack, the thread or the tree has been replaced. */
void jg_update_paths(struct jg_running *running);

/* Due when frames with JG_FRAME_LABELLED have been popped. */
void jg_end_labelled_frames(struct jg_running *running);

/* What the client says of itself. */

/* `name` is pooled. */
void jg_name_thread(struct jg_running *running, const char *name);

/* Returns the thread's role so far. */
unsigned jg_set_role(struct jg_running *running, unsigned role);

/* Equal arguments give one function. `file` may be NULL. */
const struct jg_interpreted *jg_interpreted_function(struct jg_running *running, const char *name,
                                                     const char *file, uint32_t line);

/* With a `frame_address` of 0, the function is open until it is left, whichever machine calls end
 * meanwhile. Otherwise that is its place on the client's stack: it replaces those that are at or
 * below it, and ends with the machine call in which it was entered. */
void jg_enter_interpreted(struct jg_running *running, const struct jg_interpreted *function,
                          uint64_t frame_address);

/* Says that the interpreter is in this function, which it has entered or come back to. */
void jg_resume_interpreted(struct jg_running *running, const struct jg_interpreted *function,
                           uint64_t frame_address);

/* Leaves the innermost functions until no more than `depth` are open. */
void jg_leave_interpreted(struct jg_running *running, size_t depth);

/* Leaves the innermost functions whose place on the client's stack is below `address`. */
void jg_leave_interpreted_below(struct jg_running *running, uint64_t address);

#endif
