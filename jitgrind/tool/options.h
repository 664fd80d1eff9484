/* The tool's command line. */
#ifndef JG_TOOL_OPTIONS_H
#define JG_TOOL_OPTIONS_H

#include "pub_tool_basics.h"

#include "model/machine.h"
#include "profile/profile.h"

struct jg_rules {
    JG_VECTOR(struct jg_function_rule) list;
};

/* What a process that calls exec under --trace-children passes on to itself. */
struct jg_continuation {
    uint64_t first_process; /* the one whose profile has the plain name */
    uint64_t parts;         /* already written by this one */
};

struct jg_options {
    const char *out_file;
    const char *progress_file;
    struct jg_continuation continuation;
    bool dump_line;
    bool dump_instr;
    bool compress_strings;
    bool compress_pos;
    bool combine_dumps;
    uint64_t dump_every_bb;
    uint64_t checkpoint_seconds;
    bool instr_atstart;
    bool collect_atstart;
    bool toggles_collection; /* by these options or, once it has, by a request */
    bool skips_functions;
    bool start_at_jit;
    bool collect_jumps;
    bool collect_bus;
    bool count_code_stores;
    uint64_t system_time_unit; /* in nanoseconds; 0 if not collected */
    bool separate_threads;
    uint64_t separate_callers;
    bool skip_plt;
    bool merge_versions;
    bool compile_recorders;
    bool check_ir;
    struct jg_rules rules;
    struct jg_machine_settings *machine;
};

extern struct jg_options jg_options;

/* Sets the defaults and registers the options with Valgrind. */
void jg_options_register(void);

/* Settles what depends on several options, and refuses what does not go together. */
void jg_options_finish(void);

#endif
