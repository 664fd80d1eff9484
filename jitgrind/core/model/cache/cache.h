/* One set-associative cache of any size and policy, from which the general hierarchy builds its
 * levels. The line's address chooses a set, and the line may be in any of the set's ways. It stays
 * in that way, so a caller can keep a pointer to its entry.
 *
 * A set is kept in one of two forms. With LRU and up to 16 ways it has an age and a fingerprint
 * for each way, and is searched and reordered with a few vector instructions. Any other set is
 * "ranked": it is searched way by way, and a jg_policy keeps its order. */
#ifndef JG_MODEL_CACHE_CACHE_H
#define JG_MODEL_CACHE_CACHE_H

#include "model/common/lanes.h"
#include "model/config/settings.h"

/* An entry is 0, or the address of a line with these flags. */
enum {
    JG_LINE_DIRTY = 1,
    JG_LINE_PREFETCHED = 2, /* and not used since */
    JG_LINE_VALID = 4,
    JG_LINE_FLAGS = 7,
};

#define JG_HOST_LINE_SIZE 64

/* All of a set is in one piece, because simulating a large cache mostly waits for the host's
 * memory. A set of zeros is empty, so one that is never used takes no room. */
struct jg_set_storage {
    jg_bytes fingerprints;
    jg_bytes ages; /* 0 is the newest; empty ways are the oldest */
    uint64_t entries[];
};

struct jg_cache {
    char *sets;         /* NULL in a zeroed cache, which stands for none */
    uint64_t line_mask; /* clears the offset in a line */
    size_t set_size, set_mask;
    uint32_t line_shift;
    uint32_t way_mask; /* 0 if the sets are ranked */
    jg_bytes oldest_age;
    uint32_t set_count, ways;
    const struct jg_policy *policy;
    uint32_t *ranks;
    void *allocation;
};

/* One set, with what a search needs already worked out. */
struct jg_set {
    struct jg_cache *cache;
    size_t index;
    struct jg_set_storage *storage;
    bool is_ranked;
};

/* The geometry must be possible, with lines of at least 16 bytes. */
void jg_cache_init(struct jg_cache *cache, struct jg_geometry geometry,
                   const struct jg_policy *policy);

/* These two also accept a zeroed cache. */
void jg_cache_free(struct jg_cache *cache);
void jg_cache_empty(struct jg_cache *cache);

/* For the functions below. */
uint64_t *jg_cache_find_ranked(const struct jg_cache *cache, size_t set, uint64_t line);
void jg_cache_touch_ranked(struct jg_cache *cache, size_t set, const uint64_t *entry);
uint64_t *jg_cache_claim_ranked(struct jg_cache *cache, size_t set);

JG_INLINE void *jg_align_to_host_line(void *memory)
{
    return (char *)memory + -(uintptr_t)memory % JG_HOST_LINE_SIZE;
}

JG_INLINE struct jg_set_storage *jg_storage_of(const struct jg_cache *cache, size_t set)
{
    return (struct jg_set_storage *)(cache->sets + set * cache->set_size);
}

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
    return !(cache->set_count & cache->set_mask);
}

/* Whether the sets are not ranked and their number is a power of two. Callers may then pass true
 * for `is_quick`, and the compiler leaves out the other cases. */
JG_INLINE bool jg_cache_is_quick(const struct jg_cache *cache)
{
    return cache->way_mask && jg_cache_has_mask(cache);
}

JG_INLINE struct jg_set jg_set_of(struct jg_cache *cache, uint64_t line, bool is_quick)
{
    uint64_t number = line >> cache->line_shift;
    size_t index = is_quick || JG_LIKELY(jg_cache_has_mask(cache)) ? number & cache->set_mask
                                                                   : number % cache->set_count;
    return (struct jg_set){cache, index, jg_storage_of(cache, index),
                           !is_quick && JG_UNLIKELY(!cache->way_mask)};
}

/* Starts loading a whole set into the host's cache, so that the waits for its parts overlap. */
JG_INLINE void jg_set_preload(struct jg_set set)
{
    __builtin_prefetch(set.storage);
    __builtin_prefetch((char *)set.storage + JG_HOST_LINE_SIZE);
    __builtin_prefetch((char *)set.storage + set.cache->set_size - 1);
}

/* Returns the entry of a line, or NULL. Changes nothing. */
JG_INLINE uint64_t *jg_set_find(struct jg_set set, uint64_t line)
{
    if (set.is_ranked)
        return jg_cache_find_ranked(set.cache, set.index, line);
    unsigned ways =
        jg_signs(set.storage->fingerprints == jg_fingerprint_of(line)) & set.cache->way_mask;
    for (; ways; ways &= ways - 1) {
        uint64_t *entry = &set.storage->entries[(unsigned)__builtin_ctz(ways)];
        if (JG_LIKELY(jg_entry_holds(*entry, line)))
            return entry;
    }
    return NULL;
}

JG_INLINE jg_bytes jg_set_age_of(struct jg_set set, const uint64_t *entry)
{
    return jg_bytes_of(((const uint8_t *)&set.storage->ages)[entry - set.storage->entries]);
}

/* Tells the policy of a hit. */
JG_INLINE void jg_set_touch(struct jg_set set, const uint64_t *entry)
{
    if (set.is_ranked) {
        jg_cache_touch_ranked(set.cache, set.index, entry);
        return;
    }
    jg_bytes ages = set.storage->ages, age = jg_set_age_of(set, entry);
    set.storage->ages = (ages - (ages < age)) & ~(ages == age);
}

/* Picks the entry for a line that is absent. It still holds the victim: the caller overwrites it.
 */
JG_INLINE uint64_t *jg_set_claim(struct jg_set set, uint64_t line)
{
    if (set.is_ranked)
        return jg_cache_claim_ranked(set.cache, set.index);
    jg_bytes ages = set.storage->ages, oldest = ages == set.cache->oldest_age;
    if (JG_UNLIKELY(!jg_signs(oldest))) {
        /* The set's first use. Lanes beyond the last way are older than any, and never change. */
        ages = (jg_bytes){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
        oldest = ages == set.cache->oldest_age;
    }
    set.storage->ages = (ages - (ages < set.cache->oldest_age)) & ~oldest;
    set.storage->fingerprints =
        (set.storage->fingerprints & ~oldest) | (jg_fingerprint_of(line) & oldest);
    return &set.storage->entries[(unsigned)__builtin_ctz(jg_signs(oldest))];
}

/* Empties an entry and returns what it held. */
JG_INLINE uint64_t jg_set_remove(struct jg_set set, uint64_t *entry)
{
    uint64_t removed = *entry;
    *entry = 0;
    if (!set.is_ranked) {
        jg_bytes ages = set.storage->ages, age = jg_set_age_of(set, entry);
        jg_bytes oldest = set.cache->oldest_age, freed = ages == age;
        ages += (ages > age) & ~(ages > oldest);
        set.storage->ages = (ages & ~freed) | (oldest & freed);
    }
    return removed;
}

#endif
