/* Keeps the call tree within its limit. To refuse new paths would lose the steady state of a
 * program to its start-up, so the cheapest ones make room. */
#ifndef JG_PROFILE_MERGING_H
#define JG_PROFILE_MERGING_H

#include "profile/tree/call_tree.h"

/* The self cost in instructions, which is all that a walk of the whole tree can afford. */
static inline uint64_t jg_path_instructions(const struct jg_call_tree *tree,
                                            const struct jg_path *path)
{
    uint64_t count = jg_tally_lane(path->packed.words[0], JG_TOP_LANE);
    return count + (!path->is_folded && path->costs ? path->costs[tree->columns->of[JG_IR]] : 0);
}

/* Keeps at most `count` paths: those with the most instructions, callees included. The cost of each
 * other path goes to a merged one below its nearest ancestor that is kept. */
void jg_merge_cheap_paths(struct jg_call_tree *tree, size_t count);

#endif
