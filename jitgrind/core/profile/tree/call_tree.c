#include "profile/tree/call_tree.h"

#include "base/text.h"

enum {
    ORDERED_FUNCTIONS = 8
};

/* The innermost JIT and interpreted functions of a stack, each once, the innermost first. */
struct order {
    const struct jg_function *functions[ORDERED_FUNCTIONS];
};

static const struct jg_function *function_of(const struct jg_path *path)
{
    if (path->kind == JG_PATH_ROLE)
        path = path->parent;
    if (path->edge)
        return path->edge->callee;
    if (path->kind == JG_PATH_INTERPRETED)
        return &((const struct jg_interpreted *)path->key)->function;
    if (path->kind == JG_PATH_UNCALLED && path->key)
        return ((const struct jg_counters *)path->key)->function;
    return NULL;
}

static struct order order_of(const struct jg_path *path)
{
    struct order order = {{NULL}};
    for (unsigned count = 0; path && count < ORDERED_FUNCTIONS; path = path->parent) {
        const struct jg_function *function = function_of(path);
        if (!function || !function->is_jit)
            continue;
        unsigned place = 0;
        while (place < count && order.functions[place] != function)
            place++;
        order.functions[place] = function;
        count += place == count;
    }
    return order;
}

static bool is_first(const struct jg_path *path)
{
    const struct jg_function *function = function_of(path);
    /* Most callees are not on the stack, and this spares them the walk. */
    if (path->edge && !function->is_active)
        return true;
    for (const struct jg_path *above = path->parent; above; above = above->parent)
        if (function_of(above) == function)
            return false;
    return true;
}

/* Recursion goes back to an ancestor in the same function, if that loses nothing but repetitions.
 * The two stacks must hold the same set of functions, so that every inclusive cost stays exact.
 * And they must have the same order, since a runtime's helper serves the innermost of those. */
static struct jg_path *fold(const struct jg_path *path)
{
    const struct jg_function *function = function_of(path);
    struct order order = order_of(path);
    for (struct jg_path *above = path->parent; above; above = above->parent) {
        if (function_of(above) == function && above->role == path->role) {
            struct order other = order_of(above);
            if (jg_bytes_equal(&order, &other, sizeof order))
                return above;
        }
        if (above->is_first)
            break;
    }
    return NULL;
}

/* Blocks overlap, so several edges may start at one instruction. They share a path, or the paths
 * would multiply with each level of calls. */
static uint64_t site_of(const struct jg_path *path)
{
    if (!path->edge || !jg_has_site(path->kind))
        return 0;
    return jg_block_end(jg_visible_site(path->edge->site)->block);
}

static uint64_t path_hash(const struct jg_path *path)
{
    return jg_hash_pair((uintptr_t)path->parent, (uintptr_t)path->key + (site_of(path) << 20));
}

static bool lists_children(const struct jg_path *parent)
{
    return parent && parent->listed_children <= JG_LISTED_CHILDREN;
}

static void add_child(struct jg_table *table, struct jg_path *child)
{
    struct jg_path *parent = child->parent;
    if (!lists_children(parent)) {
        jg_table_add(table, path_hash(child), child);
        return;
    }
    child->older_sibling = parent->newest_child;
    parent->newest_child = child;
    parent->listed_children++;
    for (; child && !lists_children(parent); child = child->older_sibling)
        jg_table_add(table, path_hash(child), child);
}

static void remove_newest_child(struct jg_table *table, const struct jg_path *child)
{
    if (!lists_children(child->parent)) {
        jg_table_remove(table, path_hash(child), child);
        return;
    }
    child->parent->newest_child = child->older_sibling;
    child->parent->listed_children--;
}

struct jg_path *jg_add_path(struct jg_call_tree *tree, const struct jg_path *path)
{
    struct jg_paths *paths = &tree->paths;
    struct jg_path *added = paths->spare ? paths->spare : JG_NEW(&paths->arena, struct jg_path);
    paths->spare = NULL;
    *added = *path;
    added->newest_child = NULL;
    added->listed_children = 0;
    add_child(&paths->table, added);
    JG_PUSH(&paths->all, added);
    return added;
}

static bool is_same_step(const struct jg_path *path, const struct jg_path *wanted)
{
    return path->key == wanted->key && path->kind == wanted->kind &&
           (path->edge == wanted->edge || site_of(path) == site_of(wanted));
}

static struct jg_path *find_path(struct jg_call_tree *tree, const struct jg_path *wanted)
{
    struct jg_path *path = NULL;
    if (lists_children(wanted->parent)) {
        for (path = wanted->parent->newest_child; path && !is_same_step(path, wanted);)
            path = path->older_sibling;
        return path;
    }
    struct jg_probe probe = jg_table_probe(&tree->paths.table, path_hash(wanted));
    while ((path = jg_probe_next(&probe)))
        if (path->parent == wanted->parent && is_same_step(path, wanted))
            break;
    return path;
}

static struct jg_path *new_path(struct jg_call_tree *tree, struct jg_path path)
{
    if (path.kind == JG_PATH_ROLE || path.kind == JG_PATH_MERGED) {
        const char *keys = path.kind == JG_PATH_ROLE ? tree->role_keys : tree->merged_keys;
        path.role = (uint8_t)((const char *)path.key - keys);
    } else if (path.parent) {
        path.role = path.parent->role;
    }
    if (path.kind != JG_PATH_ROLE && function_of(&path)) {
        path.is_first = is_first(&path);
        path.folded_to = path.is_first ? NULL : fold(&path);
        path.is_folded = path.folded_to;
    }
    return jg_add_path(tree, &path);
}

struct jg_path *jg_extend_path(struct jg_call_tree *tree, struct jg_path *parent,
                               enum jg_path_kind kind, const void *key, const struct jg_edge *edge)
{
    const void *step_key = jg_has_site(kind) ? edge : key;
    struct jg_step *step = jg_cached_step(tree, parent, step_key);
    if (step->from == parent && step->key == step_key && step->to)
        return step->to;
    struct jg_path wanted = {.parent = parent, .key = key, .edge = edge, .kind = kind};
    struct jg_path *path = find_path(tree, &wanted);
    if (!path)
        path = new_path(tree, wanted);
    *step = (struct jg_step){parent, step_key, path->is_folded ? path->folded_to : path};
    return step->to;
}

struct jg_path *jg_path_in_role(struct jg_call_tree *tree, struct jg_path *path, unsigned role)
{
    if (path->role != role && path->kind == JG_PATH_ROLE)
        path = path->parent;
    if (path->role == role)
        return path;
    return jg_extend_path(tree, path, JG_PATH_ROLE, &tree->role_keys[role], NULL);
}

bool jg_forget_newest_path(struct jg_call_tree *tree, const struct jg_edge *edge)
{
    struct jg_path *path = JG_LAST(&tree->paths.all);
    if (path->key != edge || !jg_is_provisional(edge) || jg_path_has_counted(tree, path))
        return false;
    remove_newest_child(&tree->paths.table, path);
    *jg_cached_step(tree, path->parent, path->key) = (struct jg_step){0};
    tree->paths.all.count--;
    tree->paths.spare = path;
    return true;
}

uint64_t *jg_path_costs(struct jg_call_tree *tree, struct jg_path *path)
{
    if (!path->costs)
        path->costs = jg_new_costs(tree->columns, &tree->paths.arena);
    return path->costs;
}

bool jg_path_has_counted(const struct jg_call_tree *tree, const struct jg_path *path)
{
    const uint64_t *packed = path->packed.words;
    return !path->is_folded && (path->calls | packed[0] | packed[1] | packed[2] ||
                                jg_has_costs(tree->columns, path->costs));
}

void jg_add_path_costs(const struct jg_call_tree *tree, uint64_t *sum, const struct jg_path *path)
{
    jg_add_tally(tree->columns, sum, &path->packed);
    if (!path->is_folded && path->costs)
        jg_add_costs(tree->columns, sum, path->costs);
}

struct jg_paths jg_take_paths(struct jg_call_tree *tree)
{
    struct jg_paths paths = tree->paths;
    tree->paths = (struct jg_paths){0};
    tree->generation++;
    jg_fill(tree->cache, 0, sizeof tree->cache);
    return paths;
}

void jg_free_paths(struct jg_paths paths)
{
    JG_VECTOR_FREE(&paths.all);
    jg_table_free(&paths.table);
    jg_arena_free(&paths.arena);
}
