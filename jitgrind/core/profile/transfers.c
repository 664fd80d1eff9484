#include "profile/transfers.h"

#include "profile/counting.h"
#include "profile/stacks/frame_search.h"

enum {
    /* Interpreters reload the stack pointer all the time, with a value close to the old one. */
    SMALL_STACK_MOVE = 256,
    /* How far a stub may have moved its return address. */
    MOVED_RETURN_SLACK = 4096,
    /* A call that a signal's handler sets up pushes one word, and may align the stack. */
    MOST_PUSHED = 16,
};

static struct jg_destination destination_at(struct jg_profile *profile, uint64_t address,
                                            uint64_t stack_pointer)
{
    const struct jg_region *region = jg_code_map_find(&profile->map, address);
    const struct jg_function *function = region ? region->function : NULL;
    return (struct jg_destination){address, stack_pointer, function,
                                   function && jg_region_start(region) == address};
}

void jg_note_start(struct jg_profile *profile, uint64_t address)
{
    if (profile->running.tree && !profile->running.stack.bottom)
        jg_set_bottom(&profile->running, jg_site_at(profile, address));
}

/* As jg_find_frame. Returns whether the client goes on in another function than the top frame's. */
static bool arrives_elsewhere(struct jg_profile *profile, uint64_t target, uint64_t stack_pointer,
                              struct jg_edge **left_by)
{
    struct jg_destination destination = destination_at(profile, target, stack_pointer);
    enum jg_found found = jg_find_frame(&profile->threads, &destination, left_by);
    jg_note_start(profile, target);
    return found == JG_FOUND_OTHER_FUNCTION;
}

/* Makes the top frame the one in which `site` runs, whatever was missed on the way there. */
static void find_frame_of(struct jg_profile *profile, struct jg_counters *site,
                          uint64_t stack_pointer)
{
    struct jg_stack *stack = &profile->running.stack;
    if (profile->running.stack.is_unsure) {
        struct jg_destination destination = {0, stack_pointer, site->function, false};
        struct jg_edge *left_by = NULL;
        jg_find_frame(&profile->threads, &destination, &left_by);
    }
    if (stack->top == stack->frames && (!stack->root_site || stack->top->running != site->function))
        jg_set_root(&profile->running, site);
    stack->top->running = site->function;
}

void jg_unusual_call(struct jg_profile *profile, struct jg_counters *site, uint64_t target,
                     uint64_t stack_pointer, uint64_t return_address)
{
    find_frame_of(profile, site, stack_pointer);
    jg_push(&profile->running, jg_edge_for(&profile->edges, site, target), stack_pointer,
            return_address, 0);
}

static struct jg_frame *chain_start(struct jg_frame *frame)
{
    while (frame->flags & JG_FRAME_TAIL)
        frame--;
    return frame;
}

/* Functions that jump to each other for ever must not grow the stack: a jump to one that is in
 * the chain already goes back to its frame. */
static void tail_call(struct jg_profile *profile, struct jg_edge *edge)
{
    struct jg_frame *top = profile->running.stack.top;
    bool may_be_in_chain = edge->callee->is_active && edge->callee != &profile->edges.stub_function;
    for (struct jg_frame *frame = top; may_be_in_chain; frame--) {
        if (frame->edge ? frame->edge->callee == edge->callee : frame->running == edge->callee) {
            jg_use_edge(&profile->edges, edge)->count -= profile->running.collect_mask;
            jg_pop_to(&profile->running, frame);
            frame->running = edge->function;
            if (profile->running.tree)
                jg_reenter_path(&profile->running);
            return;
        }
        if (!(frame->flags & JG_FRAME_TAIL))
            break;
    }
    jg_push(&profile->running, edge, top->stack_pointer, top->return_address, JG_FRAME_TAIL);
}

static bool is_same_function(struct jg_profile *profile, const struct jg_counters *site,
                             uint64_t target)
{
    const struct jg_region *region = jg_code_map_find(&profile->map, target);
    if (region && region->function)
        return region->function == site->function;
    /* Without names, a jump is known to leave only if it passes a symbol, or all known entries. */
    return region == site->region && !profile->map.client->is_stub(target) &&
           (!region || jg_code_map_first_entry(&profile->map, region) <= target);
}

/* The edge that a jump takes out of its function, or NULL if it stays in it. */
static struct jg_edge *edge_out(struct jg_profile *profile, struct jg_counters *site,
                                uint64_t target)
{
    struct jg_edge *edge = jg_current_edge(&profile->edges, site, target);
    if (edge)
        return edge;
    if (!site->home_size && !site->block->shape.is_stub)
        jg_find_home(&profile->counter_sets, site);
    if (site->block->shape.is_stub && profile->map.client->is_stub(target))
        return NULL;
    return is_same_function(profile, site, target) ? NULL
                                                   : jg_edge_for(&profile->edges, site, target);
}

static void jump_along(struct jg_profile *profile, struct jg_edge *edge)
{
    struct jg_frame *top = profile->running.stack.top;
    const struct jg_function *from = edge->site->function;
    if (from && from->actions & JG_RESOLVER && top->flags & JG_FRAME_TAIL) {
        edge = jg_edge_for(&profile->edges, top->edge->site, edge->target);
        jg_pop_to(&profile->running, top - 1);
    }
    tail_call(profile, edge);
}

void jg_direct_jump(struct jg_profile *profile, struct jg_counters *site, bool taken,
                    uint64_t stack_pointer)
{
    struct jg_edge *edge = edge_out(profile, site, jg_block_successor(site->block, taken));
    if (!edge) {
        site->watched[taken] = false;
        return;
    }
    find_frame_of(profile, site, stack_pointer);
    jump_along(profile, edge);
}

/* Returns through the top frame if `target` is where it is to return to. With the very stack
 * pointer that the call left, the client is on this stack even if it has been on another since. */
static bool try_return(struct jg_profile *profile, uint64_t target, uint64_t stack_pointer,
                       uint64_t slack_below)
{
    struct jg_frame *top = profile->running.stack.top;
    uint64_t slack = profile->running.stack.is_unsure ? 0 : slack_below;
    if (top->return_address != target || stack_pointer + slack - top->stack_pointer > slack)
        return false;
    struct jg_frame *start = chain_start(top);
    if (start == profile->running.stack.frames)
        return false;
    profile->running.stack.is_unsure = false;
    jg_pop_to(&profile->running, start - 1);
    return true;
}

/* Control arrives where no open frame expects it. That counts as a jump there from `site`. */
static void divert(struct jg_profile *profile, struct jg_counters *site, uint64_t target)
{
    struct jg_edge *edge = edge_out(profile, site, target);
    if (edge)
        jump_along(profile, edge);
}

void jg_indirect_jump(struct jg_profile *profile, struct jg_counters *site, uint64_t target,
                      uint64_t stack_pointer)
{
    if (target - site->home_start < site->home_size) {
        jg_jump_edge(&profile->edges, site, target)->count -= profile->running.collect_mask;
        return;
    }
    if (try_return(profile, target, stack_pointer, 0))
        return;
    if (profile->running.stack.is_unsure ||
        stack_pointer > profile->running.stack.top->stack_pointer) {
        struct jg_edge *left_by = NULL;
        if (!arrives_elsewhere(profile, target, stack_pointer, &left_by))
            return;
        if (left_by) {
            divert(profile, left_by->site, target);
            return;
        }
    }
    find_frame_of(profile, site, stack_pointer);
    divert(profile, site, target);
}

/* The root's function returns to a caller that was never seen to call it. All that this stack has
 * counted so far was under that call. */
static void return_from_root(struct jg_profile *profile, struct jg_counters *site, uint64_t target)
{
    struct jg_stack *stack = &profile->running.stack;
    struct jg_counters *callee =
        stack->top == stack->frames || !stack->root_site ? site : stack->root_site;
    jg_pop_to(&profile->running, stack->frames);
    jg_spill(&profile->running);
    struct jg_counters *caller = jg_site_at(profile, target - 1);
    struct jg_edge *edge = jg_edge_into(&profile->edges, caller, callee);
    if (stack->outer_calls->costly)
        jg_add_costs(&profile->columns, jg_edge_costs(&profile->running, edge),
                     stack->outer_calls->costs);
    jg_set_root(&profile->running, caller);
}

void jg_unusual_return(struct jg_profile *profile, struct jg_counters *site, uint64_t target,
                       uint64_t stack_pointer)
{
    if (try_return(profile, target, stack_pointer, MOVED_RETURN_SLACK))
        return;
    if (profile->running.stack.top->stack_pointer == JG_ROOT_STACK_POINTER &&
        !profile->running.stack.is_unsure) {
        return_from_root(profile, site, target);
        return;
    }
    struct jg_edge *left_by = NULL;
    if (arrives_elsewhere(profile, target, stack_pointer, &left_by))
        divert(profile, left_by ? left_by->site : site, target);
}

void jg_stack_moved(struct jg_profile *profile, uint64_t from, uint64_t to)
{
    bool is_small = to - from + SMALL_STACK_MOVE <= 2 * SMALL_STACK_MOVE;
    if (profile->running.stack.is_unsure ||
        (is_small && to < profile->running.stack.top->stack_pointer))
        return;
    profile->running.stack.is_unsure = true;
    profile->running.stack.left_at = from;
}

void jg_signal_entered(struct jg_profile *profile, struct jg_counters *site,
                       uint64_t interrupted_stack_pointer, uint64_t handler, struct jg_point after)
{
    struct jg_stack *stack = &profile->running.stack;
    if (profile->running.stack.is_unsure)
        find_frame_of(profile, site, interrupted_stack_pointer);
    struct jg_edge *edge = jg_edge_for(&profile->edges, site, handler);
    const struct jg_counters *after_handler =
        profile->running.tree ? jg_site_at(profile, after.address) : NULL;
    jg_stack_grow(stack);
    *++stack->top = (struct jg_frame){.stack_pointer = interrupted_stack_pointer,
                                      .return_address = site->block->shape.address,
                                      .flags = JG_FRAME_SIGNAL};
    stack->signal_depth++;
    if (after_handler)
        jg_enter_signal_path(&profile->running, after_handler);
    jg_push(&profile->running, edge, after.stack_pointer, after.address, 0);
}

void jg_signal_left(struct jg_profile *profile, struct jg_point resumed, uint64_t return_address)
{
    struct jg_stack *stack = &profile->running.stack;
    if (!stack->signal_depth)
        return;
    struct jg_frame *frame = stack->top;
    while (!(frame->flags & JG_FRAME_SIGNAL))
        frame--;
    struct jg_frame mark = *frame;
    jg_pop_to(&profile->running, frame - 1);
    if (resumed.address == mark.return_address && resumed.stack_pointer == mark.stack_pointer)
        return;
    /* The handler has changed the context. Go's makes a call, to preempt a goroutine or to panic.
     * A JIT's makes a jump, for a failed null check. */
    struct jg_counters *site = jg_site_at(profile, mark.return_address);
    if (mark.stack_pointer - resumed.stack_pointer - 1 < MOST_PUSHED &&
        is_same_function(profile, site, return_address)) {
        jg_unusual_call(profile, site, resumed.address, mark.stack_pointer, return_address);
        return;
    }
    jg_stack_moved(profile, mark.stack_pointer, resumed.stack_pointer);
    if (resumed.address - site->home_start >= site->home_size)
        jg_indirect_jump(profile, site, resumed.address, resumed.stack_pointer);
}
