/* A set-associative cache of any geometry. Lines stay in their ways, so a caller can keep a pointer
 * to an entry. LRU sets of up to 16 ways are searched and aged inline, without a branch for each
 * way; the rest go through a jg_policy. */
#ifndef JG_MODEL_CACHE_H
#define JG_MODEL_CACHE_H

#include "model/lanes.h"
#include "model/registry.h"

/* An entry is 0, or the address of a line with these flags. */
enum {
    JG_LINE_VALID = 1,
    JG_LINE_DIRTY = 2,
    JG_LINE_PREFETCHED = 4, /* and not used since */
    JG_LINE_FLAGS = 7,
};

struct jg_geometry {
    uint64_t size, ways, line_size;
};

struct jg_set_summary {
    jg_bytes prints;
    jg_bytes ages; /* 0 is the newest; empty ways are the oldest */
};

struct jg_cache {
    uint64_t *entries;
    struct jg_set_summary *summaries; /* NULL where `policy` does the work */
    uint64_t line_mask;               /* clears the offset in a line */
    uint32_t ways, way_mask;
    uint32_t set_count;
    uint32_t line_shift;
    jg_bytes oldest_age;
    const struct jg_policy *policy;
    uint32_t *ranks;
};

/* One set, with what a search needs already worked out. */
struct jg_set {
    struct jg_cache *cache;
    size_t index;
    uint64_t *entries;
    struct jg_set_summary *summary;
};

/* The geometry must be possible, with lines of at least 16 bytes. Call jg_cache_empty next. */
void jg_cache_init(struct jg_cache *cache, struct jg_geometry geometry,
                   const struct jg_policy *policy);

/* These two also accept a zeroed cache. */
void jg_cache_free(struct jg_cache *cache);
void jg_cache_empty(struct jg_cache *cache);

/* For the functions below. */
uint64_t *jg_cache_find_ranked(const struct jg_cache *cache, size_t set, uint64_t line);
void jg_cache_touch_ranked(struct jg_cache *cache, size_t set, const uint64_t *entry);
uint64_t *jg_cache_claim_ranked(struct jg_cache *cache, size_t set);

JG_INLINE uint64_t jg_line_of(uint64_t entry)
{
    return entry & ~(uint64_t)JG_LINE_FLAGS;
}

JG_INLINE bool jg_entry_holds(uint64_t entry, uint64_t line)
{
    return (entry | JG_LINE_DIRTY | JG_LINE_PREFETCHED) == line + JG_LINE_FLAGS;
}

JG_INLINE bool jg_cache_has_mask(const struct jg_cache *cache)
{
    return !(cache->set_count & (cache->set_count - 1));
}

/* True if callers may pass `is_quick`, a constant that compiles the other cases away. */
JG_INLINE bool jg_cache_is_quick(const struct jg_cache *cache)
{
    return cache->summaries && jg_cache_has_mask(cache);
}

JG_INLINE struct jg_set jg_set_of(struct jg_cache *cache, uint64_t line, bool is_quick)
{
    uint64_t number = line >> cache->line_shift;
    size_t index = is_quick || JG_LIKELY(jg_cache_has_mask(cache)) ? number & (cache->set_count - 1)
                                                                   : number % cache->set_count;
    struct jg_set set = {cache, index, cache->entries + index * cache->ways, NULL};
    if (is_quick || JG_LIKELY(cache->summaries)) {
        set.summary = cache->summaries + index;
        if (!set.summary)
            __builtin_unreachable();
    }
    return set;
}

/* Returns the entry of a line, or NULL. Changes nothing. */
JG_INLINE uint64_t *jg_set_find(struct jg_set set, uint64_t line)
{
    if (!set.summary)
        return jg_cache_find_ranked(set.cache, set.index, line);
    unsigned ways = jg_signs(set.summary->prints == jg_print_of(line)) & set.cache->way_mask;
    for (; ways; ways &= ways - 1) {
        uint64_t *entry = &set.entries[(unsigned)__builtin_ctz(ways)];
        if (JG_LIKELY(jg_entry_holds(*entry, line)))
            return entry;
    }
    return NULL;
}

JG_INLINE jg_bytes jg_set_age_of(struct jg_set set, const uint64_t *entry)
{
    return jg_bytes_of(((const uint8_t *)&set.summary->ages)[entry - set.entries]);
}

/* Tells the policy of a hit. */
JG_INLINE void jg_set_touch(struct jg_set set, const uint64_t *entry)
{
    if (!set.summary) {
        jg_cache_touch_ranked(set.cache, set.index, entry);
        return;
    }
    jg_bytes ages = set.summary->ages, age = jg_set_age_of(set, entry);
    set.summary->ages = (ages - (ages < age)) & ~(ages == age);
}

/* Picks the entry for a line that is absent. It still holds the victim: the caller overwrites it.
 */
JG_INLINE uint64_t *jg_set_claim(struct jg_set set, uint64_t line)
{
    if (!set.summary)
        return jg_cache_claim_ranked(set.cache, set.index);
    jg_bytes ages = set.summary->ages, oldest = ages == set.cache->oldest_age;
    set.summary->ages = (ages - (ages < set.cache->oldest_age)) & ~oldest;
    set.summary->prints = (set.summary->prints & ~oldest) | (jg_print_of(line) & oldest);
    return &set.entries[(unsigned)__builtin_ctz(jg_signs(oldest))];
}

/* Empties an entry and returns what it held. */
JG_INLINE uint64_t jg_set_remove(struct jg_set set, uint64_t *entry)
{
    uint64_t removed = *entry;
    *entry = 0;
    if (set.summary) {
        jg_bytes ages = set.summary->ages, age = jg_set_age_of(set, entry);
        jg_bytes oldest = set.cache->oldest_age, freed = ages == age;
        ages += (ages > age) & ~(ages > oldest);
        set.summary->ages = (ages & ~freed) | (oldest & freed);
    }
    return removed;
}

/* For a cache without flags: returns whether the line was there. It is afterwards. */
JG_INLINE bool jg_cache_use(struct jg_cache *cache, uint64_t line)
{
    struct jg_set set = jg_set_of(cache, line, false);
    uint64_t *entry = jg_set_find(set, line);
    if (entry)
        jg_set_touch(set, entry);
    else
        *jg_set_claim(set, line) = line | JG_LINE_VALID;
    return entry;
}

#endif
