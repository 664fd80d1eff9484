#include "naive_memory.h"

#include <stdlib.h>

enum {
    MAX_SETS = 16,
    MAX_WAYS = 40,
    MAX_LINES_SEEN = 1 << 15,
    MAX_INSTRUCTIONS = 8,
};

struct way {
    bool valid, dirty, prefetched, marked;
    uint64_t number, used_at, owner;
    unsigned interval;
};

struct set {
    struct way ways[MAX_WAYS];
    bool points_up[4 * MAX_WAYS]; /* a heap: node n has the children 2n and 2n + 1 */
    struct way *newest;
};

struct cache {
    struct naive_shape shape;
    struct set sets[MAX_SETS];
    uint64_t clock;
};

/* Every line that was used, the latest last. */
struct recency {
    uint64_t numbers[MAX_LINES_SEEN];
    size_t count;
};

struct naive_memory {
    struct naive_design design;
    struct cache caches[NAIVE_CACHES], tlbs[2];
    struct recency recency[2];
    struct {
        uint64_t address, stride;
    } streams[MAX_INSTRUCTIONS];
    uint64_t evictions[NAIVE_OWNERS][NAIVE_OWNERS];
    bool middle_missed, last_missed, wrote_memory; /* during this access */
};

static struct set *set_of(struct cache *cache, uint64_t number)
{
    return &cache->sets[number % cache->shape.sets];
}

static struct way *find(struct cache *cache, uint64_t number)
{
    for (unsigned i = 0; cache->shape.sets && i < cache->shape.ways; i++) {
        struct way *way = &set_of(cache, number)->ways[i];
        if (way->valid && way->number == number)
            return way;
    }
    return NULL;
}

/* Walks the tree to `target` and turns each node away, or for NULL follows the nodes. */
static struct way *walk_tree(struct set *set, unsigned count, const struct way *target)
{
    struct way *first = set->ways;
    for (size_t node = 1; count > 1;) {
        bool up = target ? target >= first + count / 2 : set->points_up[node];
        if (target)
            set->points_up[node] = !up;
        first += up ? count / 2 : 0;
        count = up ? count - count / 2 : count / 2;
        node = 2 * node + up;
    }
    return first;
}

static void touch(struct cache *cache, struct way *way)
{
    struct set *set = set_of(cache, way->number);
    way->used_at = ++cache->clock;
    way->interval = 0;
    walk_tree(set, cache->shape.ways, way);
    set->newest = way;
}

static struct way *choose_victim(const struct naive_shape *shape, struct set *set)
{
    struct way *oldest = set->ways, *end = set->ways + shape->ways;
    for (struct way *way = set->ways; way < end; way++) {
        if (!way->valid)
            return way;
        oldest = way->used_at < oldest->used_at ? way : oldest;
    }
    if (shape->policy != NAIVE_SRRIP)
        return shape->policy == NAIVE_LRU ? oldest : walk_tree(set, shape->ways, NULL);
    for (;;) {
        for (struct way *way = set->ways; way < end; way++) {
            if (way->interval == 3)
                return way;
        }
        for (struct way *way = set->ways; way < end; way++)
            way->interval++;
    }
}

/* Returns the way that was replaced. */
static struct way insert(struct cache *cache, struct way line)
{
    struct way *way = choose_victim(&cache->shape, set_of(cache, line.number)), victim = *way;
    *way = line;
    way->valid = true;
    touch(cache, way);
    way->interval = 2;
    return victim;
}

static void write_back(struct naive_memory *memory, uint64_t number)
{
    struct way *way = find(&memory->caches[NAIVE_L2], number);
    way = way ? way : find(&memory->caches[NAIVE_LL], number);
    if (way)
        way->dirty = true;
    else
        memory->wrote_memory = true;
}

static void insert_last(struct naive_memory *memory, struct way line)
{
    struct way victim = insert(&memory->caches[NAIVE_LL], line);
    uint64_t size = memory->design.caches[NAIVE_LL].line_size;
    if (!victim.valid)
        return;
    memory->wrote_memory |= victim.dirty;
    for (int level = 0; memory->design.inclusion == NAIVE_INCLUSIVE && level < NAIVE_LL; level++) {
        struct cache *cache = &memory->caches[level];
        for (uint64_t offset = 0; cache->shape.sets && offset < size; offset += 16) {
            struct way *way = find(cache, (victim.number * size + offset) / cache->shape.line_size);
            if (way) {
                memory->wrote_memory |= way->dirty;
                way->valid = false;
            }
        }
    }
}

static struct cache *second_level(struct naive_memory *memory)
{
    return &memory->caches[memory->design.caches[NAIVE_L2].sets ? NAIVE_L2 : NAIVE_LL];
}

/* Returns whether the line came from memory. */
static bool bring(struct naive_memory *memory, struct way line)
{
    struct cache *last = &memory->caches[NAIVE_LL];
    if (second_level(memory) == last) {
        insert_last(memory, line);
        return true;
    }
    bool is_victim_cache = memory->design.inclusion == NAIVE_VICTIM;
    struct way *way = find(last, line.number);
    if (way && is_victim_cache) {
        line.dirty = way->dirty;
        way->valid = false;
    } else if (way) {
        touch(last, way);
    } else if (!is_victim_cache) {
        insert_last(memory, (struct way){.number = line.number});
    }
    struct way victim = insert(&memory->caches[NAIVE_L2], line);
    if (victim.valid && is_victim_cache)
        insert_last(memory, victim);
    else if (victim.valid && victim.dirty)
        write_back(memory, victim.number);
    return !way;
}

static bool prefetches_from_memory(struct naive_memory *memory, uint64_t address)
{
    uint64_t number = address / second_level(memory)->shape.line_size;
    return address && !find(second_level(memory), number) &&
           bring(memory, (struct way){.number = number, .prefetched = true});
}

static bool run_prefetchers(struct naive_memory *memory, uint64_t address, uint64_t instruction,
                            bool is_new)
{
    uint64_t size = second_level(memory)->shape.line_size;
    bool from_memory =
        is_new && address % 4096 + size < 4096 && prefetches_from_memory(memory, address + size);
    if (!instruction)
        return from_memory;
    uint64_t stride = address - memory->streams[instruction].address;
    if (stride == memory->streams[instruction].stride && llabs((int64_t)stride) <= 2048)
        from_memory |= prefetches_from_memory(memory, address + stride);
    memory->streams[instruction].address = address;
    memory->streams[instruction].stride = stride;
    return from_memory;
}

/* Returns whether a prefetch went to memory. */
static bool go_outwards(struct naive_memory *memory, uint64_t address, uint32_t size,
                        uint64_t instruction)
{
    struct cache *second = second_level(memory);
    uint64_t line_size = second->shape.line_size, last = (address + size - 1) / line_size;
    bool is_new = false;
    for (uint64_t number = address / line_size; number <= last; number++) {
        struct way *way = find(second, number);
        is_new |= !way || way->prefetched;
        if (way) {
            way->prefetched = false;
            touch(second, way);
        } else {
            memory->middle_missed |= second == &memory->caches[NAIVE_L2];
            memory->last_missed |= bring(memory, (struct way){.number = number});
        }
    }
    address = address / line_size == last ? address : last * line_size;
    return memory->design.prefetch && run_prefetchers(memory, address, instruction, is_new);
}

static bool walks(struct naive_memory *memory, bool is_data, uint64_t page)
{
    bool is_split = !is_data && memory->design.caches[NAIVE_ISTLB].sets;
    struct cache *cache = &memory->caches[is_split ? NAIVE_ISTLB : NAIVE_STLB];
    uint64_t key = page + ((memory->tlbs[is_data].shape.line_size == 4096 ? 12ULL : 21ULL) << 52);
    struct way *way = find(cache, key);
    if (way)
        touch(cache, way);
    else
        insert(cache, (struct way){.number = key});
    return !way;
}

static jg_event_set translate(struct naive_memory *memory, bool is_data, uint64_t address)
{
    struct cache *tlb = &memory->tlbs[is_data];
    uint64_t page = address / tlb->shape.line_size;
    struct way *ways = set_of(tlb, page)->ways, *way = find(tlb, page);
    jg_event_set events = 0;
    if (!way) {
        events = JG_BIT(is_data ? JG_DTLB_MISSES : JG_ITLB_MISSES);
        if (walks(memory, is_data, page))
            events |= JG_BIT(is_data ? JG_DTLB_WALKS : JG_ITLB_WALKS);
        for (way = ways; way->marked && tlb->shape.ways > 1;)
            way++;
        *way = (struct way){.valid = true, .number = page};
    }
    way->marked = true;
    unsigned marks = 0;
    for (unsigned i = 0; i < tlb->shape.ways; i++)
        marks += ways[i].marked;
    for (unsigned i = 0; marks == tlb->shape.ways && i < marks; i++)
        ways[i].marked = &ways[i] == way;
    return events;
}

/* The event that a miss of this line would be, from its distance in the stack of all lines. */
static enum jg_event cause_of(struct naive_memory *memory, bool is_data, uint64_t number)
{
    struct recency *recency = &memory->recency[is_data];
    const struct naive_shape *shape = &memory->design.caches[is_data];
    size_t place = recency->count;
    while (place && recency->numbers[place - 1] != number)
        place--;
    enum jg_event cause = is_data ? JG_D1_COMPULSORY : JG_I1_COMPULSORY;
    if (place)
        cause += recency->count - place < (size_t)shape->sets * shape->ways ? 2 : 1;
    else
        place = ++recency->count;
    for (; place < recency->count; place++)
        recency->numbers[place - 1] = recency->numbers[place];
    recency->numbers[place - 1] = number;
    return cause;
}

static bool misses_first_level(struct naive_memory *memory, enum jg_access_kind kind,
                               uint64_t number, uint64_t origin)
{
    struct cache *cache = &memory->caches[kind != JG_ACCESS_FETCH];
    bool dirty = kind == JG_ACCESS_WRITE && memory->design.write_backs;
    struct way *way = find(cache, number);
    if (way) {
        way->dirty |= dirty;
        if (way != set_of(cache, number)->newest)
            touch(cache, way);
        return false;
    }
    struct way victim =
        insert(cache, (struct way){.number = number, .dirty = dirty, .owner = origin});
    if (victim.valid && kind == JG_ACCESS_FETCH)
        memory->evictions[origin][victim.owner]++;
    uint64_t size = cache->shape.line_size, outer_size = second_level(memory)->shape.line_size;
    for (uint64_t offset = 0; victim.valid && victim.dirty && offset < size; offset += 16)
        write_back(memory, (victim.number * size + offset) / outer_size);
    return true;
}

jg_event_set naive_access(struct naive_memory *memory, enum jg_access_kind kind, uint64_t address,
                          uint32_t size, uint64_t origin)
{
    bool is_data = kind != JG_ACCESS_FETCH, missed = false;
    uint64_t line_size = memory->design.caches[is_data].line_size;
    jg_event_set events = 0;
    memory->middle_missed = memory->last_missed = memory->wrote_memory = false;
    for (uint64_t line = address / line_size; line <= (address + size - 1) / line_size; line++) {
        if (memory->design.tlbs[is_data].sets)
            events |= translate(memory, is_data, line * line_size);
        jg_event_set cause = memory->design.causes ? JG_BIT(cause_of(memory, is_data, line)) : 0;
        if (misses_first_level(memory, kind, line, origin) && !missed) {
            events |= JG_BIT(JG_I1MR + kind) | cause;
            missed = true;
        }
    }
    if (missed && go_outwards(memory, address, size, is_data ? origin : 0))
        events |= JG_BIT(JG_MEMORY_PREFETCHES);
    events |= memory->middle_missed ? JG_BIT(JG_IMMR + kind) : 0;
    events |= memory->last_missed ? JG_BIT(JG_ILMR + kind) : 0;
    return events | (memory->wrote_memory ? JG_BIT(JG_ILDMR + kind) : 0);
}

struct naive_memory *naive_create(const struct naive_design *design)
{
    struct naive_memory *memory = jg_allocate(sizeof *memory);
    memory->design = *design;
    for (int i = 0; i < NAIVE_CACHES; i++)
        memory->caches[i].shape = design->caches[i];
    memory->tlbs[0].shape = design->tlbs[0];
    memory->tlbs[1].shape = design->tlbs[1];
    return memory;
}

void naive_destroy(struct naive_memory *memory)
{
    jg_release(memory);
}

uint64_t naive_evictions(const struct naive_memory *memory, uint64_t evictor, uint64_t victim)
{
    return memory->evictions[evictor][victim];
}
