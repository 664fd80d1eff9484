/* Counting: self costs go to a ledger, and the same events to the top measure of the stack. */
#ifndef JG_PROFILE_COSTS_H
#define JG_PROFILE_COSTS_H

#include "profile/profile.h"

/* Arrays of costs have one spare column, which takes the zeros of events that are not counted. */
uint64_t *jg_new_costs(struct jg_profile *profile);
void jg_clear_costs(const struct jg_profile *profile, uint64_t *costs);
void jg_add_costs(const struct jg_profile *profile, uint64_t *sum, const uint64_t *costs);
void jg_add_edge_costs(const struct jg_profile *profile, uint64_t *sum, const struct jg_edge *edge);

/* Unpacks the tally into the top measure. Due whenever one of its words is full. */
void jg_spill(struct jg_profile *profile);

/* Unpacks the tally and all that the running stack has saved, so that the totals are complete. */
void jg_unpack_stack(struct jg_profile *profile);

/* Passes an unpacked measure's costs to its edge and to the measure below. */
void jg_hand_down(struct jg_profile *profile, struct jg_measure *measure);

/* Unpacks an edge's tally. Due whenever one of its words is full. */
void jg_spill_edge(struct jg_profile *profile, struct jg_edge *edge);

uint64_t *jg_new_row(struct jg_profile *profile, struct jg_ledger *ledger, unsigned instruction);
void jg_count_unpacked(struct jg_profile *profile, enum jg_event event, uint64_t amount);

/* Counts any amount of an event at one instruction, if the thread collects. */
void jg_count(struct jg_profile *profile, struct jg_ledger *ledger, unsigned instruction,
              enum jg_event event, uint64_t amount);

static inline void jg_tally_add(struct jg_profile *profile, unsigned word, uint64_t packed)
{
    if (__builtin_expect(jg_tally_is_full(profile->tally.words[word] += packed), false))
        jg_spill(profile);
}

/* Counts one of each event of a set at one instruction, if the thread collects. */
static inline void jg_count_events(struct jg_profile *profile, struct jg_ledger *ledger,
                                   unsigned instruction, jg_event_set events)
{
    if (!profile->collect_mask)
        return;
    uint64_t *row = ledger->rows ? ledger->rows[instruction] : NULL;
    if (__builtin_expect(!row, false))
        row = jg_new_row(profile, ledger, instruction);
    JG_EACH_EVENT (event, events) {
        row[profile->column[event]]++;
        if (profile->places[event].unit)
            jg_tally_add(profile, profile->places[event].word, profile->places[event].unit);
        else
            jg_count_unpacked(profile, event, 1);
    }
}

/* Adds the self costs of one instruction to `sum`. */
void jg_add_instruction_costs(const struct jg_profile *profile, const struct jg_ledger *ledger,
                              unsigned index, uint64_t *sum);

#endif
