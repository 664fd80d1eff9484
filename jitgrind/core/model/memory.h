/* The caches and TLBs of a core. memory.c builds them, first_level.c takes each access, and
 * outer_levels.c takes those that miss. */
#ifndef JG_MODEL_MEMORY_H
#define JG_MODEL_MEMORY_H

#include "model/causes.h"
#include "model/evictions.h"
#include "model/settings.h"
#include "model/tlb.h"

/* An event and the two after it. */
#define JG_THREE_FROM(event) (JG_BIT(event) * 7)
#define JG_TWO_LEVEL_EVENTS (JG_THREE_FROM(JG_IR) | JG_THREE_FROM(JG_I1MR) | JG_THREE_FROM(JG_ILMR))

/* A slot with low bits set passes no address. */
enum {
    JG_SLOT_CLOSED = 1, /* added to the line, which is still the set's newest */
    JG_SLOT_EMPTY = 2,
};

/* The first level for instructions or for data. */
struct jg_side {
    struct jg_cache cache;
    /* For each set its newest line, closed unless the TLB has marked its page. */
    uint64_t *slots;
    /* The same, closed also unless the line is dirty. Without write-backs it is `slots` itself. */
    uint64_t *write_slots;
    uint64_t *owners;         /* for each entry, if eviction pairs are recorded */
    struct jg_causes *causes; /* or NULL */
    struct jg_tlb tlb;
};

#define JG_COUNT_ROW(model, name) +1 /* NOLINT(bugprone-macro-parentheses) */
enum {
    JG_PREFETCHER_COUNT = 0 JG_PREFETCHERS(JG_COUNT_ROW)
};

struct jg_memory {
    struct jg_side code, data;
    struct jg_cache middle; /* zeroed with only two levels */
    struct jg_cache last;
    enum jg_inclusion inclusion;
    uint64_t dirty_flag; /* what a write sets in its entry: 0 without write-backs */
    size_t prefetcher_count;
    struct jg_active_prefetcher {
        const struct jg_prefetcher *model;
        void *state;
    } prefetchers[JG_PREFETCHER_COUNT];
    struct jg_cache second_tlb,
        second_code_tlb; /* the latter is zeroed if code shares the former */
    struct jg_evictions evictions;
};

/* What resolved settings say of one cache. */
struct jg_geometry jg_cache_geometry(const struct jg_machine_settings *settings, enum jg_part part);
const struct jg_policy *jg_cache_policy(const struct jg_machine_settings *settings,
                                        enum jg_part part);

/* Builds the memory that resolved settings describe, and enters it in `machine`. */
void jg_memory_init(struct jg_memory *memory, const struct jg_machine_settings *settings,
                    struct jg_machine *machine);

/* These two also accept a zeroed memory. */
void jg_memory_free(struct jg_memory *memory);
void jg_memory_empty(struct jg_memory *memory);

/* The quickest function that is right for this memory. */
jg_access_function *jg_choose_access_function(const struct jg_memory *memory,
                                              enum jg_access_kind kind);

/* The outer levels do not know the kind of access. They return the events of a fetch, which
 * shifted left by the kind are those of any kind, and JG_MEMORY_PREFETCHES. */

/* Serves an access that missed the first level. `instruction` is 0 for a fetch. */
jg_event_set jg_outer_access(struct jg_memory *memory, uint64_t address, uint32_t size,
                             uint64_t instruction);

/* Takes a dirty line that leaves the data cache. */
jg_event_set jg_outer_write_back(struct jg_memory *memory, uint64_t line);

#endif
