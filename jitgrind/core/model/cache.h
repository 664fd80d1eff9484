/* A set-associative cache with LRU replacement. */
#ifndef JG_MODEL_CACHE_H
#define JG_MODEL_CACHE_H

#include <stdbool.h>
#include <stddef.h>

#include "model/lanes.h"

struct jg_geometry {
    uint64_t size, ways, line_size;
};

/* Lines stay in their ways. A byte of each line's hash finds it without a branch for each way. */
struct jg_set_summary {
    jg_bytes prints;
    jg_bytes ages; /* 0 is the newest */
};

struct jg_cache {
    struct jg_geometry geometry;
    uint64_t set_count;
    unsigned line_shift, way_mask;
    uint64_t *lines;                  /* address + 1, or 0; newest first without summaries */
    struct jg_set_summary *summaries; /* NULL above JG_LANES ways */
};

void jg_cache_init(struct jg_cache *cache, struct jg_geometry geometry);
void jg_cache_free(struct jg_cache *cache);
void jg_cache_empty(struct jg_cache *cache);
bool jg_cache_use_wide(struct jg_cache *cache, size_t set, uint64_t line);

JG_INLINE size_t jg_cache_set(const struct jg_cache *cache, uint64_t line)
{
    uint64_t number = line >> cache->line_shift, mask = cache->set_count - 1;
    return JG_UNLIKELY(cache->set_count & mask) ? number % cache->set_count : number & mask;
}

JG_INLINE jg_bytes jg_print_of(uint64_t line)
{
    return jg_bytes_of((line * 0x9e3779b97f4a7c15ULL) >> 56);
}

JG_INLINE bool jg_cache_hit(struct jg_cache *cache, size_t set, uint64_t line)
{
    struct jg_set_summary *summary = &cache->summaries[set];
    const uint64_t *lines = &cache->lines[set * cache->geometry.ways];
    unsigned candidates = jg_signs(summary->prints == jg_print_of(line)) & cache->way_mask;
    for (; candidates; candidates &= candidates - 1) {
        unsigned way = __builtin_ctz(candidates);
        if (JG_LIKELY(lines[way] == line + 1)) {
            jg_bytes ages = summary->ages, age = jg_bytes_of(((uint8_t *)&summary->ages)[way]);
            summary->ages = (ages - (ages < age)) & ~(ages == age);
            return true;
        }
    }
    return false;
}

JG_INLINE void jg_cache_fill(struct jg_cache *cache, size_t set, uint64_t line)
{
    struct jg_set_summary *summary = &cache->summaries[set];
    jg_bytes ages = summary->ages, age = jg_bytes_of(cache->geometry.ways - 1);
    jg_bytes oldest = ages == age;
    summary->ages = (ages - (ages < age)) & ~oldest;
    summary->prints = (summary->prints & ~oldest) | (jg_print_of(line) & oldest);
    cache->lines[set * cache->geometry.ways + __builtin_ctz(jg_signs(oldest))] = line + 1;
}

/* Returns whether the line was there. It is afterwards. */
JG_INLINE bool jg_cache_use(struct jg_cache *cache, size_t set, uint64_t line)
{
    if (JG_UNLIKELY(!cache->summaries))
        return jg_cache_use_wide(cache, set, line);
    if (jg_cache_hit(cache, set, line))
        return true;
    jg_cache_fill(cache, set, line);
    return false;
}

#endif
