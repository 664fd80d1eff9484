/* ITTAGE (Seznec, 2011): predicts indirect branches as tage.c does directions, but an entry holds a
 * target and a confidence. A branch that has kept to one target for long is predicted by that
 * alone, without a look at the tables. */
#include "model/branch/branches.h"

enum {
    TABLES = 6,
    SITE_BITS = 12,
    PATIENCE = 127,

    /* The state of an entry. */
    CONFIDENT = 0x0001,
    USEFUL = 0x0002,
    TAG = 0xfff0,
};

static const unsigned history_lengths[TABLES] = {4, 12, 28, 60, 120, 250};

struct entry {
    uint16_t state;
    uint16_t target; /* a hash: it only has to tell right from wrong */
};

/* What is kept for a branch by its address alone. */
struct site {
    struct entry base; /* for when no table matches */
    uint16_t doubt;    /* 0 once the base has been right PATIENCE times running */
    bool is_used;
};

struct ittage {
    struct site sites[1 << SITE_BITS];
    struct entry tables[][TABLES];
};

JG_INLINE uint16_t hash_target(uint64_t target)
{
    return jg_hash_address(target) >> 16;
}

JG_INLINE uint32_t hash_for(const struct jg_branches *branches, uint32_t key, unsigned table)
{
    return key + jg_history_hash(&branches->history, history_lengths[table]);
}

JG_INLINE struct entry *entry_for(const struct jg_branches *branches, uint32_t hash, unsigned table)
{
    struct ittage *ittage = branches->target.state;
    return &ittage->tables[hash >> branches->target.index_shift][table];
}

/* The entry that matches with the longest history, or else the base. */
JG_INLINE struct entry *find_provider(const struct jg_branches *branches, struct site *site,
                                      uint32_t key)
{
    struct entry *provider = &site->base;
#pragma GCC unroll 8
    for (unsigned table = 0; table < TABLES; table++) {
        uint32_t hash = hash_for(branches, key, table);
        struct entry *entry = entry_for(branches, hash, table);
        provider = jg_select_pointer((entry->state ^ hash) & TAG, provider, entry);
    }
    return provider;
}

/* Takes the first entry with a longer history that is not useful. Those passed over age. A new one
 * starts as useful, or two histories with one index would replace each other for ever. */
JG_INLINE void allocate(struct jg_branches *branches, const struct entry *provider, uint32_t key,
                        uint16_t target)
{
    struct ittage *ittage = branches->target.state;
    ptrdiff_t offset = (const char *)provider - (const char *)ittage->tables;
    unsigned first = offset < 0 ? 0 : offset / sizeof *provider % TABLES + 1;
#pragma GCC unroll 8
    for (unsigned table = 0; table < TABLES; table++) {
        if (table < first)
            continue;
        uint32_t hash = hash_for(branches, key, table);
        struct entry *entry = entry_for(branches, hash, table);
        if (!(entry->state & USEFUL)) {
            *entry = (struct entry){(hash & TAG) | USEFUL, target};
            return;
        }
        entry->state &= ~USEFUL;
    }
}

JG_NOINLINE jg_event_set run_missed(struct jg_branches *branches, uint64_t address,
                                    struct entry *provider, uint64_t destination)
{
    uint16_t target = hash_target(destination);
    allocate(branches, provider, jg_hash_address(address), target);
    /* An entry that was right last time keeps its target through one miss. */
    if (provider->state & CONFIDENT)
        provider->state &= ~CONFIDENT;
    else
        *provider = (struct entry){provider->state & TAG, target};
    return jg_resolve_indirect(branches, address, destination, true);
}

JG_NOINLINE jg_event_set run_tables(struct jg_branches *branches, uint64_t address,
                                    struct site *site, uint64_t destination)
{
    uint16_t target = hash_target(destination);
    site->doubt = jg_select(site->base.target == target, site->doubt - 1, PATIENCE);
    struct entry *provider = find_provider(branches, site, jg_hash_address(address));
    if (JG_UNLIKELY(provider->target != target))
        return run_missed(branches, address, provider, destination);
    provider->state |= CONFIDENT | USEFUL;
    return jg_resolve_indirect(branches, address, destination, false);
}

static jg_event_set run(struct jg_branches *branches, uint64_t address, uint64_t next JG_UNUSED,
                        uint64_t destination, bool taken JG_UNUSED)
{
    struct ittage *ittage = branches->target.state;
    struct site *site = &ittage->sites[jg_hash_address(address) >> (32 - SITE_BITS)];
    if (site->doubt)
        return run_tables(branches, address, site, destination);
    bool missed = site->base.target != hash_target(destination);
    if (JG_UNLIKELY(missed))
        *site = (struct site){{0, hash_target(destination)}, site->is_used ? PATIENCE : 0, true};
    return jg_resolve_indirect(branches, address, destination, missed);
}

const struct jg_predictor jg_ittage = {sizeof(struct ittage), TABLES * sizeof(struct entry), 1024,
                                       run};
