#include "profile/profile.h"

#include "base/text.h"
#include "profile/adoption.h"
#include "profile/costs.h"
#include "profile/threads.h"

static uint64_t instructions_for_map(void *context)
{
    return jg_profile_instructions(context);
}

static void assign_columns(struct jg_profile *profile)
{
    jg_event_set counted = profile->settings.events & ~JG_BIT(JG_CYCLES);
    JG_EACH_EVENT (event, counted)
        profile->column[event] = (uint8_t)profile->width++;
    for (unsigned event = 0; event < JG_EVENT_COUNT; event++) {
        profile->places[event] = jg_tally_place(event);
        if (!(counted & JG_BIT(event)))
            profile->column[event] = (uint8_t)profile->width;
    }
}

void jg_profile_init(struct jg_profile *profile, const struct jg_profile_settings *settings,
                     const struct jg_client *client)
{
    profile->settings = *settings;
    profile->has_contexts = settings->separates_threads || settings->separate_callers;
    /* Nobody sees the calls into a stub, so it passes for active and is never measured. */
    profile->stub_function =
        (struct jg_function){.is_active = true, .knows_actions = true, .actions = JG_SKIP};
    profile->map.client = client;
    profile->map.observer =
        (struct jg_map_observer){profile, instructions_for_map, jg_code_vacated, jg_code_announced};
    for (size_t i = 0; i < JG_RECENT_EDGES; i++)
        profile->recent_edges[i] = &profile->no_edge;
    assign_columns(profile);
}

void jg_profile_free(struct jg_profile *profile)
{
    jg_threads_free(profile);
    JG_VECTOR_FREE(&profile->blocks);
    JG_VECTOR_FREE(&profile->unnamed_jumpers);
    jg_table_free(&profile->shapes);
    jg_table_free(&profile->variants);
    jg_table_free(&profile->contexts);
    jg_table_free(&profile->edge_table);
    jg_table_free(&profile->returning_edges);
    jg_arena_free(&profile->arena);
    jg_arena_free(&profile->ledger_arena);
    jg_code_map_free(&profile->map);
}

void jg_profile_collect(struct jg_profile *profile, bool collects)
{
    profile->thread->collects = collects;
    profile->collect_mask = collects ? UINT64_MAX : 0;
}

static void zero_ledger(const struct jg_profile *profile, struct jg_ledger *ledger)
{
    jg_fill(ledger->counts, 0, sizeof ledger->counts);
    for (unsigned i = 0; i < ledger->block->shape.access_count; i++)
        ledger->misses[i] = 0;
    for (unsigned i = 0; ledger->rows && i < ledger->block->shape.instruction_count; i++)
        if (ledger->rows[i])
            jg_clear_costs(profile, ledger->rows[i]);
}

void jg_profile_zero(struct jg_profile *profile)
{
    jg_settle_stacks(profile, true);
    profile->zeroed_instructions += profile->totals[profile->column[JG_IR]];
    jg_clear_costs(profile, profile->totals);
    JG_EACH (thread, &profile->threads)
        jg_clear_costs(profile, (*thread)->totals);
    JG_EACH (block, &profile->blocks)
        for (struct jg_ledger *ledger = (*block)->ledgers; ledger; ledger = ledger->older)
            zero_ledger(profile, ledger);
    for (struct jg_edge *edge = profile->edges; edge; edge = edge->next) {
        edge->count = 0;
        edge->packed = (struct jg_tally){0};
        if (edge->costs)
            jg_clear_costs(profile, edge->costs);
    }
}

uint64_t jg_profile_total(struct jg_profile *profile, enum jg_event event)
{
    jg_unpack_stack(profile);
    return profile->totals[profile->column[event]];
}

uint64_t jg_profile_instructions(const struct jg_profile *profile)
{
    const struct jg_stack *stack = &profile->stack;
    uint64_t count = profile->zeroed_instructions + profile->totals[profile->column[JG_IR]] +
                     jg_tally_lane(profile->tally.words[0], JG_TOP_LANE);
    for (const struct jg_measure *measure = stack->measure; measure != stack->measures; measure--)
        count += jg_tally_lane(measure->saved.words[0], JG_TOP_LANE);
    return count;
}

unsigned jg_function_actions(const struct jg_profile *profile, struct jg_function *function)
{
    if (!function)
        return 0;
    if (!function->knows_actions) {
        function->knows_actions = true;
        function->actions = 0;
        for (size_t i = 0; function->name && i < profile->settings.rule_count; i++)
            if (jg_text_matches(profile->settings.rules[i].pattern, function->name))
                function->actions |= profile->settings.rules[i].action;
    }
    return function->actions;
}
