/* The classic hierarchy, which is callgrind's: two independent LRU levels and nothing else. With no
 * flags or owners to keep for a line, the first level can be faster than the general hierarchy's.
 */
#include "base/host.h"
#include "base/text.h"
#include "model/classic/last_level.h"
#include "model/classic/stamped_cache.h"

struct levels {
    uint64_t clock;
    struct jg_stamped_cache code, data;
    struct jg_last_level last;
};

enum {
    /* Limits of the first level. Each miss looks at every way, and a line takes some 300 bytes. */
    MOST_WAYS = 32,
    MOST_LINES = 1 << 14,
};

static uint64_t set_count_of(struct jg_geometry cache)
{
    return cache.size / cache.ways / cache.line_size;
}

/* A filter with stamps needs three neighbouring lines to be in different sets. */
static bool supports_first_level(struct jg_geometry cache, struct jg_geometry last)
{
    uint64_t sets = set_count_of(cache);
    return sets > 2 && !(sets & (sets - 1)) && sets * cache.ways <= MOST_LINES &&
           cache.ways <= MOST_WAYS && cache.line_size <= last.line_size;
}

static const char *ruled_out_by(const struct jg_machine_settings *settings)
{
    struct jg_geometry last = jg_geometry_of(settings, JG_PART_LL);
    jg_part_set supported = JG_PARTS_THAT_CACHES_IGNORE | JG_TLB_SHAPES |
                            JG_BIT(JG_PART_CACHE_SIM) | JG_BIT(JG_PART_LL);
    if (supports_first_level(jg_geometry_of(settings, JG_PART_I1), last))
        supported |= JG_BIT(JG_PART_I1);
    if (supports_first_level(jg_geometry_of(settings, JG_PART_D1), last))
        supported |= JG_BIT(JG_PART_D1);
    return jg_unsupported_option(settings, supported);
}

JG_INLINE jg_event_set misses_of(enum jg_access_kind kind, bool hits_last)
{
    return JG_BIT(JG_I1MR + kind) | (hits_last ? 0 : JG_BIT(JG_ILMR + kind));
}

/* As in callgrind, an access across two lines goes on whole even if only one of them missed. */
JG_NOINLINE jg_event_set access_two_lines(struct levels *levels, enum jg_access_kind kind,
                                          uint64_t first, uint64_t last)
{
    struct jg_stamped_cache *cache = kind == JG_ACCESS_FETCH ? &levels->code : &levels->data;
    bool hits = jg_stamped_cache_use(cache, first);
    if (jg_stamped_cache_use(cache, last) && hits)
        return 0;
    hits = jg_last_level_use(&levels->last, first);
    return misses_of(kind, jg_last_level_use(&levels->last, last) && hits);
}

#define ACCESS_FUNCTION(name, kind, side)                                                          \
    static jg_event_set name(struct jg_caches *caches, uint64_t address, uint32_t size,            \
                             uint64_t origin JG_UNUSED)                                            \
    {                                                                                              \
        struct levels *levels = (struct levels *)caches;                                           \
        uint64_t last = address + size - 1;                                                        \
        if (JG_UNLIKELY((address ^ last) >> levels->side.filter.shift))                            \
            return access_two_lines(levels, kind, address, last);                                  \
        jg_outer_cache_preload(&levels->last.cache, address);                                      \
        if (jg_stamped_cache_use(&levels->side, address))                                          \
            return 0;                                                                              \
        return misses_of(kind, jg_last_level_use(&levels->last, address));                         \
    }

ACCESS_FUNCTION(fetch, JG_ACCESS_FETCH, code)
ACCESS_FUNCTION(read, JG_ACCESS_READ, data)
ACCESS_FUNCTION(write, JG_ACCESS_WRITE, data)

static bool holds_data(void *data_cache, uint64_t line)
{
    return jg_stamped_cache_holds(data_cache, line);
}

static void init_first_level(struct jg_stamped_cache *cache, struct jg_geometry shape,
                             uint64_t *clock)
{
    jg_stamped_cache_init(cache, set_count_of(shape), shape.ways, shape.line_size, clock);
}

static void *create(const struct jg_machine_settings *settings, struct jg_machine *machine)
{
    struct levels *levels = jg_allocate(sizeof *levels);
    init_first_level(&levels->code, jg_geometry_of(settings, JG_PART_I1), &levels->clock);
    init_first_level(&levels->data, jg_geometry_of(settings, JG_PART_D1), &levels->clock);
    jg_outer_cache_init(&levels->last.cache, jg_geometry_of(settings, JG_PART_LL), &jg_lru);
    machine->events |= JG_TWO_LEVEL_EVENTS;
    machine->fetch_line_size = 1U << levels->code.filter.shift;
    machine->smallest_line_size = 1U
                                  << JG_MIN(levels->code.filter.shift, levels->data.filter.shift);
    machine->data_line_size = 1U << levels->data.filter.shift;
    machine->holds_data = holds_data;
    machine->data_cache = &levels->data;
    machine->access[JG_ACCESS_FETCH] = fetch;
    machine->access[JG_ACCESS_READ] = read;
    machine->access[JG_ACCESS_WRITE] = write;
    machine->filters[JG_ACCESS_FETCH] = levels->code.filter;
    machine->filters[JG_ACCESS_READ] = machine->filters[JG_ACCESS_WRITE] = levels->data.filter;
    return levels;
}

static void destroy(void *state)
{
    struct levels *levels = state;
    jg_stamped_cache_free(&levels->code);
    jg_stamped_cache_free(&levels->data);
    jg_outer_cache_free(&levels->last.cache);
    jg_release(levels);
}

static void empty(void *state)
{
    struct levels *levels = state;
    jg_stamped_cache_empty(&levels->code);
    jg_stamped_cache_empty(&levels->data);
    jg_last_level_empty(&levels->last);
}

const struct jg_hierarchy jg_classic_hierarchy = {ruled_out_by, create, empty, destroy};
