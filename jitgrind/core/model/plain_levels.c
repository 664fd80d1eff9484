#include "model/plain_levels.h"

#include "base/text.h"
#include "model/core.h"

enum {
    /* Each miss looks at every way. */
    MOST_WAYS = 32,
    /* A line of the first level takes some 300 bytes. */
    MOST_FIRST_LEVEL_LINES = 1 << 14,
};

static uint64_t set_count_of(struct jg_geometry cache)
{
    return cache.size / cache.ways / cache.line_size;
}

/* A filter with stamps needs three neighbouring lines to be in different sets. */
static bool is_plain_cache(const struct jg_machine_settings *settings, enum jg_part part)
{
    struct jg_geometry cache = jg_cache_geometry(settings, part);
    uint64_t sets = set_count_of(cache);
    bool suits_stamps =
        sets > 2 && !(sets & (sets - 1)) && sets * cache.ways <= MOST_FIRST_LEVEL_LINES;
    return jg_cache_policy(settings, part) == &jg_lru && cache.ways <= MOST_WAYS &&
           cache.line_size <= jg_cache_geometry(settings, JG_PART_LL).line_size &&
           (part == JG_PART_LL || suits_stamps);
}

bool jg_levels_are_plain(const struct jg_machine_settings *settings)
{
    static const enum jg_part extras[] = {JG_PART_L2,      JG_PART_WRITE_BACKS, JG_PART_PREFETCH,
                                          JG_PART_TLB_SIM, JG_PART_MISS_CAUSES, JG_PART_EVICTIONS};
    for (size_t i = 0; i < JG_COUNT_OF(extras); i++)
        if (jg_setting(settings, extras[i]))
            return false;
    return jg_setting(settings, JG_PART_INCLUSION) == JG_INDEPENDENT &&
           is_plain_cache(settings, JG_PART_I1) && is_plain_cache(settings, JG_PART_D1) &&
           is_plain_cache(settings, JG_PART_LL);
}

JG_INLINE jg_event_set misses_of(enum jg_access_kind kind, bool hits_last)
{
    return JG_BIT(JG_I1MR + kind) | (hits_last ? 0 : JG_BIT(JG_ILMR + kind));
}

/* As in callgrind, an access across two lines goes on whole even if only one of them missed. */
JG_NOINLINE jg_event_set access_two_lines(struct jg_plain_levels *levels, enum jg_access_kind kind,
                                          uint64_t first, uint64_t last)
{
    struct jg_stamped_cache *cache = kind == JG_ACCESS_FETCH ? &levels->code : &levels->data;
    bool hits = jg_stamped_cache_use(cache, first);
    if (jg_stamped_cache_use(cache, last) && hits)
        return 0;
    hits = jg_compact_cache_use(&levels->last, first);
    return misses_of(kind, jg_compact_cache_use(&levels->last, last) && hits);
}

#define ACCESS_FUNCTION(name, kind, side)                                                          \
    static jg_event_set name(struct jg_machine *machine, uint64_t address, uint32_t size,          \
                             uint64_t origin JG_UNUSED)                                            \
    {                                                                                              \
        struct jg_plain_levels *levels = &jg_core_of(machine)->plain_levels;                       \
        uint64_t last = address + size - 1;                                                        \
        if (JG_UNLIKELY((address ^ last) >> levels->side.filter.shift))                            \
            return access_two_lines(levels, kind, address, last);                                  \
        if (jg_stamped_cache_use(&levels->side, address))                                          \
            return 0;                                                                              \
        return misses_of(kind, jg_compact_cache_use(&levels->last, address));                      \
    }

ACCESS_FUNCTION(fetch, JG_ACCESS_FETCH, code)
ACCESS_FUNCTION(read, JG_ACCESS_READ, data)
ACCESS_FUNCTION(write, JG_ACCESS_WRITE, data)

static void init_first_level(struct jg_stamped_cache *cache, struct jg_geometry shape,
                             uint64_t *clock)
{
    jg_stamped_cache_init(cache, set_count_of(shape), shape.ways, shape.line_size, clock);
}

void jg_plain_levels_init(struct jg_plain_levels *levels,
                          const struct jg_machine_settings *settings, struct jg_machine *machine)
{
    struct jg_geometry last = jg_cache_geometry(settings, JG_PART_LL);
    init_first_level(&levels->code, jg_cache_geometry(settings, JG_PART_I1), &levels->clock);
    init_first_level(&levels->data, jg_cache_geometry(settings, JG_PART_D1), &levels->clock);
    jg_compact_cache_init(&levels->last, set_count_of(last), last.ways, last.line_size);
    machine->events |= JG_TWO_LEVEL_EVENTS;
    machine->fetch_line_size = 1U << levels->code.filter.shift;
    machine->smallest_line_size = 1U
                                  << JG_MIN(levels->code.filter.shift, levels->data.filter.shift);
    machine->access[JG_ACCESS_FETCH] = fetch;
    machine->access[JG_ACCESS_READ] = read;
    machine->access[JG_ACCESS_WRITE] = write;
    machine->filters[JG_ACCESS_FETCH] = levels->code.filter;
    machine->filters[JG_ACCESS_READ] = machine->filters[JG_ACCESS_WRITE] = levels->data.filter;
}

void jg_plain_levels_free(struct jg_plain_levels *levels)
{
    jg_stamped_cache_free(&levels->code);
    jg_stamped_cache_free(&levels->data);
    jg_compact_cache_free(&levels->last);
}

void jg_plain_levels_empty(struct jg_plain_levels *levels)
{
    jg_stamped_cache_empty(&levels->code);
    jg_stamped_cache_empty(&levels->data);
    jg_compact_cache_empty(&levels->last);
}
