#include "model/cache.h"

#include "base/host.h"
#include "base/text.h"

void jg_cache_init(struct jg_cache *cache, struct jg_geometry geometry,
                   const struct jg_policy *policy)
{
    size_t lines = geometry.size / geometry.line_size;
    *cache = (struct jg_cache){
        .line_mask = -geometry.line_size,
        .ways = geometry.ways,
        .set_count = lines / geometry.ways,
        .line_shift = __builtin_ctzll(geometry.line_size),
        .policy = policy,
    };
    cache->entries = jg_allocate(lines * sizeof *cache->entries);
    if (policy == &jg_lru && geometry.ways <= JG_LANES) {
        cache->way_mask = (1U << geometry.ways) - 1;
        cache->oldest_age = jg_bytes_of(geometry.ways - 1);
        cache->summaries = jg_allocate(cache->set_count * sizeof *cache->summaries);
    } else {
        cache->ranks = jg_allocate(lines * sizeof *cache->ranks);
    }
}

void jg_cache_free(struct jg_cache *cache)
{
    jg_release(cache->entries);
    jg_release(cache->summaries);
    jg_release(cache->ranks);
}

void jg_cache_empty(struct jg_cache *cache)
{
    /* Lanes beyond the last way are older than any way, and so never change. */
    const struct jg_set_summary empty = {
        .ages = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};
    size_t lines = (size_t)cache->set_count * cache->ways;
    jg_fill(cache->entries, 0, lines * sizeof *cache->entries);
    if (!cache->summaries)
        jg_fill(cache->ranks, 0, lines * sizeof *cache->ranks);
    for (size_t set = 0; cache->summaries && set < cache->set_count; set++)
        cache->summaries[set] = empty;
}

uint64_t *jg_cache_find_ranked(const struct jg_cache *cache, size_t set, uint64_t line)
{
    uint64_t *entries = &cache->entries[set * cache->ways];
    for (uint32_t way = 0; way < cache->ways; way++) {
        if (jg_entry_holds(entries[way], line))
            return &entries[way];
    }
    return NULL;
}

void jg_cache_touch_ranked(struct jg_cache *cache, size_t set, const uint64_t *entry)
{
    size_t first = set * cache->ways;
    cache->policy->hit(&cache->ranks[first], cache->ways, entry - &cache->entries[first]);
}

uint64_t *jg_cache_claim_ranked(struct jg_cache *cache, size_t set)
{
    uint64_t *entries = &cache->entries[set * cache->ways];
    uint32_t *ranks = &cache->ranks[set * cache->ways];
    uint32_t way = 0;
    while (way < cache->ways && entries[way])
        way++;
    if (way == cache->ways)
        way = cache->policy->choose_victim(ranks, cache->ways);
    cache->policy->fill(ranks, cache->ways, way);
    return &entries[way];
}
