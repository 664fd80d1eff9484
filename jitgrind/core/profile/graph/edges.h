/* The call graph. An edge holds the number and the inclusive cost of the calls from one place to
 * another. This file finds the edge for a call. */
#ifndef JG_PROFILE_EDGES_H
#define JG_PROFILE_EDGES_H

#include "profile/blocks/counters.h"

enum {
    JG_CACHED_EDGES = 1 << 15
};

/* The calls from the last instruction of `site` to one address, while one piece of code was there.
 * An indirect jump within a function is one too, if jumps are collected. */
struct jg_edge {
    uint64_t target;
    const bool *is_stale;         /* other code may be at the target now */
    struct jg_function *callee;   /* a stand-in if the target had no name */
    struct jg_function *function; /* as in the target's counters: NULL without a name */
    /* With --stacks: a path from which it was taken lately, or NULL; and where that led. */
    const struct jg_path *path_before;
    struct jg_path *path_after;
    uint64_t count;
    struct jg_tally packed; /* the inclusive cost is this and `costs` */
    struct jg_counters *site;
    uint64_t *costs;                  /* by column, or NULL */
    struct jg_region *region;         /* at the target; NULL in unnamed JIT memory */
    struct jg_counters *entry;        /* for JIT code: a late name for it names the callee */
    struct jg_counters *skipped;      /* the latest that was charged to this call */
    const struct jg_context *context; /* the callee's */
    struct jg_edge *next_recent;
    bool is_jump;
    bool is_recent;
    bool is_pinned; /* generated code counts here without asking, so it stays recent */
};

struct jg_edges {
    struct jg_code_map *map;
    struct jg_counter_sets *sets; /* an edge shares their arena, to be near its site */
    struct jg_table table;        /* by site and target */
    struct jg_table by_entry;     /* by site and entry, for merged versions, which come back */
    struct jg_table contexts;
    /* The edges that may have counted since the last zero. Only these are ever at hand, or know of
     * paths. */
    struct jg_edge *recent;
    struct jg_edge *spare;            /* one that has turned out to be needless */
    struct jg_function stub_function; /* all PLT entries */
    struct jg_edge no_edge;           /* matches no transfer */
    struct jg_edge *cache[JG_CACHED_EDGES];
};

void jg_edges_init(struct jg_edges *edges, struct jg_counter_sets *sets);
void jg_edges_free(struct jg_edges *edges);

/* Due before an edge counts. The functions below have done it for the edge that they return. */
static inline struct jg_edge *jg_use_edge(struct jg_edges *edges, struct jg_edge *edge)
{
    if (!edge->is_recent) {
        edge->is_recent = true;
        edge->next_recent = edges->recent;
        edges->recent = edge;
    }
    return edge;
}

/* A cache in front of the table. It is indexed by target too, so that a call site with many
 * targets is no slower than one with a single target. */
static inline struct jg_edge **jg_cached_edge(struct jg_edges *edges,
                                              const struct jg_counters *site, uint64_t target)
{
    return &edges->cache[((uintptr_t)site >> 3 ^ target ^ target >> 4) % JG_CACHED_EDGES];
}

static inline bool jg_edge_holds(const struct jg_edge *edge, const struct jg_counters *site,
                                 uint64_t target)
{
    return edge->site == site && edge->target == target && !*edge->is_stale;
}

/* The edge of this transfer if it is at hand and still holds; or NULL. Most sites have one target,
 * and asking the site first spares them a miss in the host's cache. */
static inline struct jg_edge *jg_edge_at_hand(struct jg_edges *edges, struct jg_counters *site,
                                              uint64_t target)
{
    struct jg_edge *edge = site->first_edge;
    if (edge && edge->target == target && !*edge->is_stale)
        return edge;
    edge = *jg_cached_edge(edges, site, target);
    return jg_edge_holds(edge, site, target) ? edge : NULL;
}

/* The edge that this transfer took before, if it still holds; or NULL. */
struct jg_edge *jg_current_edge(struct jg_edges *edges, struct jg_counters *site, uint64_t target);

/* The same, but makes a new one if needed. */
struct jg_edge *jg_edge_for(struct jg_edges *edges, struct jg_counters *site, uint64_t target);

/* The edge of an indirect jump within a function, for --collect-jumps. */
struct jg_edge *jg_jump_edge(struct jg_edges *edges, struct jg_counters *site, uint64_t target);

/* An edge to the code that `callee` counted, for a call that was made before it could be seen. */
struct jg_edge *jg_edge_into(struct jg_edges *edges, struct jg_counters *site,
                             struct jg_counters *callee);

/* Whether it was made for a single call, into JIT code that had not run yet. */
bool jg_is_provisional(const struct jg_edge *edge);

/* The call along `old` has turned out to enter the code that `entry` counts. Returns the right
 * edge, and moves `calls` of the count there. `may_reuse` says that nothing else points to `old`.
 */
struct jg_edge *jg_redirect_edge(struct jg_edges *edges, struct jg_edge *old,
                                 struct jg_counters *entry, uint64_t calls, bool may_reuse);

bool jg_edge_has_counted(const struct jg_columns *columns, const struct jg_edge *edge);

/* Zeroes the recent edges, after the counters. One that had counted nothing is no longer recent. */
void jg_zero_edges(struct jg_edges *edges, const struct jg_columns *columns);

/* Due when the call tree has been replaced. */
void jg_forget_paths_of_edges(struct jg_edges *edges);

/* Adds an edge's inclusive cost to `sum`. */
void jg_add_edge_costs(const struct jg_columns *columns, uint64_t *sum, const struct jg_edge *edge);

/* The context of the function at the bottom of a thread's stack. */
const struct jg_context *jg_root_context(struct jg_edges *edges, uint32_t thread);

#endif
