/* The client's code is cut into blocks: instructions that run one after the other, with one exit.
 * Each run of a block adds to a set of counters, and all self costs follow from those. When the
 * code gets another name, the set is closed and the next run starts a new one. */
#ifndef JG_PROFILE_BLOCK_H
#define JG_PROFILE_BLOCK_H

#include "base/event.h"
#include "code/region.h"

enum jg_exit {
    JG_EXIT_FALL_THROUGH,
    JG_EXIT_BRANCH, /* conditional */
    JG_EXIT_JUMP,
    JG_EXIT_INDIRECT_JUMP,
    JG_EXIT_CALL,
    JG_EXIT_INDIRECT_CALL,
    JG_EXIT_RETURN,
};

static inline bool jg_is_call_or_return(enum jg_exit exit)
{
    return exit == JG_EXIT_CALL || exit == JG_EXIT_INDIRECT_CALL || exit == JG_EXIT_RETURN;
}

/* The bits of an index into `counts`. Only a conditional branch is ever "taken". */
enum {
    JG_TAKEN = 1,
    JG_MISPREDICTED = 2,
    JG_OUTCOMES = 4,
};

struct jg_instruction {
    uint16_t offset;
    uint8_t size;
    uint8_t reads;
    uint8_t writes;
};

/* The tool gives these their meaning. `kind` is 0 for a fetch, 1 for a read and 2 for a write. */
struct jg_access {
    int32_t displacement;
    uint8_t slot;
    uint8_t size;
    uint8_t kind;
    uint8_t instruction;
};

/* All that the translator knows of a block. It is compared as bytes: zero it first. */
struct jg_shape {
    uint64_t address;
    uint64_t target;          /* of a direct exit */
    struct jg_region *native; /* NULL for JIT code */
    uint16_t size;
    uint8_t instruction_count;
    uint8_t access_count;
    uint8_t exit;
    bool continues;   /* the first instruction began in the block before, and counted there */
    bool repeats;     /* the exit leads back into the last instruction */
    bool is_stub;     /* a PLT entry that is to be skipped */
    bool is_site;     /* never runs: only marks a place */
    bool moves_stack; /* loads the stack pointer with an unrelated value */
    bool is_thumb;    /* on arm, in the instruction set of that name */
};

/* A translation is one or more blocks. Translating the same code again gives the same blocks. */
struct jg_block {
    struct jg_counters *counters; /* `current` if that is recent; else NULL, and a run must ask */
    uint64_t packed;              /* what one run adds to the tally's first word */
    /* These three are the tool's. */
    uint16_t warmth;
    bool is_whole_translation;
    bool cannot_be_compiled;
    uint32_t number;
    struct jg_shape shape;
    struct jg_counters *current; /* the open set that it last ran in, or NULL */
    struct jg_counters *newest;  /* of all its sets of counters */
    uint64_t opened;             /* when the oldest set that may be open was born */
    struct jg_jit_block *jit;    /* NULL for native code */
    struct jg_access accesses[];
    /* The instructions follow. */
};

/* What only a block of JIT code has: its bytes, and its place in the index by address. */
struct jg_jit_block {
    struct jg_node node; /* the key is the address */
    struct jg_block *block;
    uint64_t generation; /* counters born before this time counted other code */
    bool is_indexed;
    bool is_patch; /* of a block that ran before at this address */
    uint8_t bytes[];
};

/* With --separate-threads or --separate-callers: what keeps one function's costs apart. */
struct jg_context {
    uint32_t thread; /* 0 if threads are not kept apart */
    uint32_t depth;
    const struct jg_region *callers[]; /* the nearest first */
};

/* The runs of one block while it had one owner, which is the region that it belongs to. */
struct jg_counters {
    struct jg_block *block;
    uint64_t **rows; /* by instruction: NULL, or events that do not follow from the counts */
    struct jg_counters *next_recent;
    struct jg_region *region;
    struct jg_region **owners; /* by instruction, where a late name divides the block */
    const struct jg_context *context;
    struct jg_counters *charged_to; /* for skipped code, the call that it ran for */
    struct jg_counters *older;
    uint64_t born; /* on the code map's clock */
    /* What a run touches comes last, to share a line of the host's cache with `misses`. */
    struct jg_function *function; /* when it ran; NULL without a name */
    struct jg_edge *first_edge;   /* one that starts here, tried before the edges' cache; or NULL */
    /* The block's home: a jump into this range stays in the function. */
    uint64_t home_start;
    uint64_t home_size;
    bool watched[2]; /* the direct exit, not taken or taken, may leave the function */
    bool is_closed;
    bool is_skipped;
    bool was_called;
    bool is_new_code; /* the first set since these bytes, or a name for them, came here */
    bool is_recent;   /* see jg_counter_sets */
    bool is_pinned;   /* generated code counts here without asking, so it stays recent */
    uint64_t counts[JG_OUTCOMES];
    uint64_t misses[]; /* by access; only those that the second level served */
    /* In a run with JG_TIMED_EVENTS, their counts follow. */
};

/* Nearly every instruction has some of those, so they are not in `rows`. Each event in turn has a
 * count for each instruction. */
static inline uint64_t *jg_timed_counts(const struct jg_counters *counters)
{
    return (uint64_t *)counters->misses + counters->block->shape.access_count;
}

static inline struct jg_instruction *jg_instructions(const struct jg_block *block)
{
    return (struct jg_instruction *)(block->accesses + block->shape.access_count);
}

static inline unsigned jg_last_instruction(const struct jg_block *block)
{
    return block->shape.instruction_count - 1U;
}

static inline uint64_t jg_instruction_address(const struct jg_block *block, unsigned index)
{
    return block->shape.address + jg_instructions(block)[index].offset;
}

static inline uint64_t jg_block_end(const struct jg_block *block)
{
    return block->shape.address + block->shape.size;
}

/* Where a direct exit leads. */
static inline uint64_t jg_block_successor(const struct jg_block *block, bool taken)
{
    enum jg_exit exit = block->shape.exit;
    bool falls = exit == JG_EXIT_FALL_THROUGH || (exit == JG_EXIT_BRANCH && !taken);
    if (block->shape.repeats)
        return block->shape.address;
    return falls ? jg_block_end(block) : block->shape.target;
}

static inline struct jg_region *jg_instruction_owner(const struct jg_counters *counters,
                                                     unsigned index)
{
    return counters->owners ? counters->owners[index] : counters->region;
}

/* Skipped code is shown as a part of the call that it ran for. */
static inline const struct jg_counters *jg_visible_site(const struct jg_counters *counters)
{
    return counters->charged_to ? counters->charged_to : counters;
}

static inline enum jg_event jg_first_level_miss(unsigned access_kind)
{
    return JG_I1MR + access_kind;
}

static inline uint64_t jg_run_count(const struct jg_counters *counters)
{
    return counters->counts[0] + counters->counts[1] + counters->counts[2] + counters->counts[3];
}

#endif
