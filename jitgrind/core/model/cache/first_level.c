/* The access functions of the general hierarchy. `access_slowly` defines what an access does. The
 * rest is a shortcut for the usual case: one line, a marked page and a set that is not ranked. */
#include "model/cache/memory.h"

JG_INLINE struct jg_side *side_of(struct jg_memory *memory, enum jg_access_kind kind)
{
    return kind == JG_ACCESS_FETCH ? &memory->code : &memory->data;
}

/* Turns the events of the outer levels into those of this kind of access. */
JG_INLINE jg_event_set for_kind(jg_event_set events, enum jg_access_kind kind)
{
    jg_event_set prefetch = events & JG_BIT(JG_MEMORY_PREFETCHES);
    return (events ^ prefetch) << kind | prefetch;
}

/* Makes `entry`, which holds `line`, the one that the filters of its set pass. */
JG_INLINE void finish_use(struct jg_memory *memory, enum jg_access_kind kind, size_t set,
                          uint64_t *entry, uint64_t line)
{
    struct jg_side *side = side_of(memory, kind);
    if (kind == JG_ACCESS_WRITE) {
        *entry |= memory->dirty_flag;
        side->write_slots[set] = line;
    } else if (kind == JG_ACCESS_READ) {
        side->write_slots[set] = line + (*entry & JG_LINE_DIRTY ? 0 : JG_SLOT_CLOSED);
    }
    side->slots[set] = line; /* last, as the two may be one array */
}

JG_INLINE jg_event_set fill(struct jg_memory *memory, enum jg_access_kind kind, struct jg_set set,
                            uint64_t line, uint64_t origin)
{
    uint64_t *entry = jg_set_claim(set, line), victim = *entry;
    *entry = line | JG_LINE_VALID;
    finish_use(memory, kind, set.index, entry, line);
    if (kind == JG_ACCESS_FETCH && memory->code.owners) {
        uint64_t *owner =
            &memory->code.owners[set.index * set.cache->ways + (entry - set.storage->entries)];
        if (victim)
            jg_evictions_count(&memory->evictions, origin, *owner);
        *owner = origin;
    }
    if (kind != JG_ACCESS_FETCH && victim & JG_LINE_DIRTY)
        return JG_BIT(JG_I1MR) | jg_outer_write_back(memory, jg_line_of(victim));
    return JG_BIT(JG_I1MR);
}

/* Closes the slots of all lines whose pages share a TLB set with `address`. */
static void close_slots(struct jg_side *side, uint64_t address)
{
    uint64_t set_bits = (uint64_t)side->tlb.set_mask << side->tlb.page_shift;
    for (size_t set = 0, count = side->cache.set_count; set < count; set++) {
        uint64_t closed = (side->slots[set] ^ address) & set_bits ? 0 : JG_SLOT_CLOSED;
        side->slots[set] |= closed;
        side->write_slots[set] |= closed;
    }
}

JG_INLINE jg_event_set translate(struct jg_side *side, enum jg_access_kind kind, uint64_t address)
{
    _Static_assert(JG_TLB_MISSED == 1 && JG_TLB_WALKED == 2,
                   "a shift turns them into their events");
    unsigned outcome = jg_tlb_use(&side->tlb, address);
    if (outcome & JG_TLB_UNMARKED)
        close_slots(side, address);
    jg_event_set events = outcome & (JG_TLB_MISSED | JG_TLB_WALKED);
    return events << (kind == JG_ACCESS_FETCH ? JG_ITLB_MISSES : JG_DTLB_MISSES);
}

JG_INLINE jg_event_set use_line(struct jg_memory *memory, enum jg_access_kind kind, uint64_t line,
                                uint64_t origin)
{
    struct jg_side *side = side_of(memory, kind);
    struct jg_set set = jg_set_of(&side->cache, line, false);
    uint64_t *entry = jg_set_find(set, line);
    if (!entry)
        return fill(memory, kind, set, line, origin);
    /* A run of uses of a set's newest line is one use to the policy, filtered or not. */
    if (!set.is_ranked || (side->slots[set.index] & ~(uint64_t)JG_SLOT_CLOSED) != line)
        jg_set_touch(set, entry);
    finish_use(memory, kind, set.index, entry, line);
    return 0;
}

JG_INLINE jg_event_set access_slowly(struct jg_memory *memory, enum jg_access_kind kind,
                                     uint64_t address, uint32_t size, uint64_t origin)
{
    struct jg_side *side = side_of(memory, kind);
    uint64_t mask = side->cache.line_mask, last = (address + size - 1) & mask;
    jg_event_set events = 0, misses = 0;
    if (memory->expects_miss)
        jg_outer_preload(memory, address);
    for (uint64_t line = address & mask;; line = last) {
        if (side->tlb.pages && !jg_tlb_is_marked(&side->tlb, line))
            events |= translate(side, kind, line);
        jg_event_set line_misses = use_line(memory, kind, line, origin);
        if (side->causes) {
            enum jg_cause cause = jg_causes_use(side->causes, line >> side->cache.line_shift);
            int first_cause = kind == JG_ACCESS_FETCH ? JG_I1_COMPULSORY : JG_D1_COMPULSORY;
            events |= line_misses && !misses ? JG_BIT(first_cause + cause) : 0;
        }
        misses |= line_misses;
        if (line == last)
            break;
    }
    if (misses)
        misses |= jg_outer_access(memory, address, size, kind == JG_ACCESS_FETCH ? 0 : origin);
    return events | for_kind(misses, kind);
}

/* The shortcut's miss. It is called, not inlined, so that a hit need not save any register. */
JG_INLINE jg_event_set miss(struct jg_memory *memory, enum jg_access_kind kind, uint64_t address,
                            uint32_t size, uint64_t origin)
{
    struct jg_cache *cache = &side_of(memory, kind)->cache;
    uint64_t line = address & cache->line_mask;
    if (memory->expects_miss)
        jg_outer_preload(memory, address);
    jg_event_set misses = fill(memory, kind, jg_set_of(cache, line, true), line, origin);
    misses |= jg_outer_access(memory, address, size, kind == JG_ACCESS_FETCH ? 0 : origin);
    return for_kind(misses, kind);
}

JG_INLINE bool needs_slow_path(const struct jg_side *side, uint64_t address, uint32_t size)
{
    return (address ^ (address + size - 1)) & side->cache.line_mask ||
           (!jg_tlb_is_marked(&side->tlb, address) && side->tlb.pages);
}

JG_INLINE bool hits(struct jg_memory *memory, enum jg_access_kind kind, uint64_t address)
{
    struct jg_side *side = side_of(memory, kind);
    uint64_t line = address & side->cache.line_mask;
    struct jg_set set = jg_set_of(&side->cache, line, true);
    uint64_t *entry = jg_set_find(set, line);
    if (JG_UNLIKELY(!entry))
        return false;
    jg_set_touch(set, entry);
    finish_use(memory, kind, set.index, entry, line);
    return true;
}

#define ACCESS_FUNCTION(name)                                                                      \
    JG_NOINLINE jg_event_set name(struct jg_caches *caches, uint64_t address, uint32_t size,       \
                                  uint64_t origin)

/* Compiles the functions above for one kind of access. */
#define ACCESS_FUNCTIONS(name, kind)                                                               \
    ACCESS_FUNCTION(name##_slowly)                                                                 \
    {                                                                                              \
        return access_slowly((struct jg_memory *)caches, kind, address, size, origin);             \
    }                                                                                              \
    ACCESS_FUNCTION(name##_miss)                                                                   \
    {                                                                                              \
        return miss((struct jg_memory *)caches, kind, address, size, origin);                      \
    }                                                                                              \
    ACCESS_FUNCTION(name)                                                                          \
    {                                                                                              \
        struct jg_memory *memory = (struct jg_memory *)caches;                                     \
        if (JG_UNLIKELY(needs_slow_path(side_of(memory, kind), address, size)))                    \
            return name##_slowly(caches, address, size, origin);                                   \
        return hits(memory, kind, address) ? 0 : name##_miss(caches, address, size, origin);       \
    }

ACCESS_FUNCTIONS(fetch, JG_ACCESS_FETCH)
ACCESS_FUNCTIONS(read, JG_ACCESS_READ)
ACCESS_FUNCTIONS(write, JG_ACCESS_WRITE)

jg_access_function *jg_choose_access_function(const struct jg_memory *memory,
                                              enum jg_access_kind kind, bool sees_every_access)
{
    if (kind == JG_ACCESS_FETCH)
        return sees_every_access || !jg_cache_is_quick(&memory->code.cache) ? fetch_slowly : fetch;
    if (sees_every_access || !jg_cache_is_quick(&memory->data.cache))
        return kind == JG_ACCESS_READ ? read_slowly : write_slowly;
    return kind == JG_ACCESS_READ ? read : write;
}
