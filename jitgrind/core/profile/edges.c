#include "profile/edges.h"

#include "base/text.h"
#include "profile/ledgers.h"

static const bool always = true;
static const bool never = false;

static size_t context_size(uint32_t depth)
{
    return sizeof(struct jg_context) + depth * sizeof(struct jg_region *);
}

/* Takes over `wanted`, which is from jg_allocate. */
static const struct jg_context *intern_context(struct jg_profile *profile,
                                               struct jg_context *wanted)
{
    size_t size = context_size(wanted->depth);
    uint64_t hash = jg_hash_bytes(0, wanted, size);
    struct jg_probe probe = jg_table_probe(&profile->contexts, hash);
    struct jg_context *context = NULL;
    while ((context = jg_probe_next(&probe)))
        if (context->depth == wanted->depth && jg_bytes_equal(context, wanted, size))
            break;
    if (!context) {
        context = jg_arena_copy(&profile->arena, wanted, size);
        jg_table_add(&profile->contexts, hash, context);
    }
    jg_release(wanted);
    return context;
}

const struct jg_context *jg_root_context(struct jg_profile *profile, uint32_t thread)
{
    struct jg_context *context = jg_allocate(context_size(0));
    context->thread = profile->settings.separates_threads ? thread : 0;
    return intern_context(profile, context);
}

const struct jg_context *jg_current_context(const struct jg_profile *profile)
{
    const struct jg_edge *edge = profile->stack.top->edge;
    /* A coroutine may have been started by another thread. */
    const struct jg_context *root = profile->thread->root_context;
    return edge && edge->context->thread == root->thread ? edge->context : root;
}

static const struct jg_context *callee_context(struct jg_profile *profile,
                                               const struct jg_edge *edge)
{
    const struct jg_ledger *site = jg_visible_site(edge->site);
    const struct jg_context *outer = site->context;
    if (!profile->settings.separate_callers || site->function == edge->callee)
        return outer;
    const struct jg_region *caller = site->region;
    if (!caller || !caller->function)
        caller = jg_code_map_unnamed_around(&profile->map, caller, site->block->shape.address);
    uint32_t depth = JG_MIN(outer->depth + 1, profile->settings.separate_callers);
    struct jg_context *context = jg_allocate(context_size(depth));
    context->thread = outer->thread;
    context->depth = depth;
    context->callers[0] = caller->origin;
    jg_copy(context->callers + 1, outer->callers, (depth - 1) * sizeof(struct jg_region *));
    return intern_context(profile, context);
}

static struct jg_edge *new_edge(struct jg_profile *profile, struct jg_ledger *site, uint64_t target)
{
    struct jg_edge *edge = profile->spare_edge;
    profile->spare_edge = NULL;
    if (!edge) {
        edge = JG_NEW(&profile->ledger_arena, struct jg_edge);
        edge->next = profile->edges;
        profile->edges = edge;
    }
    *edge = (struct jg_edge){.target = target, .site = site, .next = edge->next};
    return edge;
}

/* A jump out of symbol-less code may well be a cold part's way back, which is no entry. */
static struct jg_region *stand_in(struct jg_profile *profile, const struct jg_edge *edge)
{
    const struct jg_ledger *site = edge->site;
    if (edge->region && !site->function && site->block->shape.exit < JG_EXIT_CALL &&
        !site->block->shape.is_site)
        return jg_code_map_unnamed_around(&profile->map, edge->region, edge->target);
    return jg_code_map_unnamed_entry(&profile->map, edge->region, edge->target);
}

static void set_callee(struct jg_profile *profile, struct jg_edge *edge, struct jg_region *region,
                       struct jg_ledger *entry)
{
    edge->region = region;
    edge->entry = entry;
    edge->is_stale = &always;
    if (entry)
        edge->is_stale = &entry->is_closed;
    else if (region && region->is_native)
        edge->is_stale = &region->is_retired;
    edge->callee = edge->function = region ? region->function : NULL;
    if (region && region->is_native && profile->map.client->is_stub(edge->target))
        edge->callee = edge->function = &profile->stub_function;
    if (!edge->callee)
        edge->callee = stand_in(profile, edge)->function;
    jg_function_actions(profile, edge->callee);
    if (profile->has_contexts)
        edge->context = callee_context(profile, edge);
}

static uint64_t edge_hash(const struct jg_ledger *site, uint64_t target)
{
    return jg_hash_word((uintptr_t)site ^ target << 17);
}

/* Merged versions come back, so their edges are also kept by entry. */
static uint64_t entry_hash(const struct jg_ledger *site, const struct jg_ledger *entry)
{
    return jg_hash_pair((uintptr_t)site, (uintptr_t)entry);
}

static struct jg_edge *edge_to_entry(struct jg_profile *profile, struct jg_ledger *site,
                                     struct jg_ledger *entry)
{
    struct jg_probe probe = jg_table_probe(&profile->returning_edges, entry_hash(site, entry));
    struct jg_edge *edge = NULL;
    while ((edge = jg_probe_next(&probe)))
        if (edge->site == site && edge->entry == entry)
            return edge;
    edge = new_edge(profile, site, entry->block->shape.address);
    set_callee(profile, edge, jg_ledger_owner(entry, 0), entry);
    entry->was_called = true;
    if (profile->map.merges_versions)
        jg_table_add(&profile->returning_edges, entry_hash(site, entry), edge);
    return edge;
}

/* The table has at most one edge for a site and a target. */
static struct jg_edge *known_edge(struct jg_profile *profile, const struct jg_ledger *site,
                                  uint64_t target, bool is_jump)
{
    struct jg_probe probe = jg_table_probe(&profile->edge_table, edge_hash(site, target));
    struct jg_edge *edge = NULL;
    while ((edge = jg_probe_next(&probe)))
        if (edge->site == site && edge->target == target && edge->is_jump == is_jump)
            break;
    return edge;
}

static struct jg_edge *replace_edge(struct jg_profile *profile, const struct jg_edge *old,
                                    struct jg_edge *edge)
{
    uint64_t hash = edge_hash(edge->site, edge->target);
    jg_table_remove(&profile->edge_table, hash, old);
    jg_table_add(&profile->edge_table, hash, edge);
    return edge;
}

static __attribute__((noinline)) struct jg_edge *
renew_edge(struct jg_profile *profile, struct jg_ledger *site, uint64_t target, struct jg_edge *old)
{
    struct jg_region *region = jg_code_map_find(&profile->map, target);
    bool is_native = region && region->is_native;
    const struct jg_block *block = is_native ? NULL : jg_jit_block_at(profile, target);
    if (block && block->ledger)
        return replace_edge(profile, old, edge_to_entry(profile, site, block->ledger));
    struct jg_edge *edge = new_edge(profile, site, target);
    set_callee(profile, edge, region, NULL);
    /* An edge to JIT code that has not run yet lasts only until jg_entry_opened. */
    return is_native ? replace_edge(profile, old, edge) : edge;
}

struct jg_edge *jg_current_edge(struct jg_profile *profile, struct jg_ledger *site, uint64_t target)
{
    struct jg_edge **recent = jg_recent_edge(profile, site, target);
    if (jg_edge_holds(*recent, site, target))
        return *recent;
    struct jg_edge *edge = known_edge(profile, site, target, false);
    return edge && !*edge->is_stale ? (*recent = edge) : NULL;
}

struct jg_edge *jg_edge_for(struct jg_profile *profile, struct jg_ledger *site, uint64_t target)
{
    struct jg_edge *edge = jg_current_edge(profile, site, target);
    return edge ? edge
                : renew_edge(profile, site, target, known_edge(profile, site, target, false));
}

void jg_count_jump(struct jg_profile *profile, struct jg_ledger *site, uint64_t target)
{
    struct jg_edge *edge = known_edge(profile, site, target, true);
    if (!edge) {
        edge = new_edge(profile, site, target);
        edge->is_jump = true;
        edge->is_stale = &never;
        jg_table_add(&profile->edge_table, edge_hash(site, target), edge);
    }
    edge->count -= profile->collect_mask;
}

struct jg_edge *jg_edge_into(struct jg_profile *profile, struct jg_ledger *site,
                             struct jg_ledger *callee)
{
    uint64_t target = callee->block->shape.address;
    struct jg_edge *old = known_edge(profile, site, target, false);
    if (old && old->entry == callee)
        return old;
    struct jg_edge *edge = new_edge(profile, site, target);
    edge->is_stale = &always;
    edge->region = callee->region;
    edge->entry = callee;
    edge->function = callee->function;
    edge->context = callee->context;
    return replace_edge(profile, old, edge);
}

/* Tells the start of a call from a later loop back to the function's entry. */
static bool is_just_entered(const struct jg_profile *profile)
{
    const struct jg_stack *stack = &profile->stack;
    if (!(stack->top->flags & JG_FRAME_MEASURED))
        return true;
    return !profile->tally.words[0] && !stack->measure->has_costs;
}

void jg_entry_opened(struct jg_profile *profile, struct jg_ledger *entry)
{
    struct jg_frame *frame = profile->stack.top;
    struct jg_edge *old = frame->edge;
    if (!old || old->target != entry->block->shape.address || old->entry == entry ||
        !is_just_entered(profile))
        return;
    struct jg_ledger *site = old->site;
    uint64_t count = old->count ? -profile->collect_mask : 0;
    old->count -= count;
    if (!old->entry && old->is_stale == &always && !old->count && !old->costs)
        profile->spare_edge = old;
    struct jg_edge *known = known_edge(profile, site, old->target, false);
    struct jg_edge *edge = replace_edge(profile, known, edge_to_entry(profile, site, entry));
    edge->count += count;
    frame->edge = edge;
    frame->running = entry->function;
    if (frame->flags & JG_FRAME_MEASURED)
        profile->stack.measure->edge = edge;
}
