/* All that a run has counted: blocks, their ledgers, threads and the call graph. */
#ifndef JG_PROFILE_PROFILE_H
#define JG_PROFILE_PROFILE_H

#include "code/map.h"
#include "profile/stack.h"

/* What options ask for when a function is entered or left. */
enum jg_action {
    JG_TOGGLE_COLLECT = 1,
    JG_DUMP_BEFORE = 2,
    JG_DUMP_AFTER = 4,
    JG_ZERO_BEFORE = 8,
    JG_SKIP = 16,
    JG_RESOLVER = 32, /* the dynamic linker's: where it jumps to was called by its caller */
    JG_ENTRY_ACTIONS = JG_TOGGLE_COLLECT | JG_DUMP_BEFORE | JG_DUMP_AFTER | JG_ZERO_BEFORE,
};

enum {
    JG_RECENT_EDGES = 1 << 13
};

struct jg_function_rule {
    const char *pattern;
    enum jg_action action;
};

struct jg_profile_settings {
    jg_event_set events;
    bool collects_at_start;
    bool collects_jumps;
    bool separates_threads;
    uint32_t separate_callers;
    unsigned pushed_by_call; /* the size of a return address; 0 if calls leave it in a register */
    const struct jg_function_rule *rules;
    size_t rule_count;
    /* Does the dump or the zeroing that a rule asks for. */
    void (*act)(enum jg_action action, const struct jg_function *function);
};

struct jg_profile {
    /* What every block, call or return touches comes first. */
    struct jg_tally tally;
    uint64_t collect_mask; /* all ones while the running thread collects, else 0 */
    struct jg_stack stack; /* the running one */
    bool is_unsure;        /* the stack pointer has jumped, perhaps to another stack */
    uint64_t left_stack_at;

    struct jg_profile_settings settings;
    bool has_contexts;
    unsigned width;                 /* the number of counted events */
    uint8_t column[JG_EVENT_COUNT]; /* of each among them; `width` for any other */
    struct jg_tally_place places[JG_EVENT_COUNT];
    uint64_t totals[JG_EVENT_COUNT]; /* by column, without what is still packed */
    uint64_t zeroed_instructions;

    struct jg_code_map map;
    struct jg_arena arena;
    struct jg_arena ledger_arena; /* apart, so that the counters that run together are close */
    JG_VECTOR(struct jg_block *) blocks;
    struct jg_table shapes;
    struct jg_node *jit_blocks; /* those whose bytes may still be in memory */
    uint64_t longest;           /* of those, in bytes */
    bool expects_timestamps;    /* the client writes a jitdump file */
    struct jg_table variants;   /* ledgers by block, context and owner */
    struct jg_table contexts;
    JG_VECTOR(struct jg_ledger *) unnamed_jumpers;

    struct jg_table edge_table;
    struct jg_table returning_edges;
    struct jg_edge *edges; /* newest first */
    struct jg_edge *spare_edge;
    JG_VECTOR(struct jg_thread *) threads;
    struct jg_thread *thread;
    struct jg_node *parked;
    struct jg_function stub_function; /* all PLT entries */
    struct jg_edge no_edge;           /* matches no transfer */
    struct jg_edge *recent_edges[JG_RECENT_EDGES];
};

/* `profile` must be zeroed, and must not move afterwards. */
void jg_profile_init(struct jg_profile *profile, const struct jg_profile_settings *settings,
                     const struct jg_client *client);
void jg_profile_free(struct jg_profile *profile);

/* Starts or stops collection in the running thread. */
void jg_profile_collect(struct jg_profile *profile, bool collects);
void jg_profile_zero(struct jg_profile *profile);

/* The total of one counted event since the last zero. */
uint64_t jg_profile_total(struct jg_profile *profile, enum jg_event event);

/* The instructions counted since the start, whatever was zeroed. */
uint64_t jg_profile_instructions(const struct jg_profile *profile);

/* The actions that the rules give a function. Accepts NULL. */
unsigned jg_function_actions(const struct jg_profile *profile, struct jg_function *function);

#endif
