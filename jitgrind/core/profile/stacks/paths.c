#include "profile/stacks/paths.h"

#include "base/text.h"
#include "profile/stacks/actions.h"
#include "profile/tree/merging.h"

/* An interpreter's handlers jump from each to the next, and every order of them would be a path.
 * So an indirect jump replaces the frames of its chain from the previous indirect jump on. */
static bool is_dispatch(const struct jg_edge *edge)
{
    return edge->site->block->shape.exit == JG_EXIT_INDIRECT_JUMP && !edge->site->charged_to;
}

uint32_t jg_dispatch_flag(const struct jg_stack *stack, const struct jg_edge *edge)
{
    return is_dispatch(edge) ? JG_FRAME_DISPATCHED : stack->top->flags & JG_FRAME_DISPATCHED;
}

/* The innermost frame, from this one on, that no dispatch can replace. */
static struct jg_frame *lasting_frame(struct jg_frame *frame)
{
    while (frame->flags & JG_FRAME_DISPATCHED)
        frame--;
    return frame;
}

/* The same for all edges to one callee, if that is known yet. */
static const void *callee_key(const struct jg_edge *edge)
{
    if (edge->entry)
        return edge->entry;
    return edge->region && edge->region->is_native ? (const void *)edge->callee : edge;
}

static struct jg_path *in_role(struct jg_running *running, struct jg_path *path)
{
    unsigned role = running->thread->role;
    return path->role == role ? path : jg_path_in_role(running->tree, path, role);
}

/* The path of a frame above `below`, as it is entered. */
static struct jg_path *path_above(struct jg_running *running, struct jg_frame *below,
                                  const struct jg_edge *edge, uint32_t flags)
{
    struct jg_call_tree *tree = running->tree;
    /* A handler is called by what it interrupted, and not by the code that it returns to. */
    below -= (below->flags & JG_FRAME_SIGNAL) != 0;
    if (edge->callee->actions & JG_SKIP)
        return in_role(running, below->path);
    if (flags & below->flags & JG_FRAME_DISPATCHED && is_dispatch(edge))
        return jg_extend_path(tree, in_role(running, lasting_frame(below)->path), JG_PATH_DISPATCH,
                              callee_key(edge), edge);
    /* A call through a stub is a call, although the stub jumps. */
    const struct jg_counters *call = edge->site->charged_to;
    bool is_jump = flags & JG_FRAME_TAIL && !(call && call->block->shape.exit >= JG_EXIT_CALL);
    return jg_extend_path(tree, in_role(running, below->path),
                          is_jump ? JG_PATH_JUMP : JG_PATH_CALL, callee_key(edge), edge);
}

static struct jg_path *thread_path(struct jg_running *running)
{
    const struct jg_thread *thread = running->thread;
    struct jg_path *top =
        jg_extend_path(running->tree, NULL, JG_PATH_TOP,
                       running->settings->separates_threads ? thread : NULL, NULL);
    return jg_extend_path(running->tree, top, JG_PATH_THREAD, thread->name, NULL);
}

static struct jg_path *entry_path(struct jg_running *running, struct jg_frame *frame)
{
    const struct jg_stack *stack = &running->stack;
    if (frame->edge)
        return path_above(running, frame - 1, frame->edge, frame->flags);
    bool is_bottom = frame == stack->frames;
    struct jg_path *parent = is_bottom ? stack->thread_path : frame[-1].path;
    return in_role(running, jg_extend_path(running->tree, parent, JG_PATH_UNCALLED,
                                           is_bottom ? stack->bottom : stack->after_handler, NULL));
}

static void extend_by(struct jg_running *running, struct jg_frame *frame,
                      struct jg_interpreted_frame *open)
{
    open->before = frame->path;
    frame->path = jg_extend_path(running->tree, in_role(running, frame->path), JG_PATH_INTERPRETED,
                                 open->function, NULL);
    frame->flags |= JG_FRAME_LABELLED;
}

/* How many interpreted functions lie in frames below `frame`. */
static size_t interpreted_under(const struct jg_stack *stack, const struct jg_frame *frame)
{
    size_t count = stack->interpreted.count;
    while (count && stack->frames + stack->interpreted.items[count - 1].frame >= frame)
        count--;
    return count;
}

/* Finds the paths anew from `frame` up. */
static void retrace(struct jg_running *running, struct jg_frame *frame)
{
    struct jg_stack *stack = &running->stack;
    size_t next = interpreted_under(stack, frame);
    for (; frame <= stack->top; frame++) {
        frame->path = entry_path(running, frame);
        if (frame != stack->frames && frame->path->role != frame[-1].path->role)
            frame->flags |= JG_FRAME_LABELLED;
        while (next < stack->interpreted.count &&
               stack->frames + stack->interpreted.items[next].frame == frame)
            extend_by(running, frame, &stack->interpreted.items[next++]);
    }
}

/* A client may announce a function in a helper that then returns. The function stays open, in the
 * frame that goes on. Returns the first of those that were moved. */
static size_t move_orphans(struct jg_stack *stack)
{
    size_t first = interpreted_under(stack, stack->top + 1);
    size_t heir = (size_t)(lasting_frame(stack->top) - stack->frames);
    for (size_t i = first; i < stack->interpreted.count; i++)
        stack->interpreted.items[i].frame = heir;
    return first;
}

/* Extends the stack by the interpreted functions from `first` on, which are in one frame. */
static void add_interpreted(struct jg_running *running, size_t first)
{
    struct jg_stack *stack = &running->stack;
    if (first == stack->interpreted.count)
        return;
    struct jg_frame *frame = stack->frames + stack->interpreted.items[first].frame;
    while (first < stack->interpreted.count)
        extend_by(running, frame, &stack->interpreted.items[first++]);
    retrace(running, frame + 1);
}

/* The frames below follow when they are returned to. */
static void follow_role(struct jg_running *running)
{
    struct jg_frame *top = running->stack.top;
    if (top->path->role == running->thread->role)
        return;
    top->path = in_role(running, top->path);
    top->flags |= JG_FRAME_LABELLED;
}

static bool is_traced(const struct jg_running *running)
{
    const struct jg_stack *stack = &running->stack;
    const struct jg_thread *thread = running->thread;
    return stack->generation == running->tree->generation &&
           stack->thread_path->key == thread->name &&
           (!running->settings->separates_threads || stack->thread_path->parent->key == thread);
}

void jg_update_paths(struct jg_running *running)
{
    struct jg_stack *stack = &running->stack;
    size_t moved = stack->interpreted.count ? move_orphans(stack) : 0;
    if (is_traced(running)) {
        add_interpreted(running, moved);
        follow_role(running);
        return;
    }
    stack->generation = running->tree->generation;
    stack->thread_path = thread_path(running);
    retrace(running, stack->frames);
}

void jg_end_labelled_frames(struct jg_running *running)
{
    struct jg_stack *stack = &running->stack;
    while (stack->interpreted.count && JG_LAST(&stack->interpreted).address &&
           stack->frames + JG_LAST(&stack->interpreted).frame > stack->top) {
        struct jg_interpreted_frame left = stack->interpreted.items[--stack->interpreted.count];
        jg_act_on_exit(running, &left.function->function, left.flags);
    }
    jg_update_paths(running);
}

static void make_room(struct jg_running *running)
{
    struct jg_call_tree *tree = running->tree;
    if (tree->paths.all.count < tree->limit)
        return;
    jg_merge_cheap_paths(tree, running->settings->max_paths / 4);
    jg_forget_paths_of_edges(running->edges);
    jg_update_paths(running);
    /* One stack alone may be larger than the limit. */
    tree->limit = JG_MAX(running->settings->max_paths, tree->paths.all.count * 3 / 2);
}

struct jg_path *jg_find_path(struct jg_running *running, struct jg_edge *edge, uint32_t flags)
{
    make_room(running);
    return path_above(running, running->stack.top, edge, flags);
}

/* Changes the count of the top frame's own path, which a skipped function lacks. */
static void add_calls(struct jg_running *running, int64_t calls)
{
    struct jg_frame *top = running->stack.top;
    if (top->edge && top->edge->callee->actions & JG_SKIP)
        return;
    struct jg_path *path = top->flags & JG_FRAME_LABELLED ? entry_path(running, top) : top->path;
    if (calls > 0 || path->calls)
        path->calls += (uint64_t)calls;
}

void jg_reenter_path(struct jg_running *running)
{
    add_calls(running, running->collect_mask != 0);
}

bool jg_undo_path(struct jg_running *running, uint64_t calls)
{
    jg_charge_path(running, JG_TALLY_WORDS);
    add_calls(running, -(int64_t)calls);
    return jg_forget_newest_path(running->tree, running->stack.top->edge);
}

void jg_redo_path(struct jg_running *running, uint64_t calls)
{
    retrace(running, running->stack.top);
    add_calls(running, (int64_t)calls);
}

void jg_set_bottom(struct jg_running *running, const struct jg_counters *site)
{
    struct jg_stack *stack = &running->stack;
    if (stack->bottom && site->function && stack->bottom->function == site->function)
        return;
    jg_charge_path(running, JG_TALLY_WORDS);
    stack->bottom = site;
    retrace(running, stack->frames);
}

void jg_enter_signal_path(struct jg_running *running, const struct jg_counters *after_handler)
{
    struct jg_frame *mark = running->stack.top;
    mark->path = mark[-1].path;
    jg_charge_path(running, JG_TALLY_WORDS);
    running->stack.after_handler = after_handler;
    retrace(running, mark);
}

void jg_name_thread(struct jg_running *running, const char *name)
{
    running->thread->name = name;
    if (!running->tree)
        return;
    jg_charge_path(running, JG_TALLY_WORDS);
    jg_update_paths(running);
}

unsigned jg_set_role(struct jg_running *running, unsigned role)
{
    unsigned old = running->thread->role;
    running->thread->role = (uint8_t)role;
    if (running->tree) {
        jg_charge_path(running, JG_TALLY_WORDS);
        follow_role(running);
    }
    return old;
}

const struct jg_interpreted *jg_interpreted_function(struct jg_running *running, const char *name,
                                                     const char *file, uint32_t line)
{
    name = jg_name(&running->edges->map->names, name);
    file = jg_name(&running->edges->map->names, file);
    uint64_t hash = jg_hash_pair(jg_hash_pair((uintptr_t)name, (uintptr_t)file), line);
    struct jg_probe probe = jg_table_probe(&running->interpreted_functions, hash);
    struct jg_interpreted *found = NULL;
    while ((found = jg_probe_next(&probe)))
        if (found->function.name == name && found->function.module == file && found->line == line)
            return found;
    found = JG_NEW(running->arena, struct jg_interpreted);
    *found = (struct jg_interpreted){{.name = name, .module = file, .is_jit = true}, line};
    jg_function_actions(running->settings, &found->function);
    jg_table_add(&running->interpreted_functions, hash, found);
    return found;
}

void jg_enter_interpreted(struct jg_running *running, const struct jg_interpreted *function,
                          uint64_t frame_address)
{
    struct jg_stack *stack = &running->stack;
    if (!running->tree)
        return;
    if (frame_address)
        jg_leave_interpreted_below(running, frame_address + 1);
    uint32_t flags = jg_act_on_entry(running, &function->function);
    jg_charge_path(running, JG_TALLY_WORDS);
    make_room(running);
    struct jg_frame *frame = lasting_frame(stack->top);
    struct jg_interpreted_frame open = {function, frame_address, (size_t)(frame - stack->frames),
                                        .flags = flags};
    JG_PUSH(&stack->interpreted, open);
    add_interpreted(running, stack->interpreted.count - 1);
    frame->path->calls -= running->collect_mask;
}

void jg_resume_interpreted(struct jg_running *running, const struct jg_interpreted *function,
                           uint64_t frame_address)
{
    jg_leave_interpreted_below(running, frame_address);
    const struct jg_interpreted_frame *open =
        running->stack.interpreted.count ? &JG_LAST(&running->stack.interpreted) : NULL;
    if (!open || open->function != function || open->address != frame_address)
        jg_enter_interpreted(running, function, frame_address);
}

void jg_leave_interpreted(struct jg_running *running, size_t depth)
{
    struct jg_stack *stack = &running->stack;
    while (stack->interpreted.count > depth) {
        jg_charge_path(running, JG_TALLY_WORDS);
        struct jg_interpreted_frame left = stack->interpreted.items[--stack->interpreted.count];
        stack->frames[left.frame].path = left.before;
        /* When many are left at once, the frames above are traced only at the end. */
        if (stack->interpreted.count == depth || left.flags) {
            retrace(running, stack->frames + left.frame + 1);
            follow_role(running);
            jg_act_on_exit(running, &left.function->function, left.flags);
        }
    }
}

void jg_leave_interpreted_below(struct jg_running *running, uint64_t address)
{
    const struct jg_interpreted_frame *open = running->stack.interpreted.items;
    size_t depth = running->stack.interpreted.count;
    while (depth && open[depth - 1].address && open[depth - 1].address < address)
        depth--;
    jg_leave_interpreted(running, depth);
}
