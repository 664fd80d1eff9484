/* Shadow stacks, and the call graph's edges that they measure. */
#ifndef JG_PROFILE_STACK_H
#define JG_PROFILE_STACK_H

#include "profile/block.h"
#include "profile/tally.h"

/* The calls from one ledger's last instruction to one address, while one piece of code was there.
 * An indirect jump within a function is one too, if jumps are collected. */
struct jg_edge {
    uint64_t target;
    const bool *is_stale;         /* other code may be at the target now */
    struct jg_function *callee;   /* a stand-in if the target had no name */
    struct jg_function *function; /* as in the target's ledgers: NULL without a name */
    uint64_t count;
    struct jg_tally packed; /* the inclusive cost is this and `costs` */
    uint64_t *costs;        /* by column, or NULL */
    struct jg_ledger *site;
    struct jg_region *region;         /* at the target; NULL in unnamed JIT memory */
    struct jg_ledger *entry;          /* for JIT code: a late name for it names the callee */
    struct jg_ledger *skipped;        /* the latest that was charged to this call */
    const struct jg_context *context; /* the callee's */
    struct jg_edge *next;
    bool is_jump;
};

enum jg_frame_flag {
    JG_FRAME_MEASURED = 1,
    JG_FRAME_TAIL = 2,   /* entered by a jump: it returns with the frame below */
    JG_FRAME_SIGNAL = 4, /* marks where a signal interrupted */
    /* What is to happen when it is left. Its function may have another name by then. */
    JG_FRAME_TOGGLES = 8,
    JG_FRAME_DUMPS = 16,
};

struct jg_frame {
    uint64_t stack_pointer; /* as it will be after the return */
    uint64_t return_address;
    struct jg_function *running;
    struct jg_edge *edge; /* NULL for the root and for a signal's mark */
    uint32_t flags;
};

/* Only the outermost activation of a function has its cost measured, so that recursion counts
 * nothing twice. The tally belongs to the top measure; the others hold theirs in `saved`. */
struct jg_measure {
    struct jg_tally saved; /* of the measure below */
    struct jg_edge *edge;
    struct jg_function *function;
    uint64_t *costs; /* by column; kept for the next use of this place */
    bool has_costs;
};

/* The root frame and the root measure stand for all that was open when the stack was first seen. */
struct jg_stack {
    struct jg_frame *top;
    struct jg_frame *frame_limit;
    struct jg_measure *measure;
    struct jg_measure *measure_limit;
    struct jg_frame *frames;
    struct jg_measure *measures;
    struct jg_ledger *root_site; /* some code of the root's function, once known */
    struct jg_thread *thread;    /* that started on it; NULL for a coroutine's */
    uint32_t signal_depth;
    bool is_toggled; /* by an odd number of its frames */
};

#define JG_ROOT_STACK_POINTER UINT64_MAX

/* A coroutine that is not running. */
struct jg_parked_stack {
    struct jg_node node; /* the key is the stack pointer with which it was left */
    struct jg_stack stack;
};

struct jg_thread {
    struct jg_stack stack; /* while another thread runs */
    uint32_t number;
    bool collects;
    bool is_toggled; /* --toggle-collect has reversed `collects` */
    bool own_stack_is_toggled;
    bool is_alive;
    bool is_unsure;
    uint64_t left_stack_at;
    const struct jg_context *root_context;
    uint64_t totals[JG_EVENT_COUNT]; /* by column */
};

#endif
