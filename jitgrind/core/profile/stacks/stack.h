/* A shadow stack: the tool's own list of the calls that are open in a thread or coroutine. */
#ifndef JG_PROFILE_STACK_H
#define JG_PROFILE_STACK_H

#include "profile/tree/call_tree.h"

enum jg_frame_flag {
    JG_FRAME_OUTERMOST = 1, /* it has a jg_outer_call */
    JG_FRAME_TAIL = 2,      /* entered by a jump: it returns with the frame below */
    JG_FRAME_SIGNAL = 4,    /* marks where a signal interrupted */
    /* What is to happen when it is left. Its function may have another name by then. */
    JG_FRAME_TOGGLES = 8,
    JG_FRAME_DUMPS = 16,
    /* These two are for --stacks. */
    JG_FRAME_DISPATCHED = 32, /* an indirect jump led to it, or to a frame below in its chain */
    JG_FRAME_LABELLED = 64,   /* has a role or an interpreted function that outlives it */
};

struct jg_frame {
    uint64_t stack_pointer; /* as it will be after the return */
    uint64_t return_address;
    struct jg_function *running;
    struct jg_edge *edge; /* NULL for the root and for a signal's mark */
    struct jg_path *path; /* with --stacks: where its self cost goes */
    uint32_t flags;
};

/* A call that an interpreter has announced. It extends the path of the frame that it lies in. */
struct jg_interpreted_frame {
    const struct jg_interpreted *function;
    uint64_t address;       /* on the client's stack, or 0 */
    size_t frame;           /* an index */
    struct jg_path *before; /* the frame's path without it */
    uint32_t flags;
};

/* The cost so far of a call into a function that was not on the stack yet. Recursive calls get none
 * of these, so that nothing is counted twice. The running tally belongs to the top one. */
struct jg_outer_call {
    struct jg_tally saved; /* of the outer call below, as it was when this one began */
    struct jg_edge *edge;
    struct jg_function *function;
    uint64_t *costs;     /* by column; kept for the next use of this place */
    jg_event_set costly; /* all other events are 0 in `costs` */
};

/* The first frame and outer call, the root, stand for all that was open when it was first seen. */
struct jg_stack {
    struct jg_frame *top;
    struct jg_frame *frame_limit;
    struct jg_outer_call *outer;
    struct jg_outer_call *outer_limit;
    bool is_unsure;   /* the stack pointer has jumped, perhaps to another stack */
    uint64_t left_at; /* where it jumped from */
    struct jg_frame *frames;
    struct jg_outer_call *outer_calls;
    struct jg_counters *root_site; /* some code of the root's function, once known */
    struct jg_thread *thread;      /* that started on it; NULL for a coroutine's */
    uint32_t signal_depth;
    bool is_toggled; /* by an odd number of its frames */
    /* The rest is for --stacks. */
    JG_VECTOR(struct jg_interpreted_frame) interpreted;
    const struct jg_counters *bottom;        /* as `root_site`, but known before the first call */
    const struct jg_counters *after_handler; /* what the latest signal's handler returns to */
    struct jg_path *thread_path;
    uint64_t generation; /* of the tree that the paths are in */
};

#define JG_ROOT_STACK_POINTER UINT64_MAX

void jg_stack_init(struct jg_stack *stack);
void jg_stack_free(struct jg_stack *stack);

/* Makes room for one more frame and one more outer call. */
void jg_stack_grow(struct jg_stack *stack);

static inline bool jg_stack_has_room(const struct jg_stack *stack)
{
    return stack->top != stack->frame_limit && stack->outer != stack->outer_limit;
}

#endif
