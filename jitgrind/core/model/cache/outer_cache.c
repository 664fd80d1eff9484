#include "model/cache/outer_cache.h"

#include "base/host.h"

enum {
    FEWEST_WAYS = 4, /* with fewer, a list would be the larger form */
    TAG_COUNT = UINT32_MAX / JG_WORD_TAG_UNIT,
};

static size_t size_of_lists(const struct jg_outer_cache *cache)
{
    return cache->general.set_count * sizeof *cache->lists;
}

void jg_outer_cache_init(struct jg_outer_cache *cache, struct jg_geometry geometry,
                         const struct jg_policy *policy)
{
    *cache = (struct jg_outer_cache){0};
    jg_cache_init(&cache->general, geometry, policy);
    cache->tag_shift = cache->general.line_shift + __builtin_ctz(cache->general.set_count);
    if (!jg_cache_is_quick(&cache->general) || geometry.ways < FEWEST_WAYS || cache->tag_shift > 32)
        return;
    cache->allocation = jg_allocate(size_of_lists(cache) + JG_HOST_LINE_SIZE);
    cache->lists = jg_align_to_host_line(cache->allocation);
}

void jg_outer_cache_free(struct jg_outer_cache *cache)
{
    jg_cache_free(&cache->general);
    jg_release(cache->allocation);
}

void jg_outer_cache_empty(struct jg_outer_cache *cache)
{
    jg_cache_empty(&cache->general);
    if (!cache->lists)
        return;
    jg_clear(cache->lists, size_of_lists(cache));
    cache->limit = (uint64_t)TAG_COUNT << cache->tag_shift;
}

static struct jg_set general_set(struct jg_outer_cache *cache, uint64_t line)
{
    struct jg_set set = jg_set_of(&cache->general, line, false);
    jg_set_preload(set);
    return set;
}

/* A line beyond the limit is in no list, so until one is inserted these three rightly find none. */

bool jg_general_mark(struct jg_outer_cache *cache, uint64_t line, unsigned flags)
{
    uint64_t *entry = jg_set_find(general_set(cache, line), line);
    if (entry)
        *entry |= flags;
    return entry;
}

unsigned jg_general_touch(struct jg_outer_cache *cache, uint64_t line)
{
    struct jg_set set = general_set(cache, line);
    uint64_t *entry = jg_set_find(set, line);
    if (!entry)
        return 0;
    unsigned flags = *entry & JG_LINE_FLAGS;
    *entry &= ~(uint64_t)JG_LINE_PREFETCHED;
    jg_set_touch(set, entry);
    return flags;
}

unsigned jg_general_remove(struct jg_outer_cache *cache, uint64_t line)
{
    struct jg_set set = general_set(cache, line);
    uint64_t *entry = jg_set_find(set, line);
    return entry ? jg_set_remove(set, entry) & JG_LINE_FLAGS : 0;
}

JG_INLINE uint64_t insert(struct jg_outer_cache *cache, uint64_t line, unsigned flags)
{
    uint64_t *entry = jg_set_claim(general_set(cache, line), line), victim = *entry;
    *entry = line | flags | JG_LINE_VALID;
    return victim;
}

/* Inserting each list's oldest line first keeps the order. */
JG_NOINLINE void give_up_lists(struct jg_outer_cache *cache)
{
    for (uint64_t set = 0; set < cache->general.set_count; set++) {
        for (uint32_t place = cache->general.ways; place--;) {
            uint64_t entry =
                jg_entry_of_word(cache, cache->lists[set][place], set << cache->general.line_shift);
            if (entry)
                insert(cache, jg_line_of(entry), entry & JG_LINE_FLAGS);
        }
    }
    jg_clear(cache->lists, size_of_lists(cache));
    cache->limit = 0;
}

uint64_t jg_general_insert(struct jg_outer_cache *cache, uint64_t line, unsigned flags)
{
    if (cache->limit)
        give_up_lists(cache);
    return insert(cache, line, flags);
}
