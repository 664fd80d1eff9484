#include "model/cache/memory.h"

#include "base/host.h"
#include "base/text.h"

static const struct jg_policy *const policies[] = {JG_POLICIES(JG_MODEL_ADDRESS)};
static const struct jg_prefetcher *const prefetchers[] = {JG_PREFETCHERS(JG_MODEL_ADDRESS)};

/* The parts for which a repeated hit on a set's newest line changes nothing, or for which
 * first_level.c closes the slot when it would. With any other, the model sees every access. */
static const jg_part_set parts_that_filters_support =
    JG_PARTS_THAT_CACHES_IGNORE | JG_PARTS(CACHE_SIM, I1, D1) | JG_PARTS(L2, LL, INCLUSION) |
    JG_PARTS(REPLACEMENT, WRITE_BACKS, PREFETCH) | JG_BIT(JG_PART_TLB_SIM) | JG_TLB_SHAPES |
    JG_BIT(JG_PART_EVICTIONS);

static void init_outer_cache(struct jg_outer_cache *cache,
                             const struct jg_machine_settings *settings, enum jg_part part)
{
    jg_outer_cache_init(cache, jg_geometry_of(settings, part),
                        policies[jg_policy_of(settings, part)]);
}

static size_t line_count(const struct jg_cache *cache)
{
    return (size_t)cache->set_count * cache->ways;
}

static void init_side(struct jg_side *side, const struct jg_machine_settings *settings,
                      enum jg_part part)
{
    jg_cache_init(&side->cache, jg_geometry_of(settings, part),
                  policies[jg_policy_of(settings, part)]);
    size_t slots_size = side->cache.set_count * sizeof *side->slots;
    side->slots = side->write_slots = jg_allocate(slots_size);
    if (part == JG_PART_D1 && jg_setting(settings, JG_PART_WRITE_BACKS))
        side->write_slots = jg_allocate(slots_size);
    if (part == JG_PART_I1 && jg_setting(settings, JG_PART_EVICTIONS))
        side->owners = jg_allocate(line_count(&side->cache) * sizeof *side->owners);
    if (jg_setting(settings, JG_PART_MISS_CAUSES))
        side->causes = jg_causes_create(line_count(&side->cache));
}

static void init_second_tlb(struct jg_outer_cache *cache, const struct jg_setting *shape)
{
    uint64_t size = shape->numbers[0] * JG_TLB_KEY_SIZE;
    jg_outer_cache_init(cache, (struct jg_geometry){size, shape->numbers[1], JG_TLB_KEY_SIZE},
                        &jg_lru);
}

static void init_tlbs(struct jg_memory *memory, const struct jg_machine_settings *settings)
{
    const uint64_t *code = settings->parts[JG_PART_ITLB].numbers;
    const uint64_t *data = settings->parts[JG_PART_DTLB].numbers;
    struct jg_outer_cache *behind_code = &memory->second_tlb;
    init_second_tlb(&memory->second_tlb, &settings->parts[JG_PART_STLB]);
    if (jg_setting(settings, JG_PART_ISTLB)) {
        behind_code = &memory->second_code_tlb;
        init_second_tlb(behind_code, &settings->parts[JG_PART_ISTLB]);
    }
    uint32_t code_shift = jg_setting(settings, JG_PART_CODE_PAGES);
    uint32_t data_shift = jg_setting(settings, JG_PART_DATA_PAGES);
    uint32_t least = JG_MIN(code_shift, data_shift); /* small keys keep the tags short */
    jg_tlb_init(&memory->code.tlb, code[0], code[1], code_shift, behind_code, code_shift - least);
    jg_tlb_init(&memory->data.tlb, data[0], data[1], data_shift, &memory->second_tlb,
                data_shift - least);
}

static void init_prefetchers(struct jg_memory *memory, uint64_t chosen)
{
    for (size_t i = 0; i < JG_COUNT_OF(prefetchers); i++) {
        if (chosen >> i & 1) {
            memory->prefetchers[memory->prefetcher_count++] = (struct jg_active_prefetcher){
                prefetchers[i], jg_allocate(prefetchers[i]->state_size + 1)};
        }
    }
}

static jg_event_set events_of(const struct jg_memory *memory)
{
    jg_event_set events = JG_TWO_LEVEL_EVENTS;
    if (memory->middle.general.sets)
        events |= JG_FOR_ALL_KINDS(JG_IMMR);
    if (memory->dirty_flag)
        events |= JG_FOR_ALL_KINDS(JG_ILDMR);
    if (memory->prefetcher_count)
        events |= JG_BIT(JG_MEMORY_PREFETCHES);
    if (memory->code.tlb.pages)
        events |= JG_BIT(JG_ITLB_MISSES) | JG_BIT(JG_ITLB_WALKS) | JG_BIT(JG_DTLB_MISSES) |
                  JG_BIT(JG_DTLB_WALKS);
    if (memory->code.causes)
        events |= JG_FOR_ALL_CAUSES(JG_I1_COMPULSORY) | JG_FOR_ALL_CAUSES(JG_D1_COMPULSORY);
    return events;
}

static bool holds_data(void *data_cache, uint64_t line)
{
    return jg_set_find(jg_set_of(data_cache, line, false), line);
}

static void enter_in_machine(struct jg_memory *memory, struct jg_machine *machine)
{
    bool sees_every_access = machine->ruled_out_by.filters;
    machine->evictions = &memory->evictions;
    machine->events |= events_of(memory);
    machine->prefetches = &memory->prefetches;
    machine->fetch_line_size = -memory->code.cache.line_mask;
    machine->data_line_size = -memory->data.cache.line_mask;
    machine->holds_data = holds_data;
    machine->data_cache = &memory->data.cache;
    machine->smallest_line_size = -(memory->code.cache.line_mask | memory->data.cache.line_mask |
                                    memory->last.general.line_mask);
    for (enum jg_access_kind kind = 0; kind < JG_ACCESS_KIND_COUNT; kind++) {
        const struct jg_side *side = kind == JG_ACCESS_FETCH ? &memory->code : &memory->data;
        machine->access[kind] = jg_choose_access_function(memory, kind, sees_every_access);
        if (jg_cache_has_mask(&side->cache) && !sees_every_access) {
            machine->filters[kind] = (struct jg_filter){
                .slots = kind == JG_ACCESS_WRITE ? side->write_slots : side->slots,
                .mask = side->cache.set_mask,
                .shift = side->cache.line_shift,
            };
        }
    }
}

static void *create(const struct jg_machine_settings *settings, struct jg_machine *machine)
{
    struct jg_memory *memory = jg_allocate(sizeof *memory);
    init_side(&memory->code, settings, JG_PART_I1);
    init_side(&memory->data, settings, JG_PART_D1);
    if (jg_setting(settings, JG_PART_L2))
        init_outer_cache(&memory->middle, settings, JG_PART_L2);
    init_outer_cache(&memory->last, settings, JG_PART_LL);
    memory->inclusion = (enum jg_inclusion)jg_setting(settings, JG_PART_INCLUSION);
    memory->dirty_flag = jg_setting(settings, JG_PART_WRITE_BACKS) ? JG_LINE_DIRTY : 0;
    init_prefetchers(memory, jg_setting(settings, JG_PART_PREFETCH));
    if (jg_setting(settings, JG_PART_TLB_SIM))
        init_tlbs(memory, settings);
    machine->ruled_out_by.filters = jg_unsupported_option(settings, parts_that_filters_support);
    enter_in_machine(memory, machine);
    return memory;
}

static void free_side(struct jg_side *side)
{
    jg_cache_free(&side->cache);
    if (side->write_slots != side->slots)
        jg_release(side->write_slots);
    jg_release(side->slots);
    jg_release(side->owners);
    jg_causes_destroy(side->causes);
    jg_tlb_free(&side->tlb);
}

static void for_each_shared_cache(struct jg_memory *memory, void (*action)(struct jg_outer_cache *))
{
    action(&memory->middle);
    action(&memory->last);
    action(&memory->second_tlb);
    action(&memory->second_code_tlb);
}

static void destroy(void *state)
{
    struct jg_memory *memory = state;
    free_side(&memory->code);
    free_side(&memory->data);
    for_each_shared_cache(memory, jg_outer_cache_free);
    for (size_t i = 0; i < memory->prefetcher_count; i++)
        jg_release(memory->prefetchers[i].state);
    jg_evictions_clear(&memory->evictions);
    jg_release(memory);
}

static void empty_side(struct jg_side *side)
{
    jg_cache_empty(&side->cache);
    for (size_t set = 0; set < side->cache.set_count; set++)
        side->slots[set] = side->write_slots[set] = JG_SLOT_EMPTY;
    jg_causes_empty(side->causes);
    jg_tlb_empty(&side->tlb);
}

static void empty(void *state)
{
    struct jg_memory *memory = state;
    empty_side(&memory->code);
    empty_side(&memory->data);
    for_each_shared_cache(memory, jg_outer_cache_empty);
    for (size_t i = 0; i < memory->prefetcher_count; i++)
        jg_fill(memory->prefetchers[i].state, 0, memory->prefetchers[i].model->state_size);
}

const struct jg_hierarchy jg_general_hierarchy = {
    .create = create, .empty = empty, .destroy = destroy};
