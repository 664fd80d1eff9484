/* Applies code events to the map. */
#include "code/map.h"

#include "base/text.h"
#include "code/twins.h"

struct key {
    uint64_t key;
    struct jg_region *latest;
};

static struct jg_function *function_for(struct jg_code_map *map, const char *name, const char *tier)
{
    uint64_t hash = jg_hash_pair((uintptr_t)name, (uintptr_t)tier);
    struct jg_probe probe = jg_table_probe(&map->merged_functions, hash);
    struct jg_function *function = NULL;
    while ((function = jg_probe_next(&probe)))
        if (function->name == name && function->tier == tier)
            return function;
    function = JG_NEW(&map->arena, struct jg_function);
    *function = (struct jg_function){.name = name, .tier = tier, .is_jit = true};
    if (map->merges_versions)
        jg_table_add(&map->merged_functions, hash, function);
    return function;
}

static struct key *key_for(struct jg_code_map *map, uint64_t value)
{
    struct jg_probe probe = jg_table_probe(&map->keys, jg_hash_word(value));
    struct key *key = NULL;
    while ((key = jg_probe_next(&probe)))
        if (key->key == value)
            return key;
    key = JG_NEW(&map->arena, struct key);
    key->key = value;
    jg_table_add(&map->keys, jg_hash_word(value), key);
    return key;
}

static struct jg_region *append_region(struct jg_code_map *map, struct jg_function *function,
                                       uint64_t address, uint64_t size)
{
    struct jg_region *region = JG_NEW(&map->arena, struct jg_region);
    region->node.key = address;
    region->size = (uint32_t)size;
    region->function = function;
    region->origin = region;
    region->loaded = map->observer.instructions(map->observer.context);
    *(map->last ? &map->last->next : &map->first) = region;
    map->last = region;
    return region;
}

/* With merged versions, a name that comes back to an address takes no more memory. Versions with
 * lines stay apart, as their lines may differ. */
static struct jg_region *region_for(struct jg_code_map *map, struct jg_function *function,
                                    const struct jg_code_load *load)
{
    if (!map->merges_versions || load->lines || load->object || load->time)
        return append_region(map, function, load->address, load->size);
    uint64_t hash = jg_hash_pair((uintptr_t)function + load->size, load->address);
    struct jg_probe probe = jg_table_probe(&map->merged_regions, hash);
    struct jg_region *region = NULL;
    while ((region = jg_probe_next(&probe))) {
        if (region->function != function || jg_region_start(region) != load->address ||
            region->size != load->size)
            continue;
        if (!region->lines && !region->was_moved)
            return region;
        jg_table_remove(&map->merged_regions, hash, region);
        break;
    }
    region = append_region(map, function, load->address, load->size);
    jg_table_add(&map->merged_regions, hash, region);
    return region;
}

/* A buffered record may describe code that has since been unmapped or replaced. */
static bool is_gone(const struct jg_code_map *map, uint64_t start, uint64_t end, uint64_t time)
{
    if (!time)
        return false;
    for (size_t i = map->unmappings.count; i-- && map->unmappings.items[i].time > time;)
        if (map->unmappings.items[i].start < end && start < map->unmappings.items[i].end)
            return true;
    for (const struct jg_region *live;
         start < end && (live = jg_region_within(map->announced, start, end));
         start = jg_region_end(live))
        if (live->began > time && !(live->channels >> JG_CHANNEL_JITDUMP & 1))
            return true;
    return false;
}

static void place(struct jg_code_map *map, struct jg_region *region, uint64_t time, bool gone)
{
    region->arrived = ++map->clock;
    region->began = time ? JG_MIN(time, region->arrived) : region->arrived;
    region->is_retired = gone;
    region->was_rewritten = false;
    region->retired = region->loaded;
    if (!gone)
        jg_tree_insert(&map->announced, &region->node);
}

static void rename_function(struct jg_code_map *map, struct jg_region *region, const char *name,
                            const char *tier)
{
    if (map->merges_versions) {
        region->function = region->origin->function = function_for(map, name, tier);
        map->observer.vacated(map->observer.context, jg_region_start(region), jg_region_end(region),
                              false);
        return;
    }
    region->function->name = name;
    region->function->tier = tier;
    region->function->knows_actions = false;
}

/* Takes from a load whatever the region lacks, or has only from a poorer channel. */
static void enrich(struct jg_code_map *map, struct jg_region *region,
                   const struct jg_code_load *load, bool is_richer)
{
    struct jg_region *origin = region->origin;
    if (load->module && (is_richer || !region->function->module))
        region->function->module = jg_name(&map->names, load->module);
    if (load->lines && (is_richer || !origin->lines))
        jg_code_map_set_lines(map, region, load->lines, 0);
    if (load->object)
        origin->object = load->object;
    region->channels |= 1U << load->channel;
    origin->channels |= region->channels;
}

static void join_twin(struct jg_code_map *map, struct jg_region *twin,
                      const struct jg_code_load *load, const char *name, const char *tier)
{
    bool is_richer = twin->channels < 1U << load->channel;
    const struct jg_function *function = twin->function;
    if (!tier || (function->tier && !is_richer))
        tier = function->tier;
    rename_function(map, twin, is_richer ? name : function->name, tier);
    enrich(map, twin, load, is_richer);
    if (load->time)
        twin->began = JG_MIN(twin->began, load->time);
}

static void load_code(void *context, const struct jg_code_load *load)
{
    struct jg_code_map *map = context;
    const char *name = jg_name(&map->names, load->name);
    const char *tier = jg_name(&map->names, load->tier);
    if (load->channel != JG_CHANNEL_REQUEST)
        jg_code_map_now(map);
    struct jg_region *region = jg_find_twin(map, load, name);
    if (region) {
        join_twin(map, region, load, name, tier);
        return;
    }
    uint64_t end = load->address + load->size;
    bool gone = is_gone(map, load->address, end, load->time);
    if (!gone)
        jg_code_map_retire(map, load->address, end, 0);
    struct key *key = load->key ? key_for(map, load->key) : NULL;
    bool joins = key && key->latest && (!key->latest->is_retired || key->latest->was_moved);
    region = region_for(map, joins ? key->latest->function : function_for(map, name, tier), load);
    if (key)
        key->latest = region;
    place(map, region, load->time, gone);
    enrich(map, region, load, true);
    jg_await_twin(map, region, load->channel);
    if (load->channel == JG_CHANNEL_PERF_MAP) {
        region->continues_batch = map->batch;
        map->batch = map->batch ? map->batch : region;
    }
    map->observer.announced(map->observer.context, region, load->bytes);
}

static void arrive(struct jg_code_map *map, const struct jg_region *old,
                   const struct jg_code_move *move)
{
    uint64_t start = jg_region_start(old) - move->from + move->to;
    struct jg_region *region = append_region(map, old->function, start, old->size);
    bool gone = is_gone(map, start, start + old->size, move->time);
    if (!gone)
        jg_code_map_retire(map, start, start + old->size, 0);
    place(map, region, move->time, gone);
    region->origin = old->origin;
    region->channels = old->channels;
    region->origin->was_moved = !gone;
    map->observer.announced(map->observer.context, region, NULL);
}

static bool move_code(void *context, const struct jg_code_move *move)
{
    struct jg_code_map *map = context;
    JG_VECTOR(struct jg_region *) moved = {0};
    for (struct jg_node *node = jg_tree_ceiling(map->announced, move->from);
         node && node->key - move->from < move->size; node = jg_tree_next(map->announced, node))
        JG_PUSH(&moved, (struct jg_region *)node);
    if (move->time)
        jg_code_map_now(map);
    /* All leave before any arrives, since the two ranges may overlap. */
    JG_EACH (region, &moved)
        jg_code_map_retire(map, jg_region_start(*region), jg_region_end(*region), 0);
    JG_EACH (region, &moved)
        arrive(map, *region, move);
    bool found = moved.count;
    JG_VECTOR_FREE(&moved);
    return found;
}

static bool unload_code(void *context, uint64_t address, uint64_t size, uint32_t object)
{
    return jg_code_map_retire(context, address, address + size, object);
}

static bool set_lines(void *context, uint64_t address, const struct jg_line_table *lines)
{
    struct jg_code_map *map = context;
    struct jg_region *region = jg_region_at(map->announced, address);
    if (region)
        jg_code_map_set_lines(map, region, lines, (uint32_t)(address - jg_region_start(region)));
    return region;
}

static bool rename_code(void *context, uint64_t address, const char *name)
{
    struct jg_code_map *map = context;
    struct jg_region *region = jg_region_at(map->announced, address);
    if (region)
        rename_function(map, region, jg_name(&map->names, name), region->function->tier);
    return region;
}

static void end_batch(void *context, bool cut_short)
{
    struct jg_code_map *map = context;
    for (struct jg_region *region = map->batch; region && cut_short; region = region->next)
        region->was_cut_short = true;
    map->batch = NULL;
}

struct jg_code_listener jg_code_map_listener(struct jg_code_map *map)
{
    return (struct jg_code_listener){map,       load_code,   move_code, unload_code,
                                     set_lines, rename_code, end_batch};
}
