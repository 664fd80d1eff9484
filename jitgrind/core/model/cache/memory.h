/* The general hierarchy: caches and TLBs with every feature that the options offer. memory.c builds
 * it, first_level.c takes each access, and outer_levels.c takes those that miss. */
#ifndef JG_MODEL_CACHE_MEMORY_H
#define JG_MODEL_CACHE_MEMORY_H

#include "model/cache/causes.h"
#include "model/cache/evictions.h"
#include "model/cache/tlb.h"

/* A filter's slot holds the newest line of its set. With a low bit set, it passes no address. */
enum {
    JG_SLOT_CLOSED = 1, /* added to the line if its next use must reach the model */
    JG_SLOT_EMPTY = 2,
};

/* The first level for instructions or for data. */
struct jg_side {
    struct jg_cache cache;
    /* The filter for fetches or reads. A slot is closed unless the TLB has marked its page. */
    uint64_t *slots;
    /* That for writes, which also needs a dirty line. Without write-backs it is `slots` itself. */
    uint64_t *write_slots;
    uint64_t *owners;         /* for each entry, if eviction pairs are recorded */
    struct jg_causes *causes; /* or NULL */
    struct jg_tlb tlb;
};

struct jg_memory {
    struct jg_side code, data;
    struct jg_outer_cache middle; /* zeroed with only two levels */
    struct jg_outer_cache last;
    enum jg_inclusion inclusion;
    bool expects_miss; /* a hint: the second level did not have its last line, but for a prefetch */
    uint64_t dirty_flag; /* what a write sets in its entry: 0 without write-backs */
    uint64_t prefetches;
    size_t prefetcher_count;
    struct jg_active_prefetcher {
        const struct jg_prefetcher *model;
        void *state;
    } prefetchers[JG_PREFETCHER_COUNT];
    struct jg_outer_cache second_tlb;
    struct jg_outer_cache second_code_tlb; /* zeroed if code shares `second_tlb` */
    struct jg_evictions evictions;
};

/* `sees_every_access` rules out the shortcuts for hits. */
jg_access_function *jg_choose_access_function(const struct jg_memory *memory,
                                              enum jg_access_kind kind, bool sees_every_access);

/* Starts loading what a miss of the second level would need. Called early enough, this overlaps
 * with the host's wait for the program's own access. */
void jg_outer_preload(const struct jg_memory *memory, uint64_t address);

/* The outer levels do not know the kind of access. They return the events of a fetch, which
 * shifted left by the kind are those of any kind, and JG_MEMORY_PREFETCHES. */

/* Serves an access that missed the first level. `instruction` is 0 for a fetch. */
jg_event_set jg_outer_access(struct jg_memory *memory, uint64_t address, uint32_t size,
                             uint64_t instruction);

/* Takes a dirty line that leaves the data cache. */
jg_event_set jg_outer_write_back(struct jg_memory *memory, uint64_t line);

#endif
