/* The memory of docs/models.md once more, written to be plainly right: time stamps, linear
 * searches, no filter. It shares no code with the models. */
#ifndef JG_TESTS_NAIVE_MEMORY_H
#define JG_TESTS_NAIVE_MEMORY_H

#include "model/machine.h"

enum naive_policy {
    NAIVE_LRU,
    NAIVE_PLRU,
    NAIVE_SRRIP
};

enum naive_inclusion {
    NAIVE_INDEPENDENT,
    NAIVE_INCLUSIVE,
    NAIVE_VICTIM
};

enum {
    NAIVE_I1,
    NAIVE_D1,
    NAIVE_L2,
    NAIVE_LL,
    NAIVE_ISTLB,
    NAIVE_STLB,
    NAIVE_CACHES,
    NAIVE_OWNERS = 8, /* an owner of code is below this */
};

struct naive_shape {
    unsigned sets, ways, line_size; /* no sets: absent */
    enum naive_policy policy;
};

struct naive_design {
    struct naive_shape caches[NAIVE_CACHES];
    struct naive_shape tlbs[2]; /* for code and data, with the page size as line size */
    enum naive_inclusion inclusion;
    bool write_backs, prefetch, causes;
};

struct naive_memory;

struct naive_memory *naive_create(const struct naive_design *design);
void naive_destroy(struct naive_memory *memory);
jg_event_set naive_access(struct naive_memory *memory, enum jg_access_kind kind, uint64_t address,
                          uint32_t size, uint64_t origin);
uint64_t naive_evictions(const struct naive_memory *memory, uint64_t evictor, uint64_t victim);

#endif
