/* Finding the edge for a call. */
#ifndef JG_PROFILE_EDGES_H
#define JG_PROFILE_EDGES_H

#include "profile/profile.h"

/* A cache in front of the table. It is indexed by target too, so that a call site with many
 * targets is no slower than one with a single target. */
static inline struct jg_edge **jg_recent_edge(struct jg_profile *profile,
                                              const struct jg_ledger *site, uint64_t target)
{
    return &profile->recent_edges[((uintptr_t)site >> 3 ^ target ^ target >> 4) % JG_RECENT_EDGES];
}

static inline bool jg_edge_holds(const struct jg_edge *edge, const struct jg_ledger *site,
                                 uint64_t target)
{
    return edge->site == site && edge->target == target && !*edge->is_stale;
}

/* The edge that this transfer took before, if it still holds; or NULL. */
struct jg_edge *jg_current_edge(struct jg_profile *profile, struct jg_ledger *site,
                                uint64_t target);

/* The same, but makes a new one if needed. */
struct jg_edge *jg_edge_for(struct jg_profile *profile, struct jg_ledger *site, uint64_t target);

/* Counts an indirect jump within a function, for --collect-jumps. */
void jg_count_jump(struct jg_profile *profile, struct jg_ledger *site, uint64_t target);

/* An edge to the code that `callee` counted, for a call that was made before it could be seen. */
struct jg_edge *jg_edge_into(struct jg_profile *profile, struct jg_ledger *site,
                             struct jg_ledger *callee);

/* A call is recorded before its target is found to be new or changed. This puts it right. */
void jg_entry_opened(struct jg_profile *profile, struct jg_ledger *entry);

/* The context of the running code, and that of a thread's root. */
const struct jg_context *jg_current_context(const struct jg_profile *profile);
const struct jg_context *jg_root_context(struct jg_profile *profile, uint32_t thread);

#endif
