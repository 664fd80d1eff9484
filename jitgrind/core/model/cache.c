#include "model/cache.h"

#include "base/host.h"
#include "base/text.h"

void jg_cache_init(struct jg_cache *cache, struct jg_geometry geometry)
{
    cache->geometry = geometry;
    cache->line_shift = __builtin_ctzll(geometry.line_size);
    cache->set_count = geometry.size / geometry.line_size / geometry.ways;
    cache->lines = jg_allocate(cache->set_count * geometry.ways * sizeof *cache->lines);
    if (geometry.ways <= JG_LANES) {
        cache->way_mask = (1U << geometry.ways) - 1;
        cache->summaries = jg_allocate(cache->set_count * sizeof *cache->summaries);
    }
}

void jg_cache_free(struct jg_cache *cache)
{
    jg_release(cache->lines);
    jg_release(cache->summaries);
}

void jg_cache_empty(struct jg_cache *cache)
{
    jg_fill(cache->lines, 0, cache->set_count * cache->geometry.ways * sizeof *cache->lines);
    for (size_t set = 0; cache->summaries && set < cache->set_count; set++) {
        cache->summaries[set] =
            (struct jg_set_summary){.ages = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};
    }
}

bool jg_cache_use_wide(struct jg_cache *cache, size_t set, uint64_t line)
{
    uint64_t *lines = &cache->lines[set * cache->geometry.ways], carried = line + 1;
    for (size_t way = 0; way < cache->geometry.ways; way++) {
        uint64_t found = lines[way];
        lines[way] = carried;
        if (found == line + 1)
            return true;
        carried = found;
    }
    return false;
}
