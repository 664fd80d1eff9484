/* Callgrind's hierarchy: two independent LRU levels and nothing else. With no flags or owners to
 * keep, a set of the first level is only a list of lines, the newest first. */
#include "base/text.h"
#include "model/core.h"

bool jg_memory_is_plain(const struct jg_memory *memory)
{
    const struct jg_cache *code = &memory->code.cache, *data = &memory->data.cache;
    return jg_cache_is_quick(code) && jg_cache_is_quick(data) && !memory->middle.sets &&
           memory->inclusion == JG_INDEPENDENT && !memory->dirty_flag &&
           !memory->prefetcher_count && !memory->code.owners && !memory->code.causes &&
           !memory->code.tlb.pages &&
           memory->last.line_shift >= JG_MAX(code->line_shift, data->line_shift);
}

/* Returns whether the line was there. It is the newest afterwards. */
static bool use_line(const struct jg_side *side, uint64_t line)
{
    size_t set = line >> side->cache.line_shift & side->cache.set_mask;
    uint64_t *list = &side->slots[set << side->slot_spread];
    uint64_t newer = line;
    for (uint32_t way = 0, ways = side->cache.ways; way < ways; way++) {
        uint64_t found = list[way];
        list[way] = newer;
        if (found == line)
            return true;
        newer = found;
    }
    return false;
}

JG_INLINE bool use_last_level(struct jg_machine *machine, uint64_t address)
{
    struct jg_cache *last = &jg_core_of(machine)->memory.last;
    return jg_cache_use(last, address & last->line_mask);
}

/* As in callgrind, an access across two lines goes on whole even if only one of them missed. */
JG_INLINE jg_event_set access(struct jg_machine *machine, enum jg_access_kind kind,
                              uint64_t address, uint32_t size)
{
    const struct jg_side *side = jg_side_of(&jg_core_of(machine)->memory, kind);
    uint64_t first = address & side->cache.line_mask;
    uint64_t second = (address + size - 1) & side->cache.line_mask;
    bool hits = use_line(side, first);
    if (second != first)
        hits &= use_line(side, second);
    if (hits)
        return 0;
    hits = use_last_level(machine, first);
    if (second != first)
        hits &= use_last_level(machine, second);
    return JG_BIT(JG_I1MR + kind) | (hits ? 0 : JG_BIT(JG_ILMR + kind));
}

#define ACCESS_FUNCTION(name, kind)                                                                \
    static jg_event_set name(struct jg_machine *machine, uint64_t address, uint32_t size,          \
                             uint64_t origin JG_UNUSED)                                            \
    {                                                                                              \
        return access(machine, kind, address, size);                                               \
    }

ACCESS_FUNCTION(fetch, JG_ACCESS_FETCH)
ACCESS_FUNCTION(read, JG_ACCESS_READ)
ACCESS_FUNCTION(write, JG_ACCESS_WRITE)

static bool misses_last_level(struct jg_machine *machine, uint64_t line)
{
    return !use_last_level(machine, line);
}

void jg_publish_plain_levels(const struct jg_memory *memory, struct jg_machine *machine)
{
    machine->access[JG_ACCESS_FETCH] = fetch;
    machine->access[JG_ACCESS_READ] = read;
    machine->access[JG_ACCESS_WRITE] = write;
    machine->misses_last_level = misses_last_level;
    machine->filters[JG_ACCESS_FETCH].list_length = (uint8_t)memory->code.cache.ways;
    machine->filters[JG_ACCESS_READ].list_length = (uint8_t)memory->data.cache.ways;
    machine->filters[JG_ACCESS_WRITE].list_length = (uint8_t)memory->data.cache.ways;
}
