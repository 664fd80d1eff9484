/* jg_annotate: reads profiles, then prints views of them or exports them. */
#include <locale.h>

#include "conditions.h"
#include "export/exports.h"
#include "inputs.h"
#include "job/events.h"
#include "output.h"
#include "support/messages.h"
#include "views/views.h"

#define KEEP_CODE (KEEP_SITES | KEEP_ADDRESSES)
/* The calls are for estimating stacks, if there are none. */
#define KEEP_FRAMES (KEEP_STACKS | KEEP_CALLS)

struct writer {
    const char *option;
    void (*write)(struct job *job);
    unsigned detail;
    bool can_compare;
};

static const struct writer summary = {"--brief", view_summary,
                                      KEEP_FRAMES | KEEP_SITES | KEEP_FEW_ADDRESSES, false};

static const struct writer views[VIEW_COUNT] = {
    [VIEW_BRIEF] = {"--brief", view_brief, 0, true},
    [VIEW_ROLES] = {"--roles", view_roles, KEEP_FRAMES, true},
    [VIEW_PROGRAM] = {"--program", view_program, KEEP_FRAMES | KEEP_CODE, true},
    [VIEW_CALLS] = {"--calls", view_calls, KEEP_CALLS, true},
    [VIEW_JIT] = {"--jit", view_jit, 0, false},
    [VIEW_VERSIONS] = {"--versions", view_versions, 0, false},
    [VIEW_MISSES] = {"--misses", view_misses, 0, false},
    [VIEW_DATA] = {"--data", view_data, KEEP_DATA, true},
    [VIEW_SHARING] = {"--sharing", view_sharing, KEEP_DATA, false},
    [VIEW_CYCLES] = {"--cycles", view_cycles, KEEP_CODE, false},
    [VIEW_SIZES] = {"--sizes", view_sizes, KEEP_CODE, false},
    [VIEW_MIX] = {"--mix", view_mix, KEEP_CODE, false},
    [VIEW_BRANCHES] = {"--branches", view_branches, KEEP_CODE, false},
    [VIEW_BLOCKS] = {"--blocks", view_blocks, KEEP_CODE, false},
    [VIEW_MACHINE_CODE] = {"--machine-code", view_machine_code, KEEP_CODE, false},
};

static const struct writer exports[FORMAT_COUNT] = {
    [FORMAT_HTML] = {"--format=html", export_page, KEEP_FRAMES | KEEP_CODE | KEEP_DATA, true},
    [FORMAT_DOT] = {"--format=dot", export_dot, KEEP_CODE, false},
    [FORMAT_PPROF] = {"--format=pprof", export_pprof, KEEP_FRAMES, false},
    [FORMAT_FOLDED] = {"--format=folded", export_folded, KEEP_FRAMES, false},
    [FORMAT_CACHEGRIND] = {"--format=cachegrind", export_cachegrind, KEEP_SITES, true},
};

typedef JG_VECTOR(struct writer) plan;

static bool shows_call_graph(const struct options *options)
{
    return options->is_inclusive == CHOICE_YES || options->shows_callers || options->shows_callees;
}

/* What --annotate shows may depend on the files, which are not yet sorted out. */
static void view_source_if_wanted(struct job *job)
{
    if (job->options.annotate == CHOICE_YES || job->sources.count)
        view_source(job);
}

static void plan_standard_report(struct options *options, plan *steps)
{
    bool needs_sites = shows_call_graph(options) || options->functions.count;
    /* Scripts get the report that the stock annotators print, and people the answer first. */
    if (!needs_sites && !options->is_diff && options->format == FORMAT_TEXT &&
        output_is_terminal(options)) {
        JG_PUSH(steps, summary);
        needs_sites = true;
    }
    if (options->annotate == CHOICE_DEFAULT && options->format == FORMAT_TEXT)
        options->annotate = CHOICE_YES;
    JG_PUSH(steps, (struct writer){NULL, view_metadata, 0, true});
    JG_PUSH(steps, (struct writer){NULL, view_totals, 0, true});
    JG_PUSH(steps, (struct writer){
                       NULL, shows_call_graph(options) ? view_call_graph : view_files_and_functions,
                       0, true});
    if (options->annotate == CHOICE_YES || options->files.count > 1)
        JG_PUSH(steps, (struct writer){NULL, view_source_if_wanted,
                                       needs_sites ? KEEP_SITES : KEEP_LINES, true});
}

static void plan_views(const struct options *options, plan *steps)
{
    size_t first = 0;
    if (shows_summary(options)) {
        /* Scripts look for the table that --brief has in a comparison. */
        if (options->format == FORMAT_JSON)
            JG_PUSH(steps, views[VIEW_BRIEF]);
        JG_PUSH(steps, summary);
        first = VIEW_BRIEF + 1;
    }
    for (size_t view = first; view < VIEW_COUNT; view++)
        if (options->views[view])
            JG_PUSH(steps, views[view]);
    if (first && steps->count == 1 && options->format == FORMAT_TEXT)
        JG_PUSH(steps, (struct writer){NULL, view_next_steps, 0, false});
}

static plan make_plan(struct options *options)
{
    plan steps = {0};
    plan_views(options, &steps);
    const struct writer *export = &exports[options->format];
    if (export->write && steps.count)
        fail("%s cannot be combined with %s", steps.items[0].option, export->option);
    if (export->write)
        JG_PUSH(&steps, *export);
    if (!steps.count)
        plan_standard_report(options, &steps);
    return steps;
}

static struct reading reading_for(const struct options *options, const plan *steps)
{
    struct reading reading = {shows_call_graph(options) ? KEEP_CALLS : 0,
                              options->is_diff,
                              options->merges_versions,
                              options->file_rewrite,
                              options->function_rewrite,
                              options->views[VIEW_ROLES] || options->views[VIEW_PROGRAM] ||
                                  options->format == FORMAT_HTML};
    if (options->conditions.count && options->is_inclusive == CHOICE_YES)
        reading.detail |= KEEP_STACKS;
    JG_EACH (step, steps) {
        if (options->is_diff && !step->can_compare)
            fail("%s shows one run, and cannot compare two", step->option);
        reading.detail |= step->detail;
    }
    return reading;
}

/* The summary alone, which follows every run, has the calls only to estimate missing stacks. */
static bool needs_graph(const struct job *job, const plan *steps)
{
    if (JG_LAST(steps).write == view_next_steps && !shows_call_graph(&job->options))
        return job->why_no_stacks;
    return job->profile.reading.detail & KEEP_CALLS;
}

int main(int count, char **words)
{
    /* Static, so that what lives to the end need not be freed a piece at a time. */
    static struct job job;
    setlocale(LC_CTYPE, "C.UTF-8");
    options_parse(&job.options, count, words);
    condition_list conditions = conditions_parse(&job.options);
    plan steps = make_plan(&job.options);
    output_prepare(&job);

    job.profile.reading = reading_for(&job.options, &steps);
    job_read_profiles(&job);
    if (needs_graph(&job, &steps))
        job.graph = graph_build(&job.profile);
    job_select_events(&job);
    job_check_patterns(&job);
    conditions_evaluate(&job, &conditions);

    output_open(&job);
    JG_EACH (step, &steps)
        step->write(&job);
    if (!exports[job.options.format].write) {
        if (conditions.count)
            view_conditions(&job, &conditions);
        report_finish(&job.report);
    }
    output_close(&job);

    bool has_failed = conditions_report(&job, &conditions);
    JG_VECTOR_FREE(&conditions);
    JG_VECTOR_FREE(&steps);
    return has_failed ? STATUS_LIMIT_EXCEEDED : STATUS_SUCCESS;
}
