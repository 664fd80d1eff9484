/* A perf map has no times. They are worked out from the order of the entries for an address, and
 * the order in which new code began to run there. */
#ifndef JG_PROFILE_DATING_H
#define JG_PROFILE_DATING_H

#include "profile/profile.h"

/* Sets `began` back in the regions that only a perf map has named, where the entry came late.
 * `ledgers` are all those of JIT code, each under the time of its birth and in that order. */
void jg_date_perf_map(const struct jg_code_map *map, const struct jg_keyed *ledgers, size_t count);

#endif
