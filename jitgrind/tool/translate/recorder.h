/* The portable recorder, which defines what is counted. After each run of a block it passes the
 * block's accesses to the cache model and its exit to the branch predictor, counts what they
 * report, and tells the call graph of a call or return.
 *
 * While a block runs, it only saves the addresses that it uses in "slots". It ends with one call to
 * jg_record. */
#ifndef JG_TOOL_TRANSLATE_RECORDER_H
#define JG_TOOL_TRANSLATE_RECORDER_H

#include "model/machine.h"
#include "tool/arch/arch.h"
#include "tool/translate/plan.h"

/* Something that can replace the portable recorder for a hot block. */
struct jg_fast_path {
    struct jg_plan supported;
    /* Replaces the call of jg_record that returns to `return_address`. Returns NULL, or what has
     * kept it from that. */
    const char *(*compile)(struct jg_block *block, void *return_address);
};

/* A block as the pipeline model runs it. */
struct jg_block_timing {
    struct jg_timed_block *timed;
    uint64_t hash; /* of the bytes: merged versions of JIT code share a block */
};

/* The state of this folder. Translated code passes no context, so it lies at a fixed address. Other
 * folders get what they need of it from main.c. */
struct jg_recording {
    struct jg_profile profile;
    struct jg_machine *machine;
    struct jg_data *data; /* NULL unless the plan has a duty for it */
    struct jg_plan plan;
    bool is_instrumenting;
    bool starts_at_jit;
    bool handles_faults; /* the client has a handler, so translations keep exact state at faults */
    const struct jg_fast_path *fast_path; /* or NULL */
    const char *obstacle;                 /* why there is none */
    struct jg_shares shares;
    JG_VECTOR(struct jg_block_timing) timings; /* by the blocks' numbers, if there is a pipeline */
};

extern struct jg_recording jg_recording;

enum {
    JG_RUNS_BEFORE_COMPILING = 48
};

/* Valgrind gives each thread two spare copies of its registers (the "guest state") for tools to
 * use. The slots are the words of the first copy. */
enum {
    JG_SLOT_RUNNING_BLOCK, /* its number plus one, for a fault in the middle of it */
    JG_SLOT_OLD_STACK_POINTER,
    JG_SLOT_FIRST_ADDRESS,
    JG_SLOT_COUNT = sizeof(VexGuestArchState) / sizeof(UWord),
    JG_SLOT_NONE = 0xff, /* the access is relative to the block's own address */
};

#define JG_SLOT_OFFSET(slot) (sizeof(VexGuestArchState) + (slot) * sizeof(UWord))

enum {
    JG_BRANCH_WORD = 1 /* the word of the tally (profile/costs/tally.h) that counts branches */
};

/* What one exit adds to that word. */
static inline uint64_t jg_pack_exit(enum jg_exit exit, bool missed)
{
    if (exit == JG_EXIT_BRANCH)
        return jg_tally_place(JG_BC).unit + missed * jg_tally_place(JG_BCM).unit;
    if (exit == JG_EXIT_INDIRECT_JUMP || exit == JG_EXIT_INDIRECT_CALL)
        return jg_tally_place(JG_BI).unit + missed * jg_tally_place(JG_BIM).unit;
    return 0;
}

static inline uint64_t jg_instructions_per_run(const struct jg_block *block)
{
    return block->shape.instruction_count - (uint64_t)block->shape.continues;
}

static inline bool jg_is_indirect(enum jg_exit exit)
{
    return exit == JG_EXIT_INDIRECT_JUMP || exit == JG_EXIT_INDIRECT_CALL || exit == JG_EXIT_RETURN;
}

/* NULL if no model watches this kind of exit. */
static inline jg_branch_function *jg_branch_function_for(const struct jg_machine *machine,
                                                         enum jg_exit exit)
{
#define AGREES(kind) (JG_EXIT_##kind - JG_EXIT_BRANCH == JG_BRANCH_##kind)
    _Static_assert(JG_BRANCH_CONDITIONAL == 0 && AGREES(JUMP) && AGREES(INDIRECT_JUMP) &&
                       AGREES(CALL) && AGREES(INDIRECT_CALL) && AGREES(RETURN),
                   "exits and branches are in one order");
#undef AGREES
    return exit == JG_EXIT_FALL_THROUGH ? NULL : machine->branch[exit - JG_EXIT_BRANCH];
}

/* `guest` is the guest state. `outcome` is 1 for a taken branch, or the target of an indirect
 * exit. */
typedef void jg_recorder(struct jg_block *block, const UChar *guest, UWord outcome);

/* What translated code calls. It offers a block that has become hot to the fast path. Returns
 * `outcome`, so that the code need not save it. */
UWord jg_record(struct jg_block *block, const UChar *guest, UWord outcome);

/* Records one run and does nothing else. */
jg_recorder jg_record_portably;

/* The last stage of the portable recorder, which reports the block's exit to the call graph.
 * Generated recorders call it for their rarer exits. */
jg_recorder jg_record_transfer;

/* Faster forms of that stage for calls and returns. There is a set for each jg_form, since a run
 * without simulation or without stacks has less to do at each call. */
struct jg_transfer_recorders {
    jg_recorder *call; /* the outcome is the target */
    jg_recorder *ret;
    /* For a call that always reaches the same function, which no option such as --dump-before
     * names. */
    void (*fixed_call)(struct jg_block *block, const UChar *guest, struct jg_edge *edge,
                       Addr return_address, const struct jg_function *caller);
};

const struct jg_transfer_recorders *jg_transfer_recorders(void);

/* For generated recorders: counts `events` at the instruction that owns `counter`, which is one of
 * the block's miss counters. For NULL they are counted at its last instruction. */
void jg_record_events(struct jg_block *block, const uint64_t *counter, jg_event_set events);

/* For generated recorders that charge objects: takes the place of the machine's function for the
 * data access that owns `counter`. */
jg_event_set jg_record_data_access(struct jg_block *block, Addr address, const uint64_t *counter);

/* For generated recorders: reports one of the block's accesses to the search for sharing. */
void jg_record_visit(struct jg_block *block, Addr address, UWord index);

void jg_record_bus_lock(struct jg_block *block, UWord instruction);

static inline struct jg_timed_block *jg_timing_of_block(const struct jg_block *block)
{
    return jg_recording.timings.items[block->number].timed;
}

/* Whether a recorder's `outcome` means anything. */
static inline bool jg_exit_has_outcome(enum jg_exit exit)
{
    return exit == JG_EXIT_BRANCH || jg_is_indirect(exit);
}

/* The stage that runs the pipeline: after the caches and predictors, and before the call graph. */
jg_recorder jg_record_timing;

/* Cycles go to their instructions at once, but to the totals and the open calls only here. That is
 * due before anything that may read those or change the stack, as whenever client code stops. */
void jg_settle_timing(void);

#endif
