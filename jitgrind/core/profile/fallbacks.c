#include "profile/fallbacks.h"

#include "base/limits.h"
#include "base/text.h"
#include "base/tiers.h"
#include "profile/stacks/paths.h"
#include "profile/tree/merging.h"

enum {
    LOOK_AHEAD = 8 /* in paths */
};

/* One version of a function, with the instructions of all the paths that serve it. */
struct owner {
    const struct jg_function *function;
    const char *tier;
    uint64_t instructions;
    uint32_t number;
};

struct owners {
    JG_VECTOR(struct owner *) all; /* the first stands for none */
    struct jg_table table;
    struct jg_arena arena;
};

static uint32_t owner_number(struct owners *owners, const struct jg_function *function,
                             const char *tier)
{
    uint64_t hash = jg_hash_word((uintptr_t)function);
    struct jg_probe probe = jg_table_probe(&owners->table, hash);
    struct owner *owner = NULL;
    while ((owner = jg_probe_next(&probe)))
        if (owner->function == function)
            return owner->number;
    owner = JG_NEW(&owners->arena, struct owner);
    *owner = (struct owner){function, tier, 0, (uint32_t)owners->all.count};
    jg_table_add(&owners->table, hash, owner);
    JG_PUSH(&owners->all, owner);
    return owner->number;
}

/* The code may have got its name since the edge was made. */
static const struct jg_function *callee_of(const struct jg_edge *edge)
{
    const struct jg_region *region = edge->entry ? jg_instruction_owner(edge->entry, 0) : NULL;
    return region && region->function ? region->function : edge->callee;
}

/* Native code, and stubs, which have no tier, work for their caller. */
static uint32_t find_owner(struct owners *owners, const struct jg_path *path)
{
    if (path->kind == JG_PATH_INTERPRETED)
        return owner_number(owners, &((const struct jg_interpreted *)path->key)->function,
                            "interpreted");
    const struct jg_function *callee = path->edge ? callee_of(path->edge) : NULL;
    if (callee && callee->tier)
        return owner_number(owners, callee, callee->tier);
    bool is_unknown = callee && callee->is_jit && !callee->name;
    return path->parent && !is_unknown ? path->parent->number : 0;
}

/* A walk would otherwise spend its time waiting for each edge, and then for its callee. */
static void prefetch(const struct jg_edge *later, const struct jg_edge *sooner)
{
    if (later) {
        __builtin_prefetch(&later->callee);
        __builtin_prefetch(&later->entry);
    }
    if (sooner)
        __builtin_prefetch(sooner->entry ? (void *)&sooner->entry->region : sooner->callee);
}

static void find_owners(struct owners *owners, struct jg_running *running)
{
    jg_charge_path(running, JG_TALLY_WORDS);
    owner_number(owners, NULL, NULL);
    struct jg_path **paths = running->tree->paths.all.items;
    size_t count = running->tree->paths.all.count;
    for (size_t i = 0; i < count; i++) {
        if (i + 2 * LOOK_AHEAD < count)
            prefetch(paths[i + 2 * LOOK_AHEAD]->edge, paths[i + LOOK_AHEAD]->edge);
        paths[i]->number = find_owner(owners, paths[i]);
        owners->all.items[paths[i]->number]->instructions +=
            jg_path_instructions(running->tree, paths[i]);
    }
}

static void free_owners(struct owners *owners)
{
    JG_VECTOR_FREE(&owners->all);
    jg_table_free(&owners->table);
    jg_arena_free(&owners->arena);
}

static struct jg_tier_cost *cost_in(struct jg_fallback *fallback, const char *tier)
{
    JG_EACH (cost, &fallback->tiers)
        if (jg_text_equal(cost->tier, tier))
            return cost;
    JG_PUSH(&fallback->tiers, (struct jg_tier_cost){.tier = tier});
    return &JG_LAST(&fallback->tiers);
}

static void update(struct jg_fallback *fallback, const struct owners *owners)
{
    const struct jg_function *function = fallback->function;
    JG_EACH (cost, &fallback->tiers)
        cost->latest = 0;
    for (size_t i = 1; i < owners->all.count; i++) {
        const struct owner *owner = owners->all.items[i];
        if (jg_differ_only_in_tier(owner->function->name, function->name) &&
            jg_is_lower_tier(owner->tier, function->tier))
            cost_in(fallback, owner->tier)->latest += owner->instructions;
    }
}

uint32_t jg_begin_fallback(struct jg_fallbacks *fallbacks, struct jg_running *running,
                           const struct jg_function *function)
{
    if (!running->tree || !running->thread || fallbacks->all.count == JG_MAX_FALLBACKS)
        return 0;
    JG_EACH (old, &fallbacks->all)
        if (old->function == function)
            return 0;
    struct owners owners = {0};
    find_owners(&owners, running);
    JG_EACH (old, &fallbacks->all) {
        if (!old->has_ended && jg_differ_only_in_tier(old->function->name, function->name)) {
            update(old, &owners);
            old->has_ended = true;
        }
    }
    struct jg_fallback fallback = {.function = function};
    update(&fallback, &owners);
    JG_EACH (cost, &fallback.tiers)
        cost->before = cost->latest;
    JG_PUSH(&fallbacks->all, fallback);
    free_owners(&owners);
    return (uint32_t)fallbacks->all.count;
}

void jg_update_fallbacks(struct jg_fallbacks *fallbacks, struct jg_running *running)
{
    if (!fallbacks->all.count)
        return;
    struct owners owners = {0};
    find_owners(&owners, running);
    JG_EACH (fallback, &fallbacks->all)
        if (!fallback->has_ended)
            update(fallback, &owners);
    free_owners(&owners);
}

void jg_clear_fallbacks(struct jg_fallbacks *fallbacks)
{
    JG_EACH (fallback, &fallbacks->all)
        JG_VECTOR_FREE(&fallback->tiers);
    JG_VECTOR_FREE(&fallbacks->all);
}
