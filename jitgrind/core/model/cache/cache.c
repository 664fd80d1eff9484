#include "model/cache/cache.h"

#include "base/host.h"
#include "base/text.h"

void jg_cache_init(struct jg_cache *cache, struct jg_geometry geometry,
                   const struct jg_policy *policy)
{
    size_t lines = geometry.size / geometry.line_size, set_count = lines / geometry.ways;
    *cache = (struct jg_cache){
        .line_mask = -geometry.line_size,
        .set_size = sizeof(struct jg_set_storage) + geometry.ways * sizeof(uint64_t),
        .set_mask = set_count - 1,
        .line_shift = __builtin_ctzll(geometry.line_size),
        .set_count = set_count,
        .ways = geometry.ways,
        .policy = policy,
    };
    cache->allocation = jg_allocate(set_count * cache->set_size + (size_t)2 * JG_HOST_LINE_SIZE);
    cache->sets = jg_align_to_host_line(cache->allocation);
    if (policy == &jg_lru && geometry.ways <= JG_LANES) {
        cache->way_mask = (1U << geometry.ways) - 1;
        cache->oldest_age = jg_bytes_of(geometry.ways - 1);
    } else {
        cache->ranks = jg_allocate(lines * sizeof *cache->ranks);
    }
}

void jg_cache_free(struct jg_cache *cache)
{
    jg_release(cache->allocation);
    jg_release(cache->ranks);
}

void jg_cache_empty(struct jg_cache *cache)
{
    if (cache->sets)
        jg_clear(cache->sets, cache->set_count * cache->set_size);
    if (cache->ranks)
        jg_fill(cache->ranks, 0, (size_t)cache->set_count * cache->ways * sizeof *cache->ranks);
}

uint64_t *jg_cache_find_ranked(const struct jg_cache *cache, size_t set, uint64_t line)
{
    uint64_t *entries = jg_storage_of(cache, set)->entries;
    for (uint32_t way = 0; way < cache->ways; way++) {
        if (jg_entry_holds(entries[way], line))
            return &entries[way];
    }
    return NULL;
}

void jg_cache_touch_ranked(struct jg_cache *cache, size_t set, const uint64_t *entry)
{
    uint32_t way = entry - jg_storage_of(cache, set)->entries;
    cache->policy->hit(&cache->ranks[set * cache->ways], cache->ways, way);
}

uint64_t *jg_cache_claim_ranked(struct jg_cache *cache, size_t set)
{
    uint64_t *entries = jg_storage_of(cache, set)->entries;
    uint32_t *ranks = &cache->ranks[set * cache->ways];
    uint32_t way = 0;
    while (way < cache->ways && entries[way])
        way++;
    if (way == cache->ways)
        way = cache->policy->choose_victim(ranks, cache->ways);
    cache->policy->fill(ranks, cache->ways, way);
    return &entries[way];
}
