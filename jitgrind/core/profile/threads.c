#include "profile/threads.h"

#include "profile/edges.h"
#include "profile/frames.h"

/* The activity of a stand-in passes to the name that its code has been given. */
static struct jg_function *current_function(const struct jg_measure *measure)
{
    const struct jg_ledger *entry = measure->edge ? measure->edge->entry : NULL;
    const struct jg_region *owner = entry ? jg_ledger_owner(entry, 0) : NULL;
    bool was_named = owner && owner->function && !measure->function->name;
    return was_named ? owner->function : measure->function;
}

static void set_active(const struct jg_stack *stack, bool is_active)
{
    for (struct jg_measure *measure = stack->measures; measure <= stack->measure; measure++) {
        struct jg_function *renamed = is_active ? current_function(measure) : NULL;
        if (renamed && !renamed->is_active)
            measure->function = renamed;
        if (measure->function)
            measure->function->is_active = is_active;
    }
}

void jg_rename_frames(struct jg_profile *profile)
{
    if (!profile->thread)
        return;
    set_active(&profile->stack, false);
    set_active(&profile->stack, true);
}

void jg_set_root(struct jg_profile *profile, struct jg_ledger *site)
{
    struct jg_stack *stack = &profile->stack;
    struct jg_function **root = &stack->measures->function;
    stack->root_site = site;
    stack->frames->running = site->function;
    if (*root)
        (*root)->is_active = false;
    *root = site->function && !site->function->is_active ? site->function : NULL;
    if (*root)
        (*root)->is_active = true;
}

/* A coroutine is under its own frames, and under those of the thread that runs it. */
static void follow_toggles(struct jg_profile *profile)
{
    struct jg_thread *thread = profile->thread;
    if (profile->stack.thread == thread)
        thread->own_stack_is_toggled = profile->stack.is_toggled;
    if (thread->is_toggled == (profile->stack.is_toggled || thread->own_stack_is_toggled))
        return;
    thread->is_toggled = !thread->is_toggled;
    jg_profile_collect(profile, !thread->collects);
}

void jg_toggle_stack(struct jg_profile *profile)
{
    profile->stack.is_toggled = !profile->stack.is_toggled;
    follow_toggles(profile);
}

static struct jg_stack suspend(struct jg_profile *profile)
{
    jg_unpack_stack(profile);
    set_active(&profile->stack, false);
    return profile->stack;
}

static void settle(struct jg_profile *profile, const struct jg_stack *stack, bool zeroes_root)
{
    for (struct jg_measure *measure = stack->measure; measure != stack->measures; measure--)
        jg_hand_down(profile, measure);
    if (zeroes_root && stack->measures && stack->measures->costs)
        jg_clear_costs(profile, stack->measures->costs);
}

static void discard(struct jg_profile *profile, struct jg_stack *stack)
{
    settle(profile, stack, false);
    jg_stack_free(stack);
}

static void remove_parked(struct jg_profile *profile, struct jg_parked_stack *parked)
{
    jg_tree_remove(&profile->parked, &parked->node);
    jg_release(parked);
}

void jg_discard_parked(struct jg_profile *profile, struct jg_parked_stack *parked)
{
    discard(profile, &parked->stack);
    remove_parked(profile, parked);
}

static void park(struct jg_profile *profile, struct jg_stack stack, uint64_t stack_pointer)
{
    struct jg_node *node = jg_tree_floor(profile->parked, stack_pointer);
    if (node && node->key == stack_pointer)
        jg_discard_parked(profile, (struct jg_parked_stack *)node);
    struct jg_parked_stack *parked = jg_allocate(sizeof *parked);
    parked->node.key = stack_pointer;
    parked->stack = stack;
    jg_tree_insert(&profile->parked, &parked->node);
}

void jg_switch_stack(struct jg_profile *profile, struct jg_parked_stack *parked)
{
    struct jg_stack left = suspend(profile);
    if (parked) {
        profile->stack = parked->stack;
        remove_parked(profile, parked);
    } else {
        jg_stack_init(&profile->stack);
    }
    park(profile, left, profile->left_stack_at);
    set_active(&profile->stack, true);
    follow_toggles(profile);
}

struct jg_thread *jg_thread_start(struct jg_profile *profile, uint32_t number)
{
    struct jg_thread *thread = NULL;
    JG_EACH (known, &profile->threads)
        if ((*known)->number == number)
            thread = *known;
    if (!thread) {
        thread = JG_NEW(&profile->arena, struct jg_thread);
        thread->number = number;
        thread->root_context = jg_root_context(profile, number);
        jg_stack_init(&thread->stack);
        thread->stack.thread = thread;
        JG_PUSH(&profile->threads, thread);
    }
    thread->is_alive = true;
    thread->collects = profile->settings.collects_at_start;
    if (thread == profile->thread)
        jg_profile_collect(profile, thread->collects);
    return thread;
}

void jg_thread_run(struct jg_profile *profile, struct jg_thread *thread)
{
    struct jg_thread *old = profile->thread;
    if (thread == old)
        return;
    if (old) {
        old->stack = suspend(profile);
        old->is_unsure = profile->is_unsure;
        old->left_stack_at = profile->left_stack_at;
    }
    profile->thread = thread;
    profile->stack = thread->stack;
    thread->stack = (struct jg_stack){0};
    profile->is_unsure = thread->is_unsure;
    profile->left_stack_at = thread->left_stack_at;
    jg_profile_collect(profile, thread->collects);
    set_active(&profile->stack, true);
}

static void reset_thread(struct jg_profile *profile, struct jg_thread *thread)
{
    bool is_running = thread == profile->thread;
    struct jg_stack *stack = is_running ? &profile->stack : &thread->stack;
    if (is_running) {
        suspend(profile);
        profile->is_unsure = false;
    }
    /* The frames that toggled collection will not be seen to return. */
    thread->collects ^= thread->is_toggled;
    thread->is_toggled = thread->own_stack_is_toggled = false;
    thread->is_unsure = false;
    discard(profile, stack);
    jg_stack_init(stack);
    stack->thread = thread;
    if (is_running)
        jg_profile_collect(profile, thread->collects);
}

void jg_thread_end(struct jg_profile *profile, struct jg_thread *thread)
{
    reset_thread(profile, thread);
    thread->is_alive = false;
}

void jg_reset_stacks(struct jg_profile *profile)
{
    JG_EACH (thread, &profile->threads)
        reset_thread(profile, *thread);
    while (profile->parked)
        jg_discard_parked(profile, (struct jg_parked_stack *)profile->parked);
}

void jg_settle_stacks(struct jg_profile *profile, bool zeroes_roots)
{
    jg_unpack_stack(profile);
    settle(profile, &profile->stack, zeroes_roots);
    JG_EACH (thread, &profile->threads)
        settle(profile, &(*thread)->stack, zeroes_roots);
    for (struct jg_node *node = jg_tree_ceiling(profile->parked, 0); node;
         node = jg_tree_next(profile->parked, node))
        settle(profile, &((struct jg_parked_stack *)node)->stack, zeroes_roots);
}

void jg_threads_free(struct jg_profile *profile)
{
    while (profile->parked)
        jg_discard_parked(profile, (struct jg_parked_stack *)profile->parked);
    JG_EACH (thread, &profile->threads)
        jg_stack_free(&(*thread)->stack);
    jg_stack_free(&profile->stack);
    JG_VECTOR_FREE(&profile->threads);
}
