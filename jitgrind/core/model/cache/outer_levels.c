/* What happens behind the first level. The second level is L2, or LL where there is no L2. */
#include "model/cache/memory.h"

#define MIDDLE_MISS JG_BIT(JG_IMMR)
#define LAST_MISS JG_BIT(JG_ILMR)
#define WRITE_TO_MEMORY JG_BIT(JG_ILDMR)

JG_INLINE bool has_middle(const struct jg_memory *memory)
{
    return memory->middle.general.sets;
}

JG_INLINE struct jg_outer_cache *second_level(struct jg_memory *memory)
{
    return has_middle(memory) ? &memory->middle : &memory->last;
}

JG_INLINE uint64_t line_mask(const struct jg_memory *memory)
{
    return memory->last.general.line_mask;
}

JG_INLINE void preload_line(const struct jg_memory *memory, uint64_t address)
{
    jg_outer_cache_preload(&memory->last, address);
    if (memory->inclusion == JG_VICTIM)
        jg_outer_cache_preload(&memory->last, jg_outer_cache_next_victim(&memory->middle, address));
}

void jg_outer_preload(const struct jg_memory *memory, uint64_t address)
{
    preload_line(memory, address);
    if (memory->prefetcher_count)
        preload_line(memory, address - line_mask(memory));
}

/* A write-back neither allocates nor counts as a use, so it changes no hit or miss. */
JG_INLINE bool mark_dirty(struct jg_outer_cache *cache, uint64_t line)
{
    return jg_outer_cache_mark(cache, line, JG_LINE_DIRTY);
}

jg_event_set jg_outer_write_back(struct jg_memory *memory, uint64_t line)
{
    uint64_t mask = line_mask(memory), last = (line | ~memory->data.cache.line_mask) & mask;
    jg_event_set events = 0;
    for (uint64_t part = line & mask;; part -= mask) {
        if (!(has_middle(memory) && mark_dirty(&memory->middle, part)) &&
            !mark_dirty(&memory->last, part))
            events = WRITE_TO_MEMORY;
        if (part == last)
            return events;
    }
}

/* Removes all that a first level holds of a line of the last. Returns the flags that it had. */
static uint64_t remove_parts(const struct jg_memory *memory, struct jg_side *side, uint64_t line)
{
    uint64_t mask = side->cache.line_mask, last = (line | ~line_mask(memory)) & mask, flags = 0;
    for (uint64_t part = line & mask;; part -= mask) {
        struct jg_set set = jg_set_of(&side->cache, part, false);
        uint64_t *entry = jg_set_find(set, part);
        if (entry)
            flags |= jg_set_remove(set, entry) & JG_LINE_FLAGS;
        if ((side->slots[set.index] & ~(uint64_t)JG_SLOT_CLOSED) == part)
            side->slots[set.index] = side->write_slots[set.index] = JG_SLOT_EMPTY;
        if (part == last)
            return flags;
    }
}

static uint64_t remove_from_inner_levels(struct jg_memory *memory, uint64_t line)
{
    uint64_t flags = has_middle(memory) ? jg_outer_cache_remove(&memory->middle, line) : 0;
    flags |= remove_parts(memory, &memory->code, line);
    return flags | remove_parts(memory, &memory->data, line);
}

JG_INLINE jg_event_set fill_last(struct jg_memory *memory, uint64_t line, unsigned flags)
{
    uint64_t victim = jg_outer_cache_insert(&memory->last, line, flags);
    if (memory->inclusion == JG_INCLUSIVE && victim)
        victim |= remove_from_inner_levels(memory, jg_line_of(victim));
    return victim & JG_LINE_DIRTY ? WRITE_TO_MEMORY : 0;
}

JG_INLINE jg_event_set swap_with_victim_cache(struct jg_memory *memory, uint64_t line,
                                              unsigned flags)
{
    unsigned in_last = jg_outer_cache_remove(&memory->last, line);
    uint64_t victim =
        jg_outer_cache_insert(&memory->middle, line, flags | (in_last & JG_LINE_DIRTY));
    jg_event_set events = in_last ? MIDDLE_MISS : MIDDLE_MISS | LAST_MISS;
    return victim ? events | fill_last(memory, jg_line_of(victim), victim & JG_LINE_FLAGS) : events;
}

JG_INLINE jg_event_set copy_through_last(struct jg_memory *memory, uint64_t line, unsigned flags)
{
    jg_event_set events = MIDDLE_MISS;
    if (!jg_outer_cache_touch(&memory->last, line))
        events |= LAST_MISS | fill_last(memory, line, 0);
    uint64_t victim = jg_outer_cache_insert(&memory->middle, line, flags);
    if (victim & JG_LINE_DIRTY && !mark_dirty(&memory->last, jg_line_of(victim)))
        events |= WRITE_TO_MEMORY;
    return events;
}

/* Brings a line that the second level lacks into it, with `flags`. */
JG_NOINLINE jg_event_set bring(struct jg_memory *memory, uint64_t line, unsigned flags)
{
    if (!has_middle(memory))
        return LAST_MISS | fill_last(memory, line, flags);
    return memory->inclusion == JG_VICTIM ? swap_with_victim_cache(memory, line, flags)
                                          : copy_through_last(memory, line, flags);
}

JG_INLINE jg_event_set prefetch(struct jg_memory *memory, uint64_t address)
{
    uint64_t line = address & line_mask(memory);
    if (jg_outer_cache_mark(second_level(memory), line, 0))
        return 0;
    memory->prefetches++;
    jg_event_set events = bring(memory, line, JG_LINE_PREFETCHED);
    return (events & WRITE_TO_MEMORY) | (events & LAST_MISS ? JG_BIT(JG_MEMORY_PREFETCHES) : 0);
}

JG_INLINE jg_event_set demand(struct jg_memory *memory, uint64_t line, bool *is_new)
{
    unsigned flags = jg_outer_cache_touch(second_level(memory), line);
    memory->expects_miss = !flags || flags & JG_LINE_PREFETCHED;
    *is_new |= memory->expects_miss;
    if (!memory->expects_miss)
        return 0;
    jg_outer_preload(memory, line);
    return flags ? 0 : bring(memory, line, 0);
}

/* As in callgrind, an access across two lines comes here whole even if only one of them missed. */
jg_event_set jg_outer_access(struct jg_memory *memory, uint64_t address, uint32_t size,
                             uint64_t instruction)
{
    uint64_t mask = line_mask(memory), last = (address + size - 1) & mask;
    struct jg_prefetch_trigger trigger = {address, instruction, -mask, false};
    jg_event_set events = demand(memory, address & mask, &trigger.is_new);
    if (JG_UNLIKELY(last != (address & mask))) {
        events |= demand(memory, last, &trigger.is_new);
        trigger.address = last;
    }
    for (size_t i = 0; i < memory->prefetcher_count; i++) {
        const struct jg_active_prefetcher *prefetcher = &memory->prefetchers[i];
        uint64_t wanted = prefetcher->model->observe(prefetcher->state, &trigger);
        if (wanted)
            events |= prefetch(memory, wanted);
    }
    return events;
}
