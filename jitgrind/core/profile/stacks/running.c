#include "profile/stacks/running.h"

#include "base/text.h"

void jg_set_collecting(struct jg_running *running, bool collects)
{
    running->thread->collects = collects;
    running->collect_mask = collects && !running->is_paused ? UINT64_MAX : 0;
}

/* A coroutine collects under a toggling function on its own stack, or on that of its thread. */
void jg_follow_toggles(struct jg_running *running)
{
    struct jg_thread *thread = running->thread;
    if (running->stack.thread == thread)
        thread->own_stack_is_toggled = running->stack.is_toggled;
    if (thread->is_toggled == (running->stack.is_toggled || thread->own_stack_is_toggled))
        return;
    thread->is_toggled = !thread->is_toggled;
    jg_set_collecting(running, !thread->collects);
}

void jg_use_open_edges(struct jg_running *running)
{
    const struct jg_stack *stack = &running->stack;
    for (const struct jg_outer_call *outer = stack->outer; outer != stack->outer_calls; outer--)
        jg_use_edge(running->edges, outer->edge);
}

/* For adding some of `events`. */
static uint64_t *costs_of(struct jg_running *running, struct jg_outer_call *outer,
                          jg_event_set events)
{
    if (!outer->costs)
        outer->costs = jg_allocate((running->columns->count + 1) * sizeof(uint64_t));
    outer->costly |= events;
    return outer->costs;
}

static void unpack(struct jg_running *running, struct jg_tally *tally, struct jg_outer_call *outer)
{
    if (!(tally->words[0] | tally->words[1] | tally->words[2]))
        return;
    jg_add_tally(running->columns, costs_of(running, outer, jg_packed_events()), tally);
    jg_add_tally(running->columns, running->totals, tally);
    jg_add_tally(running->columns, running->thread->totals, tally);
    *tally = (struct jg_tally){0};
}

void jg_unpack_path(struct jg_running *running, struct jg_path *path)
{
    jg_add_tally(running->columns, jg_path_costs(running->tree, path), &path->packed);
    path->packed = (struct jg_tally){0};
}

static void spill_to_path(struct jg_running *running)
{
    struct jg_tally gained;
    for (unsigned word = 0; word < JG_TALLY_WORDS; word++)
        gained.words[word] = running->tally.words[word] - running->charged.words[word];
    running->charged = (struct jg_tally){0};
    if (gained.words[0] | gained.words[1] | gained.words[2])
        jg_add_tally(running->columns, jg_path_costs(running->tree, running->stack.top->path),
                     &gained);
}

void jg_spill(struct jg_running *running)
{
    if (running->tree)
        spill_to_path(running);
    unpack(running, &running->tally, running->stack.outer);
}

void jg_unpack_stack(struct jg_running *running)
{
    struct jg_stack *stack = &running->stack;
    jg_spill(running);
    for (struct jg_outer_call *outer = stack->outer; outer != stack->outer_calls; outer--)
        unpack(running, &outer->saved, outer - 1);
}

uint64_t *jg_edge_costs(struct jg_running *running, struct jg_edge *edge)
{
    if (!edge->costs)
        edge->costs = jg_new_costs(running->columns, running->arena);
    return edge->costs;
}

void jg_hand_down(struct jg_running *running, struct jg_outer_call *outer)
{
    if (!outer->costly)
        return;
    uint64_t *inclusive = jg_edge_costs(running, outer->edge);
    uint64_t *below = costs_of(running, outer - 1, outer->costly);
    JG_EACH_EVENT (event, outer->costly) {
        unsigned column = running->columns->of[event];
        inclusive[column] += outer->costs[column];
        below[column] += outer->costs[column];
        outer->costs[column] = 0;
    }
    outer->costly = 0;
}

void jg_count_unpacked(struct jg_running *running, enum jg_event event, uint64_t amount)
{
    unsigned column = running->columns->of[event];
    costs_of(running, running->stack.outer, JG_BIT(event))[column] += amount;
    running->totals[column] += amount;
    running->thread->totals[column] += amount;
    if (running->tree)
        jg_path_costs(running->tree, running->stack.top->path)[column] += amount;
}

JG_INLINE void add_timed(uint64_t *restrict sums, const uint64_t *restrict amounts, unsigned count)
{
#pragma GCC unroll 16
    for (unsigned i = 0; i < count; i++)
        sums[i] += amounts[i];
}

JG_INLINE void count_first_timed(struct jg_running *running, uint64_t *amounts, unsigned count)
{
    unsigned column = running->columns->of[JG_FIRST_TIMED];
    if (running->collect_mask) {
        jg_event_set events = (JG_BIT(count) - 1) << JG_FIRST_TIMED;
        add_timed(costs_of(running, running->stack.outer, events) + column, amounts, count);
        add_timed(running->totals + column, amounts, count);
        add_timed(running->thread->totals + column, amounts, count);
        if (running->tree)
            add_timed(jg_path_costs(running->tree, running->stack.top->path) + column, amounts,
                      count);
    }
#pragma GCC unroll 16
    for (unsigned i = 0; i < count; i++)
        amounts[i] = 0;
}

void jg_count_timed(struct jg_running *running, uint64_t amounts[JG_TIMED_COUNT])
{
    const unsigned usual = 2; /* between two calls there are mostly no others */
    uint64_t others = 0;
#pragma GCC unroll 16
    for (unsigned i = usual; i < JG_TIMED_COUNT; i++)
        others |= amounts[i];
    if (others)
        count_first_timed(running, amounts, JG_TIMED_COUNT);
    else if (amounts[0] | amounts[1])
        count_first_timed(running, amounts, usual);
}
