#include "profile/costs/columns.h"

void jg_assign_columns(struct jg_columns *columns, jg_event_set events)
{
    jg_event_set counted = events & ~JG_BIT(JG_CYCLES);
    JG_EACH_EVENT (event, counted)
        columns->of[event] = (uint8_t)columns->count++;
    for (unsigned event = 0; event < JG_EVENT_COUNT; event++) {
        columns->places[event] = jg_tally_place(event);
        if (!(counted & JG_BIT(event)))
            columns->of[event] = (uint8_t)columns->count;
    }
}

uint64_t *jg_new_costs(const struct jg_columns *columns, struct jg_arena *arena)
{
    return jg_arena_take(arena, (columns->count + 1) * sizeof(uint64_t));
}

bool jg_has_costs(const struct jg_columns *columns, const uint64_t *costs)
{
    for (unsigned column = 0; costs && column < columns->count; column++)
        if (costs[column])
            return true;
    return false;
}

void jg_clear_costs(const struct jg_columns *columns, uint64_t *costs)
{
    for (unsigned column = 0; column < columns->count; column++)
        costs[column] = 0;
}

void jg_add_costs(const struct jg_columns *columns, uint64_t *sum, const uint64_t *costs)
{
    for (unsigned column = 0; column < columns->count; column++)
        sum[column] += costs[column];
}

void jg_add_tally(const struct jg_columns *columns, uint64_t *sum, const struct jg_tally *tally)
{
#pragma GCC unroll 3
    for (unsigned word = 0; word < JG_TALLY_WORDS; word++) {
        uint64_t lanes = tally->words[word];
#pragma GCC unroll 4
        for (unsigned lane = 0; lane < JG_TALLY_LANES; lane++)
            sum[columns->of[jg_tally_events[word][lane]]] += jg_tally_lane(lanes, lane);
    }
}
