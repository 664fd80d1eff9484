/* TAGE with a statistical corrector and a loop predictor, after Seznec's TAGE-SC-L.
 *
 * Tagged tables are indexed by ever longer histories, and the longest match, the provider,
 * gives the prediction. For speed each stage is asked only when the one before is in doubt: the
 * tables for a branch that the loop predictor has lately got wrong, the corrector for a counter
 * that is not saturated. Each stage is compiled once for each outcome, so that the host mispredicts
 * a hard branch once and early. */
#include "model/branch/branches.h"
#include "model/branch/loop.h"

enum {
    TABLES = 4,
    SITE_BITS = 14,
    CORRECTOR_BITS = 12,

    /* An entry. */
    COUNTER = 0x0007,
    USEFUL = 0x0008,
    TAG = 0xfff0,

    WEAKLY_NOT_TAKEN = 3,
    WEAKLY_TAKEN = 4,
    MAX_WEIGHT = 31,
    TAGE_VOTE = 8,
    CORRECTOR_MARGIN = 24,
};

static const unsigned history_lengths[TABLES] = {8, 24, 70, 220};

/* What is kept for a branch by its address alone. Two that share a site differ in the tables. */
struct site {
    struct jg_loop loop;
    uint16_t base; /* an entry without a tag, for when no table matches */
};

struct tage {
    struct site sites[1 << SITE_BITS];
    int8_t bias_weights[1 << CORRECTOR_BITS], path_weights[1 << CORRECTOR_BITS];
    uint16_t tables[][TABLES];
};

JG_INLINE uint32_t hash_for(const struct jg_branches *branches, uint32_t key, unsigned table)
{
    return key + jg_history_hash(&branches->history, history_lengths[table]);
}

JG_INLINE uint16_t *entry_for(const struct jg_branches *branches, uint32_t hash, unsigned table)
{
    struct tage *tage = branches->direction.state;
    return &tage->tables[hash >> branches->direction.index_shift][table];
}

/* The entry that matches with the longest history, or else the base. */
JG_INLINE uint16_t *find_provider(const struct jg_branches *branches, struct site *site,
                                  uint32_t key)
{
    uint16_t *provider = &site->base;
#pragma GCC unroll 8
    for (unsigned table = 0; table < TABLES; table++) {
        uint32_t hash = hash_for(branches, key, table);
        uint16_t *entry = entry_for(branches, hash, table);
        provider = jg_select_pointer((*entry ^ hash) & TAG, provider, entry);
    }
    return provider;
}

/* Takes the first entry with a longer history that is not useful. Those passed over age. A new one
 * starts as useful, or two histories with one index would replace each other for ever. Which
 * entry it will be is hard for the host to foresee, so there is no branch. */
JG_INLINE void allocate(struct jg_branches *branches, const uint16_t *provider, uint32_t key,
                        bool taken)
{
    struct tage *tage = branches->direction.state;
    ptrdiff_t offset = (const char *)provider - (const char *)tage->tables;
    unsigned first = jg_select(offset < 0, 0, offset / sizeof *provider % TABLES + 1);
    unsigned searching = 1;
#pragma GCC unroll 8
    for (unsigned table = 0; table < TABLES; table++) {
        uint32_t hash = hash_for(branches, key, table);
        uint16_t *entry = entry_for(branches, hash, table);
        unsigned old = *entry, visits = searching & (table >= first), is_useful = old / USEFUL & 1;
        unsigned fresh = (hash & TAG) | USEFUL | (WEAKLY_NOT_TAKEN + taken);
        *entry = jg_select(visits, jg_select(is_useful, old & ~USEFUL, fresh), old);
        searching &= ~visits | is_useful;
    }
}

/* Weighs TAGE's counter against how such predictions have turned out, and returns the verdict. */
JG_INLINE bool correct(struct jg_branches *branches, uint32_t key, unsigned counter, bool taken)
{
    const unsigned shift = 32 - CORRECTOR_BITS;
    struct tage *tage = branches->direction.state;
    int8_t *bias = &tage->bias_weights[(key >> shift) ^ counter];
    int8_t *path =
        &tage->path_weights[(hash_for(branches, key, 0) >> shift) ^ (counter >= WEAKLY_TAKEN)];
    int8_t bias_weight = *bias, path_weight = *path;
    int sum = TAGE_VOTE * (2 * (int)counter - COUNTER) + 2 * (bias_weight + path_weight);
    int sign = taken ? 1 : -1, trains = sign * sum < CORRECTOR_MARGIN;
    *bias = (int8_t)(bias_weight + sign * (trains & (sign * bias_weight < MAX_WEIGHT)));
    *path = (int8_t)(path_weight + sign * (trains & (sign * path_weight < MAX_WEIGHT)));
    return sum > 0;
}

/* Predicts from a provider that is unsure or wrong, and trains. */
JG_INLINE jg_event_set run_unsure(struct jg_branches *branches, uint64_t address,
                                  uint16_t *provider, uint64_t target, bool taken)
{
    uint32_t key = jg_hash_address(address);
    unsigned entry = *provider, counter = entry & COUNTER;
    bool provider_missed = (counter >= WEAKLY_TAKEN) != taken;
    bool missed = correct(branches, key, counter, taken) != taken;
    missed |= counter == COUNTER * !taken; /* a saturated counter is not corrected */
    *provider = (taken ? entry + 1 : entry - 1) | (provider_missed ? 0 : USEFUL);
    if (missed & provider_missed)
        allocate(branches, provider, key, taken);
    return jg_resolve_conditional(branches, address, target, taken, missed);
}

JG_NOINLINE jg_event_set run_unsure_taken(struct jg_branches *branches, uint64_t address,
                                          uint16_t *provider, uint64_t target)
{
    return run_unsure(branches, address, provider, target, true);
}

JG_NOINLINE jg_event_set run_unsure_not_taken(struct jg_branches *branches, uint64_t address,
                                              uint16_t *provider)
{
    return run_unsure(branches, address, provider, 0, false);
}

JG_INLINE jg_event_set run_tables(struct jg_branches *branches, uint64_t address, struct site *site,
                                  uint64_t target, bool taken)
{
    uint16_t *provider = find_provider(branches, site, jg_hash_address(address));
    jg_loop_train(&site->loop, taken, false);
    if (taken) {
        if ((*provider & COUNTER) != COUNTER)
            return run_unsure_taken(branches, address, provider, target);
        *provider |= USEFUL;
        return jg_resolve_conditional(branches, address, target, true, false);
    }
    if (*provider & COUNTER)
        return run_unsure_not_taken(branches, address, provider);
    *provider |= USEFUL;
    return jg_resolve_conditional(branches, address, target, false, false);
}

JG_NOINLINE jg_event_set run_tables_taken(struct jg_branches *branches, uint64_t address,
                                          struct site *site, uint64_t target)
{
    return run_tables(branches, address, site, target, true);
}

JG_NOINLINE jg_event_set run_tables_not_taken(struct jg_branches *branches, uint64_t address,
                                              struct site *site)
{
    return run_tables(branches, address, site, 0, false);
}

/* A steady branch that exits, or is expected to. */
JG_NOINLINE jg_event_set run_loop(struct jg_branches *branches, uint64_t address, struct site *site,
                                  uint64_t target, bool taken)
{
    bool missed = jg_loop_predict(&site->loop) != taken;
    site->base = site->loop.state ? COUNTER - 1 : 1;
    jg_loop_train(&site->loop, taken, true);
    return jg_resolve_conditional(branches, address, target, taken, missed);
}

JG_INLINE jg_event_set run_outcome(struct jg_branches *branches, uint64_t address, uint64_t target,
                                   bool taken)
{
    struct tage *tage = branches->direction.state;
    struct site *site = &tage->sites[jg_hash_address(address) >> (32 - SITE_BITS)];
    if (jg_loop_goes_on(&site->loop, taken))
        return jg_resolve_conditional(branches, address, target, taken, false);
    if (jg_loop_is_steady(&site->loop))
        return run_loop(branches, address, site, target, taken);
    return taken ? run_tables_taken(branches, address, site, target)
                 : run_tables_not_taken(branches, address, site);
}

static jg_event_set run(struct jg_branches *branches, uint64_t address, uint64_t next JG_UNUSED,
                        uint64_t target, bool taken)
{
    if (taken)
        return run_outcome(branches, address, target, true);
    return run_outcome(branches, address, target, false);
}

const struct jg_predictor jg_tage = {sizeof(struct tage), TABLES * sizeof(uint16_t), 8192, run};
