/* The call graph, and inclusive costs that count nothing twice in a cycle. */
#ifndef ANNOTATE_GRAPH_H
#define ANNOTATE_GRAPH_H

#include "profile/profile.h"

struct call_list {
    const struct call **items;
    size_t count;
};

struct graph_node {
    struct call_list callers, callees;
    int64_t times_called;
    size_t cycle; /* the same for functions that can reach each other */
    bool is_in_cycle;
    bool is_upper_bound; /* in a cycle, for which the profile does not have the exact cost */
    int64_t *inclusive;
};

/* Returns a node for each function, by its index. The profile must have been read with KEEP_CALLS,
 * and owns the result. */
struct graph_node *graph_build(struct profile *profile);

#endif
