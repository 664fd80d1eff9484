#include "profile/graph/edges.h"

#include "base/text.h"

static const bool always = true;

void jg_edges_init(struct jg_edges *edges, struct jg_counter_sets *sets)
{
    edges->map = sets->blocks->map;
    edges->sets = sets;
    /* Nobody sees the calls into a stub. Passing it for active spares summing their costs. */
    edges->stub_function =
        (struct jg_function){.is_active = true, .knows_actions = true, .actions = JG_SKIP};
    for (size_t i = 0; i < JG_CACHED_EDGES; i++)
        edges->cache[i] = &edges->no_edge;
}

void jg_edges_free(struct jg_edges *edges)
{
    jg_table_free(&edges->table);
    jg_table_free(&edges->by_entry);
    jg_table_free(&edges->contexts);
}

static size_t context_size(uint32_t depth)
{
    return sizeof(struct jg_context) + depth * sizeof(struct jg_region *);
}

/* Takes over `wanted`, which is from jg_allocate. */
static const struct jg_context *intern_context(struct jg_edges *edges, struct jg_context *wanted)
{
    size_t size = context_size(wanted->depth);
    uint64_t hash = jg_hash_bytes(0, wanted, size);
    struct jg_probe probe = jg_table_probe(&edges->contexts, hash);
    struct jg_context *context = NULL;
    while ((context = jg_probe_next(&probe)))
        if (context->depth == wanted->depth && jg_bytes_equal(context, wanted, size))
            break;
    if (!context) {
        context = jg_arena_copy(&edges->sets->blocks->arena, wanted, size);
        jg_table_add(&edges->contexts, hash, context);
    }
    jg_release(wanted);
    return context;
}

const struct jg_context *jg_root_context(struct jg_edges *edges, uint32_t thread)
{
    struct jg_context *context = jg_allocate(context_size(0));
    context->thread = edges->sets->settings->separates_threads ? thread : 0;
    return intern_context(edges, context);
}

static const struct jg_context *callee_context(struct jg_edges *edges, const struct jg_edge *edge)
{
    const struct jg_counters *site = jg_visible_site(edge->site);
    const struct jg_context *outer = site->context;
    if (!edges->sets->settings->separate_callers || site->function == edge->callee)
        return outer;
    const struct jg_region *caller = site->region;
    if (!caller || !caller->function)
        caller = jg_code_map_unnamed_around(edges->map, caller, site->block->shape.address);
    uint32_t depth = JG_MIN(outer->depth + 1, edges->sets->settings->separate_callers);
    struct jg_context *context = jg_allocate(context_size(depth));
    context->thread = outer->thread;
    context->depth = depth;
    context->callers[0] = caller->origin;
    jg_copy(context->callers + 1, outer->callers, (depth - 1) * sizeof(struct jg_region *));
    return intern_context(edges, context);
}

static struct jg_edge *new_edge(struct jg_edges *edges, struct jg_counters *site, uint64_t target)
{
    struct jg_edge *edge = edges->spare;
    edges->spare = NULL;
    if (!edge)
        edge = JG_NEW(&edges->sets->arena, struct jg_edge);
    *edge = (struct jg_edge){.target = target,
                             .site = site,
                             .next_recent = edge->next_recent,
                             .is_recent = edge->is_recent};
    return jg_use_edge(edges, edge);
}

/* The region that stands for a target without a name. A call starts a function there. A jump from
 * code without a symbol does not: it may well lead from a function's cold part back into it. */
static struct jg_region *stand_in(struct jg_edges *edges, const struct jg_edge *edge)
{
    const struct jg_counters *site = edge->site;
    if (edge->region && !site->function && !jg_is_call_or_return(site->block->shape.exit) &&
        !site->block->shape.is_site)
        return jg_code_map_unnamed_around(edges->map, edge->region, edge->target);
    return jg_code_map_unnamed_entry(edges->map, edge->region, edge->target);
}

static void set_callee(struct jg_edges *edges, struct jg_edge *edge, struct jg_region *region,
                       struct jg_counters *entry)
{
    edge->region = region;
    edge->entry = entry;
    edge->is_stale = &always;
    if (entry)
        edge->is_stale = &entry->is_closed;
    else if (region && region->is_native)
        edge->is_stale = &region->is_retired;
    edge->callee = edge->function = region ? region->function : NULL;
    if (region && region->is_native && edges->map->client->is_stub(edge->target))
        edge->callee = edge->function = &edges->stub_function;
    if (!edge->callee)
        edge->callee = stand_in(edges, edge)->function;
    jg_function_actions(edges->sets->settings, edge->callee);
    if (edges->sets->settings->has_contexts)
        edge->context = callee_context(edges, edge);
}

static uint64_t edge_hash(const struct jg_counters *site, uint64_t target)
{
    return jg_hash_word((uintptr_t)site ^ target << 17);
}

static uint64_t entry_hash(const struct jg_counters *site, const struct jg_counters *entry)
{
    return jg_hash_pair((uintptr_t)site, (uintptr_t)entry);
}

static struct jg_edge *edge_to_entry(struct jg_edges *edges, struct jg_counters *site,
                                     struct jg_counters *entry)
{
    struct jg_probe probe = jg_table_probe(&edges->by_entry, entry_hash(site, entry));
    struct jg_edge *edge = NULL;
    while ((edge = jg_probe_next(&probe)))
        if (edge->site == site && edge->entry == entry)
            return jg_use_edge(edges, edge);
    edge = new_edge(edges, site, entry->block->shape.address);
    set_callee(edges, edge, jg_instruction_owner(entry, 0), entry);
    entry->was_called = true;
    if (edges->map->merges_versions)
        jg_table_add(&edges->by_entry, entry_hash(site, entry), edge);
    return edge;
}

/* The table has at most one edge for a site and a target. */
static struct jg_edge *known_edge(struct jg_edges *edges, const struct jg_counters *site,
                                  uint64_t target, bool is_jump)
{
    struct jg_probe probe = jg_table_probe(&edges->table, edge_hash(site, target));
    struct jg_edge *edge = NULL;
    while ((edge = jg_probe_next(&probe)))
        if (edge->site == site && edge->target == target && edge->is_jump == is_jump)
            break;
    return edge;
}

static struct jg_edge *replace_edge(struct jg_edges *edges, const struct jg_edge *old,
                                    struct jg_edge *edge)
{
    uint64_t hash = edge_hash(edge->site, edge->target);
    jg_table_remove(&edges->table, hash, old);
    jg_table_add(&edges->table, hash, edge);
    return edge;
}

static __attribute__((noinline)) struct jg_edge *
renew_edge(struct jg_edges *edges, struct jg_counters *site, uint64_t target, struct jg_edge *old)
{
    struct jg_region *region = jg_code_map_find(edges->map, target);
    bool is_native = region && region->is_native;
    const struct jg_block *block = is_native ? NULL : jg_jit_block_at(edges->sets->blocks, target);
    if (block && block->current)
        return replace_edge(edges, old, edge_to_entry(edges, site, block->current));
    struct jg_edge *edge = new_edge(edges, site, target);
    set_callee(edges, edge, region, NULL);
    /* An edge to JIT code that has not run yet lasts only until jg_redirect_edge. */
    return is_native ? replace_edge(edges, old, edge) : edge;
}

struct jg_edge *jg_current_edge(struct jg_edges *edges, struct jg_counters *site, uint64_t target)
{
    struct jg_edge *edge = jg_edge_at_hand(edges, site, target);
    if (edge)
        return edge;
    edge = known_edge(edges, site, target, false);
    if (!edge || *edge->is_stale)
        return NULL;
    bool is_first = !site->first_edge || *site->first_edge->is_stale;
    *(is_first ? &site->first_edge : jg_cached_edge(edges, site, target)) = edge;
    return jg_use_edge(edges, edge);
}

struct jg_edge *jg_edge_for(struct jg_edges *edges, struct jg_counters *site, uint64_t target)
{
    struct jg_edge *edge = jg_current_edge(edges, site, target);
    return edge ? edge : renew_edge(edges, site, target, known_edge(edges, site, target, false));
}

struct jg_edge *jg_jump_edge(struct jg_edges *edges, struct jg_counters *site, uint64_t target)
{
    struct jg_edge **cached = jg_cached_edge(edges, site, target);
    if ((*cached)->site == site && (*cached)->target == target && (*cached)->is_jump)
        return *cached;
    struct jg_edge *edge = known_edge(edges, site, target, true);
    if (!edge) {
        edge = new_edge(edges, site, target);
        edge->is_jump = true;
        edge->is_stale = &always; /* so that no call takes it from the cache */
        jg_table_add(&edges->table, edge_hash(site, target), edge);
    }
    return *cached = jg_use_edge(edges, edge);
}

struct jg_edge *jg_edge_into(struct jg_edges *edges, struct jg_counters *site,
                             struct jg_counters *callee)
{
    uint64_t target = callee->block->shape.address;
    struct jg_edge *old = known_edge(edges, site, target, false);
    if (old && old->entry == callee)
        return jg_use_edge(edges, old);
    struct jg_edge *edge = new_edge(edges, site, target);
    edge->is_stale = &always;
    edge->region = callee->region;
    edge->entry = callee;
    edge->function = callee->function;
    edge->context = callee->context;
    return replace_edge(edges, old, edge);
}

bool jg_is_provisional(const struct jg_edge *edge)
{
    return !edge->entry && edge->is_stale == &always;
}

struct jg_edge *jg_redirect_edge(struct jg_edges *edges, struct jg_edge *old,
                                 struct jg_counters *entry, uint64_t calls, bool may_reuse)
{
    struct jg_counters *site = old->site;
    old->count -= calls;
    if (may_reuse && jg_is_provisional(old) && !old->count && !old->costs)
        edges->spare = old;
    struct jg_edge *known = known_edge(edges, site, old->target, false);
    struct jg_edge *edge = replace_edge(edges, known, edge_to_entry(edges, site, entry));
    edge->count += calls;
    return edge;
}

bool jg_edge_has_counted(const struct jg_columns *columns, const struct jg_edge *edge)
{
    const uint64_t *packed = edge->packed.words;
    return edge->count | packed[0] | packed[1] | packed[2] || jg_has_costs(columns, edge->costs);
}

void jg_zero_edges(struct jg_edges *edges, const struct jg_columns *columns)
{
    for (struct jg_edge **link = &edges->recent, *edge; (edge = *link);) {
        edge->skipped = NULL;
        edge->path_before = NULL;
        if (jg_edge_has_counted(columns, edge)) {
            edge->count = 0;
            edge->packed = (struct jg_tally){0};
            if (edge->costs)
                jg_clear_costs(columns, edge->costs);
        } else if (!edge->is_pinned) {
            struct jg_edge **cached = jg_cached_edge(edges, edge->site, edge->target);
            edge->is_recent = false;
            if (*cached == edge)
                *cached = &edges->no_edge;
            if (edge->site->first_edge == edge)
                edge->site->first_edge = NULL;
            *link = edge->next_recent;
            continue;
        }
        link = &edge->next_recent;
    }
}

void jg_forget_paths_of_edges(struct jg_edges *edges)
{
    for (struct jg_edge *edge = edges->recent; edge; edge = edge->next_recent)
        edge->path_before = NULL;
}

void jg_add_edge_costs(const struct jg_columns *columns, uint64_t *sum, const struct jg_edge *edge)
{
    jg_add_tally(columns, sum, &edge->packed);
    if (edge->costs)
        jg_add_costs(columns, sum, edge->costs);
}
