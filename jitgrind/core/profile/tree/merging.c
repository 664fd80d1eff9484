#include "profile/tree/merging.h"

#include "base/text.h"

enum {
    MAGNITUDES = 8 * 62,
    PATHS_BETWEEN_RELEASES = 1024,
};

/* What becomes of a path. */
union fate {
    uint64_t instructions; /* with those of its callees */
    struct jg_path *heir;  /* then its copy, or that of its nearest ancestor that has one */
};

/* Grows with the logarithm of `value`, by eight for each doubling. */
static unsigned magnitude(uint64_t value)
{
    unsigned halvings = value < 16 ? 0 : 60 - (unsigned)__builtin_clzll(value);
    return 8 * halvings + (unsigned)(value >> halvings);
}

/* Leaves in each path's `number` the index of its parent. */
static void sum_instructions(const struct jg_call_tree *tree, union fate *fates)
{
    struct jg_path **paths = tree->paths.all.items;
    for (size_t i = 0; i < tree->paths.all.count; i++) {
        paths[i]->number = (uint32_t)i;
        fates[i].instructions = jg_path_instructions(tree, paths[i]);
    }
    for (size_t i = tree->paths.all.count; i--;) {
        if (paths[i]->parent) {
            paths[i]->number = paths[i]->parent->number;
            fates[paths[i]->number].instructions += fates[i].instructions;
        }
    }
}

/* The least magnitude, above 0, that no more than `wanted` paths reach. */
static unsigned least_kept(const union fate *fates, size_t count, size_t wanted)
{
    size_t counts[MAGNITUDES] = {0};
    for (size_t i = 0; i < count; i++)
        counts[magnitude(fates[i].instructions)]++;
    unsigned least = MAGNITUDES;
    while (least > 1 && counts[least - 1] <= wanted)
        wanted -= counts[--least];
    return least;
}

static struct jg_path *keep(struct jg_call_tree *tree, const struct jg_path *path,
                            struct jg_path *parent)
{
    struct jg_path copy = *path;
    copy.parent = parent;
    copy.costs = NULL;
    struct jg_path *kept = jg_add_path(tree, &copy);
    if (path->costs)
        jg_add_costs(tree->columns, jg_path_costs(tree, kept), path->costs);
    return kept;
}

static void merge(struct jg_call_tree *tree, const struct jg_path *path, struct jg_path *heir)
{
    if (!jg_path_has_counted(tree, path))
        return;
    struct jg_path *merged =
        jg_extend_path(tree, heir, JG_PATH_MERGED, &tree->merged_keys[path->role], NULL);
    jg_add_path_costs(tree, jg_path_costs(tree, merged), path);
    tree->merged += path->kind != JG_PATH_MERGED;
}

/* The table and the list stay, as they will fill up again. No path leaves more than one in its
 * place, so the new list never overtakes the old one. */
static struct jg_paths start_again(struct jg_call_tree *tree)
{
    struct jg_paths old = jg_take_paths(tree);
    tree->paths = (struct jg_paths){.table = old.table, .all = old.all};
    jg_table_empty(&tree->paths.table);
    tree->paths.all.count = 0;
    return old;
}

void jg_merge_cheap_paths(struct jg_call_tree *tree, size_t count)
{
    union fate *fates = jg_reallocate(NULL, tree->paths.all.count * sizeof *fates);
    sum_instructions(tree, fates);
    unsigned least = least_kept(fates, tree->paths.all.count, count);
    struct jg_paths old = start_again(tree);
    for (size_t i = 0; i < old.all.count; i++) {
        const struct jg_path *path = old.all.items[i];
        /* The arena has the paths in order, each before its costs. The new ones reuse its room. */
        if (i % PATHS_BETWEEN_RELEASES == 0)
            jg_arena_free_before(&old.arena, path);
        bool is_dear = magnitude(fates[i].instructions) >= least && path->kind != JG_PATH_MERGED;
        fates[i].heir = path->parent ? fates[path->number].heir : NULL;
        if (is_dear || path->kind == JG_PATH_TOP || path->kind == JG_PATH_THREAD)
            fates[i].heir = keep(tree, path, fates[i].heir);
        else
            merge(tree, path, fates[i].heir);
    }
    jg_arena_free(&old.arena);
    jg_release(fates);
}
