/* The profile arranged by function, with every name settled: what the writers read. */
#ifndef JG_OUTPUT_REPORT_H
#define JG_OUTPUT_REPORT_H

#include "containers/sink.h"
#include "output/layout.h"
#include "profile/profile.h"

struct jg_report_edge {
    const struct jg_edge *edge;
    const struct jg_counters *site;
    const struct jg_region *from;
    const struct jg_region *to;
    struct jg_report_function *callee;
    struct jg_report_edge *next;
};

struct jg_report_function {
    const struct jg_function *function;
    const struct jg_context *context;
    const struct jg_region *region; /* one of its origins */
    struct jg_run *runs;
    struct jg_report_edge *edges;
    /* By column: the totals, less the calls into it that are written so far. NULL if it has none.
     */
    uint64_t *cost_left;
    const char *file; /* for the writer */
    uint32_t number;
};

struct jg_report {
    struct jg_profile *profile;
    uint32_t thread; /* 0 for all */
    struct jg_arena arena;
    JG_VECTOR(struct jg_report_function *) functions;
    struct jg_table function_table;
    struct jg_table native_names;
    struct jg_layout layout;
    uint64_t totals[JG_EVENT_COUNT]; /* by column */
    /* The same, as the call graph has summed them on its own. A difference means a lost count. */
    const uint64_t *running_totals;
    uint64_t jit_instructions;
    uint64_t unnamed_instructions;
};

/* Blocks, counters and edges lie in the order in which they first ran, and take about three lines
 * each. A writer that did not ask for them early would mostly wait for memory. */
static inline void jg_prefetch_record(const void *record)
{
    for (unsigned line = 0; line < 3; line++)
        __builtin_prefetch((const char *)record + 64 * line);
}

/* Settles open frames and late names. Due before reports are built. */
void jg_prepare_reports(struct jg_profile *profile);

void jg_report_build(struct jg_report *report, struct jg_profile *profile, uint32_t thread);
void jg_report_free(struct jg_report *report);

/* Whether a native function of the report has this pooled name. */
bool jg_is_native_name(const struct jg_report *report, const char *name);

/* `region` is the one at `address`, or NULL. */
const struct jg_region *jg_named_or_stand_in(struct jg_profile *profile,
                                             const struct jg_region *region, uint64_t address);

/* The named region that owns an instruction, or else its stand-in. */
const struct jg_region *jg_owner_of(struct jg_profile *profile, const struct jg_counters *counters,
                                    unsigned instruction);

const struct jg_region *jg_callee_of(struct jg_profile *profile, const struct jg_edge *edge);

/* Printable text that does not start with a space, which readers would drop. */
void jg_put_label(struct jg_sink *sink, const char *text);

/* The name of the function that `region` is a part of. */
void jg_put_function_name(struct jg_sink *sink, const struct jg_region *region);

#endif
