/* Costs by calling context, for --stacks. A path is one node of a tree: it stands for all the
 * calls that led from a thread's name to a function, and holds that function's self cost there.
 *
 * A path points to the edge by which it was entered, and has no name of its own. So a name that
 * comes late labels the path without changing the tree. */
#ifndef JG_PROFILE_CALL_TREE_H
#define JG_PROFILE_CALL_TREE_H

#include "profile/graph/edges.h"

enum {
    JG_CACHED_STEPS = 1 << 12,
    JG_LISTED_CHILDREN = 6,
    JG_ROLE_COUNT = 7, /* in the order of jitgrind.h; 0 is none */
};

/* How a path extends its parent, and what its key is. */
enum jg_path_kind {
    JG_PATH_TOP,      /* has no parent: the thread, if threads are kept apart, or NULL */
    JG_PATH_THREAD,   /* the thread's name */
    JG_PATH_UNCALLED, /* code at the bottom of a stack, or after a handler: its counters or NULL */
    JG_PATH_CALL,     /* something that stands for the callee; the calling instruction counts too */
    JG_PATH_JUMP,     /* the same */
    JG_PATH_DISPATCH, /* a jump from a frame that is left out: the callee alone */
    JG_PATH_INTERPRETED, /* a jg_interpreted */
    JG_PATH_ROLE,        /* the parent once more, under another role: a byte of `role_keys` */
    JG_PATH_MERGED,      /* what was cut off below the parent: a byte of `merged_keys` */
};

/* A function that an interpreter has announced. Its `module` is the source file, or NULL. */
struct jg_interpreted {
    struct jg_function function;
    uint32_t line;
};

struct jg_path {
    uint64_t calls;
    struct jg_tally packed; /* the self cost is this and `costs` */
    struct jg_path *parent;
    union {
        uint64_t *costs;           /* by column, or NULL */
        struct jg_path *folded_to; /* an ancestor, which counts in this one's place */
    };
    /* A few children are kept in a list, which is near in memory. More go to the tree's table. */
    struct jg_path *newest_child;
    struct jg_path *older_sibling;
    const void *key;
    const struct jg_edge *edge; /* the first that made this call, jump or dispatch */
    uint32_t number;            /* for whoever walks the tree */
    uint8_t kind;
    uint8_t role;
    uint8_t listed_children; /* above JG_LISTED_CHILDREN, all are in the table */
    bool is_first : 1;       /* none of its ancestors is in its function */
    bool is_folded : 1;
};

/* Where `key` leads from `from`. For a call or jump, the key is the edge. */
struct jg_step {
    const struct jg_path *from;
    const void *key;
    struct jg_path *to;
};

/* What a zero or a merge replaces. */
struct jg_paths {
    struct jg_arena arena;
    struct jg_table table;           /* by parent and key, of those that are in no list */
    JG_VECTOR(struct jg_path *) all; /* each after its parent */
    struct jg_path *spare;
};

struct jg_call_tree {
    const struct jg_columns *columns;
    struct jg_paths paths;
    uint64_t generation; /* when it changes, every pointer to a path is void */
    size_t limit;        /* the number of paths at which the cheapest are merged */
    uint64_t merged;     /* how many were, since the last zero */
    char role_keys[JG_ROLE_COUNT];
    char merged_keys[JG_ROLE_COUNT];
    struct jg_step cache[JG_CACHED_STEPS];
};

static inline bool jg_has_site(enum jg_path_kind kind)
{
    return kind == JG_PATH_CALL || kind == JG_PATH_JUMP;
}

static inline struct jg_step *jg_cached_step(struct jg_call_tree *tree, const struct jg_path *from,
                                             const void *key)
{
    return &tree->cache[((uintptr_t)from * 5 ^ (uintptr_t)key) / 8 % JG_CACHED_STEPS];
}

/* The path that extends `parent` by `key`, which is made if there is none. For a recursive call it
 * may be an ancestor. */
struct jg_path *jg_extend_path(struct jg_call_tree *tree, struct jg_path *parent,
                               enum jg_path_kind kind, const void *key, const struct jg_edge *edge);

/* The same stack under another role. What extends it has that role too. */
struct jg_path *jg_path_in_role(struct jg_call_tree *tree, struct jg_path *path, unsigned role);

/* Adds a copy of `path`, which is not in the tree yet. */
struct jg_path *jg_add_path(struct jg_call_tree *tree, const struct jg_path *path);

/* Removes the newest path if it is that of this provisional edge, and has counted nothing. Returns
 * whether it did. */
bool jg_forget_newest_path(struct jg_call_tree *tree, const struct jg_edge *edge);

/* The unpacked part of a path's cost. */
uint64_t *jg_path_costs(struct jg_call_tree *tree, struct jg_path *path);

bool jg_path_has_counted(const struct jg_call_tree *tree, const struct jg_path *path);
void jg_add_path_costs(const struct jg_call_tree *tree, uint64_t *sum, const struct jg_path *path);

/* Leaves the tree empty, and returns its paths for jg_free_paths. */
struct jg_paths jg_take_paths(struct jg_call_tree *tree);
void jg_free_paths(struct jg_paths paths);

#endif
