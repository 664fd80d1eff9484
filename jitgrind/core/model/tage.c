/* TAGE with a statistical corrector and a loop predictor, after Seznec's TAGE-SC-L.
 *
 * Tagged tables are indexed by ever longer histories, and the longest match provides the
 * prediction. For speed each stage is asked only when the one before is in doubt: the tables for a
 * branch that the loop predictor has lately got wrong, the corrector for a counter that is not
 * saturated. */
#include "model/core.h"
#include "model/loop.h"

enum {
    TABLES = 6,
    SITE_BITS = 14,
    CORRECTOR_BITS = 12,

    /* An entry. */
    COUNTER = 0x0007,
    USEFUL = 0x0008,
    TAG = 0xfff0,

    WEAKLY_NOT_TAKEN = 3,
    WEAKLY_TAKEN = 4,
    MAX_TRUST = 15,
    MAX_WEIGHT = 31,
    TAGE_VOTE = 6,
    CORRECTOR_MARGIN = 24,
};

static const unsigned history_lengths[TABLES] = {4, 11, 27, 64, 150, 360};

/* Not tagged: branches that share a site are told apart by the tables. */
struct site {
    struct jg_loop loop;
    uint16_t base; /* an entry without a tag, for when no table matches */
};

struct tage {
    struct site sites[1 << SITE_BITS];
    int8_t bias_weights[1 << CORRECTOR_BITS], path_weights[1 << CORRECTOR_BITS];
    uint8_t trust_in_new_entries;
    uint16_t tables[]; /* entry i of each table, then entry i + 1 */
};

/* Position 0 is the base entry; the tables follow. */
struct lookup {
    uint32_t hashes[TABLES + 1];
    uint16_t *entries[TABLES + 1];
    unsigned matches;
};

JG_INLINE uint16_t *entry_of(const struct jg_branches *branches, unsigned table, uint32_t hash)
{
    struct tage *tage = branches->direction.state;
    return &tage->tables[(size_t)(hash >> branches->direction.index_shift) * TABLES + table];
}

JG_INLINE void look_up(const struct jg_branches *branches, struct site *site, uint32_t key,
                       struct lookup *lookup)
{
    lookup->entries[0] = &site->base;
    lookup->matches = 1;
#pragma GCC unroll 8
    for (unsigned table = 0; table < TABLES; table++) {
        uint32_t hash = key + jg_history_hash(&branches->history, history_lengths[table]);
        uint16_t *entry = entry_of(branches, table, hash);
        lookup->hashes[table + 1] = hash;
        lookup->entries[table + 1] = entry;
        lookup->matches |= (unsigned)!((*entry ^ hash) & TAG) << (table + 1);
    }
}

JG_INLINE unsigned longest(unsigned matches)
{
    return 31 - __builtin_clz(matches | 1);
}

JG_INLINE void train_entry(uint16_t *entry, bool taken)
{
    unsigned counter = *entry & COUNTER;
    bool was_right = (counter >= WEAKLY_TAKEN) == taken;
    *entry = (*entry & ~COUNTER) | jg_count_towards(counter, taken, COUNTER) | was_right * USEFUL;
}

/* Takes the first entry with a longer history that is not useful. Those passed over age. */
JG_INLINE void allocate(const struct lookup *lookup, unsigned provider, bool taken)
{
    for (unsigned position = provider + 1; position <= TABLES; position++) {
        uint16_t *entry = lookup->entries[position];
        if (!(*entry & USEFUL)) {
            *entry = (lookup->hashes[position] & TAG) | (WEAKLY_NOT_TAKEN + taken);
            return;
        }
        *entry &= ~USEFUL;
    }
}

JG_INLINE void train_weight(int8_t *weight, bool taken)
{
    *weight =
        (int8_t)(*weight + (taken & (*weight < MAX_WEIGHT)) - (!taken & (*weight > -MAX_WEIGHT)));
}

/* Weighs TAGE's counter against how such predictions have turned out, and returns the verdict. */
JG_INLINE bool correct(struct tage *tage, const struct lookup *lookup, uint32_t key,
                       unsigned counter, bool taken)
{
    const unsigned shift = 32 - CORRECTOR_BITS;
    int8_t *bias = &tage->bias_weights[(key >> shift) ^ counter];
    int8_t *path = &tage->path_weights[(lookup->hashes[1] >> shift) ^ (counter >= WEAKLY_TAKEN)];
    int sum = TAGE_VOTE * (2 * (int)counter - COUNTER) + 2 * (*bias + *path);
    if ((taken ? sum : -sum) < CORRECTOR_MARGIN) {
        train_weight(bias, taken);
        train_weight(path, taken);
    }
    return sum > 0;
}

/* Predicts from a provider that is unsure or wrong, and trains. Returns the prediction. */
JG_INLINE bool deliberate(struct tage *tage, const struct lookup *lookup, uint32_t key, bool taken)
{
    unsigned provider = longest(lookup->matches);
    uint16_t *entry = lookup->entries[provider];
    uint16_t *alternate = lookup->entries[longest(lookup->matches ^ 1U << provider)];
    unsigned counter = *entry & COUNTER, state = *entry & (COUNTER | USEFUL);
    bool provided = counter >= WEAKLY_TAKEN;
    if (provider && (state == WEAKLY_TAKEN || state == WEAKLY_NOT_TAKEN)) {
        unsigned other = *alternate & COUNTER, trust = tage->trust_in_new_entries;
        if ((other >= WEAKLY_TAKEN) != provided)
            tage->trust_in_new_entries = jg_count_towards(trust, provided == taken, MAX_TRUST);
        counter = trust > MAX_TRUST / 2 ? counter : other;
        train_entry(alternate, taken);
    }
    train_entry(entry, taken);
    if (provided != taken && (counter >= WEAKLY_TAKEN) != taken)
        allocate(lookup, provider, taken);
    if (counter == 0 || counter == COUNTER)
        return counter;
    return correct(tage, lookup, key, counter, taken);
}

JG_NOINLINE jg_event_set run_in_doubt(struct jg_branches *branches, uint64_t address,
                                      struct site *site, uint64_t target, bool taken)
{
    uint32_t key = jg_hash_address(address);
    struct lookup lookup;
    look_up(branches, site, key, &lookup);
    bool predicted = deliberate(branches->direction.state, &lookup, key, taken);
    return jg_resolve_conditional(branches, address, target, taken, predicted != taken);
}

/* Finds the provider as look_up does, but keeps nothing else: it is mostly sure and right. */
JG_INLINE uint16_t *find_provider(const struct jg_branches *branches, struct site *site,
                                  uint32_t key)
{
    uint16_t *provider = &site->base;
#pragma GCC unroll 8
    for (unsigned table = 0; table < TABLES; table++) {
        uint32_t hash = key + jg_history_hash(&branches->history, history_lengths[table]);
        uint16_t *entry = entry_of(branches, table, hash);
        provider = JG_UNPREDICTABLE((*entry ^ hash) & TAG) ? provider : entry;
    }
    return provider;
}

JG_NOINLINE jg_event_set run_restless(struct jg_branches *branches, uint64_t address,
                                      struct site *site, uint64_t target, bool taken)
{
    if (JG_UNLIKELY(!site->loop.unrest)) {
        bool missed = jg_loop_predict(&site->loop) != taken;
        site->base = site->loop.direction ? COUNTER - 1 : 1;
        jg_loop_train(&site->loop, taken);
        return jg_resolve_conditional(branches, address, target, taken, missed);
    }
    uint16_t *provider = find_provider(branches, site, jg_hash_address(address));
    jg_loop_train(&site->loop, taken);
    if ((*provider & COUNTER) != COUNTER * taken)
        return run_in_doubt(branches, address, site, target, taken);
    *provider |= USEFUL;
    return jg_resolve_conditional(branches, address, target, taken, false);
}

static jg_event_set run(struct jg_machine *machine, uint64_t address, uint64_t next JG_UNUSED,
                        uint64_t target, bool taken)
{
    struct jg_branches *branches = jg_branches_of(machine);
    struct tage *tage = branches->direction.state;
    struct site *site = &tage->sites[jg_hash_address(address) >> (32 - SITE_BITS)];
    if (jg_loop_goes_on(&site->loop, taken))
        return jg_resolve_conditional(branches, address, target, taken, false);
    return run_restless(branches, address, site, target, taken);
}

const struct jg_predictor jg_tage = {sizeof(struct tage), TABLES * sizeof(uint16_t), 4096, run};
