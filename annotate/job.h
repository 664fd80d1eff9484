/* One run of the annotator: what was read, and which events and functions are asked for. */
#ifndef ANNOTATE_JOB_H
#define ANNOTATE_JOB_H

#include "options.h"
#include "profile/graph.h"
#include "report/table.h"

struct sort_key {
    size_t event;
    double cumulative; /* rows are listed until they add up to this percentage */
};

struct job {
    struct options options;
    struct profile profile;
    struct report report;
    word_list sources;  /* the source files named on the command line */
    word_list warnings; /* that belong in the report too */
    JG_VECTOR(size_t) shown;
    JG_VECTOR(struct sort_key) sort;
    bool is_cumulative;
    int64_t *whole; /* what thresholds are a share of: the totals, or all the changes together */
    struct graph_node *graph; /* NULL unless calls were kept */
    /* Filled in when a view first needs them: see code/. */
    struct site **first_sites;
    struct versions *versions;
    struct records source_texts, binaries, inlinings;
};

/* Reads the profiles named in the options, or ends the program. */
void job_read_profiles(struct job *job);

/* Applies --show and --sort, and checks that each --function matches something. */
void job_select(struct job *job);

/* The first event to sort by. */
static inline size_t job_main_event(const struct job *job)
{
    return job->sort.items[0].event;
}

static inline const char *event_name(const struct job *job, size_t event)
{
    return job->profile.events.items[event].name->text;
}

/* Like profile_event, but ends the program if the profile lacks it. */
size_t job_require_event(const struct job *job, const char *name, const char *option);

/* A pattern matches a whole name, or one without its 'callers or a JIT function's version or tier.
 */
bool name_matches(const char *pattern, const char *name, bool is_jit);

/* Whether --function, if given, matches. */
bool job_wants(const struct job *job, const struct function *function);
bool job_wants_name(const struct job *job, const char *name, bool is_jit);

struct ranked {
    const int64_t *cost;
    const char *name;
    const void *item;
};
typedef JG_VECTOR(struct ranked) ranking;

/* Sorts, dearest first. */
void job_sort(const struct job *job, ranking *rows);

/* Whether the cost reaches --threshold. */
bool job_is_significant(const struct job *job, const int64_t *cost);

/* Sorts, and keeps the rows that --threshold or --cumulative, and --top let through. */
void job_rank(const struct job *job, ranking *rows);

/* Ranks the wanted functions by self cost. The caller frees the vector. */
ranking job_hot_functions(const struct job *job);

/* The same, for views that give each function a section: without --function, only a few. */
ranking job_functions_in_detail(const struct job *job);

/* For rows whose `cost` is one count of something else. Keeps the --top largest, by default a few.
 */
void job_rank_by_count(const struct job *job, ranking *rows);

/* Adds a column for each shown event. */
void job_cost_columns(const struct job *job, struct table *table);

/* Adds the cells for those columns. `cost` is NULL for a row without one. `running_sum` may be
 * NULL; otherwise the cost is added to it and its share is shown too. */
void job_cost_cells(const struct job *job, struct table *table, const int64_t *cost,
                    int64_t *running_sum);

#endif
