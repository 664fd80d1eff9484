/* Every model that an option can name. ROW(x, "name") stands for the object jg_x, which x.c
 * defines. docs/models.md shows how to add one. */
#ifndef JG_MODEL_REGISTRY_H
#define JG_MODEL_REGISTRY_H

#include "model/machine.h"

#define JG_POLICIES(ROW)                                                                           \
    ROW(lru, "lru")                                                                                \
    ROW(plru, "plru")                                                                              \
    ROW(srrip, "srrip")

#define JG_PREFETCHERS(ROW)                                                                        \
    ROW(next_line, "next-line")                                                                    \
    ROW(stride, "stride")

#define JG_DIRECTION_PREDICTORS(ROW)                                                               \
    ROW(classic_direction, "classic")                                                              \
    ROW(bimodal, "bimodal")                                                                        \
    ROW(gshare, "gshare")                                                                          \
    ROW(tage, "tage")

#define JG_TARGET_PREDICTORS(ROW)                                                                  \
    ROW(classic_target, "classic")                                                                 \
    ROW(ittage, "ittage")

/* A replacement policy keeps one rank, at first 0, for each way of a set. The cache fills empty
 * ways by itself. A hit on the way that was hit last must change nothing. */
struct jg_policy {
    void (*hit)(uint32_t *ranks, uint32_t ways, uint32_t way);
    void (*fill)(uint32_t *ranks, uint32_t ways, uint32_t way);
    uint32_t (*choose_victim)(uint32_t *ranks, uint32_t ways);
};

/* What a prefetcher sees: each miss of the first level, after the second level has answered. */
struct jg_prefetch_trigger {
    uint64_t address;
    uint64_t instruction; /* 0 for a fetch */
    uint64_t line_size;   /* of the second level */
    bool is_new;          /* it missed there too, or is the first use of a prefetched line */
};

struct jg_prefetcher {
    size_t state_size; /* zeroed at the start */
    /* Returns an address to bring into the second level, or 0. */
    uint64_t (*observe)(void *state, const struct jg_prefetch_trigger *trigger);
};

/* The state, zeroed at the start, has `fixed_size` bytes and `entry_size` more for each entry.
 * `run` ends in jg_resolve_conditional or jg_resolve_indirect of branches.h. */
struct jg_predictor {
    size_t fixed_size, entry_size;
    uint32_t default_entries; /* 0 if the size cannot be chosen */
    jg_branch_function *run;
};

#define JG_DECLARE_POLICY(model, name) extern const struct jg_policy jg_##model;
#define JG_DECLARE_PREFETCHER(model, name) extern const struct jg_prefetcher jg_##model;
#define JG_DECLARE_PREDICTOR(model, name) extern const struct jg_predictor jg_##model;
JG_POLICIES(JG_DECLARE_POLICY)
JG_PREFETCHERS(JG_DECLARE_PREFETCHER)
JG_DIRECTION_PREDICTORS(JG_DECLARE_PREDICTOR)
JG_TARGET_PREDICTORS(JG_DECLARE_PREDICTOR)

/* {LIST(JG_MODEL_ADDRESS)} is an array in the order of JG_MODEL_NAMES(LIST), which is "a|b|c". */
#define JG_MODEL_ADDRESS(model, name) &jg_##model,
#define JG_MODEL_NAME(model, name) "|" name
#define JG_MODEL_NAMES(LIST) (&LIST(JG_MODEL_NAME)[1])

#endif
