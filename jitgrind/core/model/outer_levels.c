/* What happens behind the first level. The second level is L2, or LL where there is no L2. */
#include "model/memory.h"

#define MIDDLE_MISS JG_BIT(JG_IMMR)
#define LAST_MISS JG_BIT(JG_ILMR)
#define WRITE_TO_MEMORY JG_BIT(JG_ILDMR)

JG_INLINE struct jg_cache *second_level(struct jg_memory *memory)
{
    return memory->middle.entries ? &memory->middle : &memory->last;
}

/* A write-back neither allocates nor counts as a use, so it changes no hit or miss. */
JG_INLINE bool mark_dirty(struct jg_cache *cache, uint64_t line)
{
    uint64_t *entry = jg_set_find(jg_set_of(cache, line, false), line);
    if (entry)
        *entry |= JG_LINE_DIRTY;
    return entry;
}

jg_event_set jg_outer_write_back(struct jg_memory *memory, uint64_t line)
{
    uint64_t mask = memory->last.line_mask, last = (line | ~memory->data.cache.line_mask) & mask;
    jg_event_set events = 0;
    for (uint64_t part = line & mask;; part -= mask) {
        if (!(memory->middle.entries && mark_dirty(&memory->middle, part)) &&
            !mark_dirty(&memory->last, part))
            events = WRITE_TO_MEMORY;
        if (part == last)
            return events;
    }
}

/* Removes all that `cache` holds of a line of the last level. Returns the flags that it had. */
static uint64_t recall(const struct jg_memory *memory, struct jg_cache *cache, struct jg_side *side,
                       uint64_t line)
{
    uint64_t mask = cache->line_mask, last = (line | ~memory->last.line_mask) & mask, flags = 0;
    for (uint64_t part = line & mask;; part -= mask) {
        struct jg_set set = jg_set_of(cache, part, false);
        uint64_t *entry = jg_set_find(set, part);
        if (entry)
            flags |= jg_set_remove(set, entry) & JG_LINE_FLAGS;
        if (side && (side->slots[set.index] & ~(uint64_t)JG_SLOT_CLOSED) == part)
            side->slots[set.index] = side->write_slots[set.index] = JG_SLOT_EMPTY;
        if (part == last)
            return flags;
    }
}

static uint64_t recall_everywhere(struct jg_memory *memory, uint64_t line)
{
    uint64_t flags = memory->middle.entries ? recall(memory, &memory->middle, NULL, line) : 0;
    flags |= recall(memory, &memory->code.cache, &memory->code, line);
    return flags | recall(memory, &memory->data.cache, &memory->data, line);
}

/* Puts a new entry in a set of the last level. */
JG_INLINE jg_event_set fill_last(struct jg_memory *memory, struct jg_set set, uint64_t new_entry)
{
    uint64_t *entry = jg_set_claim(set, jg_line_of(new_entry)), victim = *entry;
    *entry = new_entry;
    if (memory->inclusion == JG_INCLUSIVE && victim)
        victim |= recall_everywhere(memory, jg_line_of(victim));
    return victim & JG_LINE_DIRTY ? WRITE_TO_MEMORY : 0;
}

JG_INLINE jg_event_set leave_middle(struct jg_memory *memory, uint64_t victim)
{
    uint64_t line = jg_line_of(victim);
    if (memory->inclusion == JG_VICTIM && victim)
        return fill_last(memory, jg_set_of(&memory->last, line, false), victim);
    return victim & JG_LINE_DIRTY && !mark_dirty(&memory->last, line) ? WRITE_TO_MEMORY : 0;
}

/* Brings a line that the second level lacks into it, with `flags`. */
JG_NOINLINE jg_event_set bring(struct jg_memory *memory, uint64_t line, uint64_t flags)
{
    struct jg_set last = jg_set_of(&memory->last, line, false);
    if (!memory->middle.entries)
        return LAST_MISS | fill_last(memory, last, line | flags);

    uint64_t *in_last = jg_set_find(last, line);
    jg_event_set events = in_last ? MIDDLE_MISS : MIDDLE_MISS | LAST_MISS;
    if (memory->inclusion == JG_VICTIM)
        flags |= in_last ? jg_set_remove(last, in_last) & JG_LINE_DIRTY : 0;
    else if (in_last)
        jg_set_touch(last, in_last);
    else
        events |= fill_last(memory, last, line | JG_LINE_VALID);

    uint64_t *entry = jg_set_claim(jg_set_of(&memory->middle, line, false), line), victim = *entry;
    *entry = line | flags;
    return events | leave_middle(memory, victim);
}

JG_INLINE jg_event_set prefetch(struct jg_memory *memory, uint64_t address)
{
    uint64_t line = address & memory->last.line_mask;
    if (jg_set_find(jg_set_of(second_level(memory), line, false), line))
        return 0;
    jg_event_set events = bring(memory, line, JG_LINE_VALID | JG_LINE_PREFETCHED);
    return (events & WRITE_TO_MEMORY) | (events & LAST_MISS ? JG_BIT(JG_MEMORY_PREFETCHES) : 0);
}

JG_INLINE jg_event_set demand(struct jg_memory *memory, uint64_t line, bool *is_new)
{
    struct jg_set set = jg_set_of(second_level(memory), line, false);
    uint64_t *entry = jg_set_find(set, line);
    if (!entry) {
        *is_new = true;
        return bring(memory, line, JG_LINE_VALID);
    }
    *is_new |= (*entry & JG_LINE_PREFETCHED) != 0;
    *entry &= ~(uint64_t)JG_LINE_PREFETCHED;
    jg_set_touch(set, entry);
    return 0;
}

/* As in callgrind, an access across two lines comes here whole even if only one of them missed. */
jg_event_set jg_outer_access(struct jg_memory *memory, uint64_t address, uint32_t size,
                             uint64_t instruction)
{
    uint64_t mask = memory->last.line_mask, last = (address + size - 1) & mask;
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
