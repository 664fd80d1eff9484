/* The costs since the latest call, packed so that a call has to save three words and not thirteen.
 *
 * A word has four lanes of 16 bits. The top lane counts all four of the word's events, so it is
 * the first to fill, and the word's sign says that it must be unpacked before the next addition. */
#ifndef JG_PROFILE_TALLY_H
#define JG_PROFILE_TALLY_H

#include <stdbool.h>

#include "base/event.h"

enum {
    JG_TALLY_WORDS = 3,
    JG_TALLY_LANES = 4,
    JG_LANE_BITS = 16,
    JG_LANE_MASK = (1 << JG_LANE_BITS) - 1,
    JG_TOP_LANE = JG_TALLY_LANES - 1,
};

struct jg_tally {
    uint64_t words[JG_TALLY_WORDS];
};

/* A run without simulation uses only the first word. */
static const uint8_t jg_tally_events[JG_TALLY_WORDS][JG_TALLY_LANES] = {
    {JG_DR, JG_DW, JG_RETURNS, JG_IR},
    {JG_BCM, JG_BI, JG_BIM, JG_BC},
    {JG_I1MR, JG_D1MW, JG_DLMR, JG_D1MR},
};

/* Where one event goes. `unit` is 0 for the rarer events, which are never packed. */
struct jg_tally_place {
    uint64_t unit;
    unsigned word;
};

static inline struct jg_tally_place jg_tally_place(enum jg_event event)
{
#pragma GCC unroll 12
    for (unsigned i = 0; i < JG_TALLY_WORDS * JG_TALLY_LANES; i++)
        if (jg_tally_events[i / JG_TALLY_LANES][i % JG_TALLY_LANES] == event)
            return (struct jg_tally_place){1ULL << JG_TOP_LANE * JG_LANE_BITS |
                                               1ULL << i % JG_TALLY_LANES * JG_LANE_BITS,
                                           i / JG_TALLY_LANES};
    return (struct jg_tally_place){0, 0};
}

static inline jg_event_set jg_packed_events(void)
{
    jg_event_set events = 0;
#pragma GCC unroll 12
    for (unsigned i = 0; i < JG_TALLY_WORDS * JG_TALLY_LANES; i++)
        events |= JG_BIT(jg_tally_events[i / JG_TALLY_LANES][i % JG_TALLY_LANES]);
    return events;
}

static inline bool jg_tally_is_full(uint64_t word)
{
    return (int64_t)word < 0;
}

static inline uint64_t jg_tally_lane(uint64_t word, unsigned lane)
{
    uint64_t value = word >> lane * JG_LANE_BITS & JG_LANE_MASK;
    for (unsigned lower = 0; lane == JG_TOP_LANE && lower < JG_TOP_LANE; lower++)
        value -= word >> lower * JG_LANE_BITS & JG_LANE_MASK;
    return value;
}

#endif
