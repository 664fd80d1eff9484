#include "job.h"

#include <stdlib.h>

#include "code/versions.h"
#include "support/messages.h"
#include "support/printable.h"

enum {
    NAME_ROOM = 44,   /* terminal columns kept for names and source */
    SHARE_WIDTH = 17, /* " (12.3%, 100.0%) " */
    FUNCTIONS_IN_DETAIL = 5,
    DEFAULT_ROW_LIMIT = 20,
};

size_t job_require_event(const struct job *job, const char *name, const char *option)
{
    int event = profile_event(&job->profile, name);
    if (event >= 0)
        return (size_t)event;
    struct arena arena = {0};
    const char *known = "";
    JG_EACH (other, &job->profile.events)
        if (!other->is_missing)
            known = arena_format(&arena, "%s %s", known, other->name->text);
    fail("%s: the profile has no event '%s'. It has:%s", option, name, known);
}

static char *copy_option(struct job *job, const char *text)
{
    return arena_copy(&job->options.arena, text, strlen(text));
}

static void select_sort_keys(struct job *job)
{
    char *rest = job->options.sort ? copy_option(job, job->options.sort) : NULL;
    for (char *name; (name = strsep(&rest, ","));) {
        char *colon = profile_event(&job->profile, name) < 0 ? strrchr(name, ':') : NULL;
        if (colon)
            *colon = '\0';
        struct sort_key key = {job_require_event(job, name, "--sort"),
                               colon ? parse_percentage("sort", colon + 1) : 0};
        JG_PUSH(&job->sort, key);
    }
    for (size_t event = 0; !job->options.sort && event < job->profile.events.count; event++)
        if (!job->profile.events.items[event].is_missing)
            JG_PUSH(&job->sort, (struct sort_key){event, 0});
    if (!job->sort.count)
        fail("the two profiles have no event in common");
    if (job->options.cumulative)
        job->sort.items[0].cumulative = job->options.cumulative;
    JG_EACH (key, &job->sort)
        job->is_cumulative |= key->cumulative > 0;
}

/* On a terminal, an event that would push the names out of sight is left out. */
static void choose_if_it_fits(const struct job *job, int event, bool *is_chosen, size_t *used)
{
    if (event < 0 || is_chosen[event] || job->profile.events.items[event].is_missing)
        return;
    size_t width =
        strlen(with_commas(job->whole[event]).text) + (job->report.shows_shares ? SHARE_WIDTH : 1);
    if (*used && job->report.width && *used + width + NAME_ROOM > job->report.width) {
        *used = job->report.width;
        return;
    }
    is_chosen[event] = true;
    *used += width;
}

static void select_shown_events(struct job *job)
{
    static const char *const telling[] = {"Ir", "Cycles", "D1mr", "Bcm", "I1mr", "DLmr", "Bim"};
    char *rest = job->options.show ? copy_option(job, job->options.show) : NULL;
    for (const char *name; (name = strsep(&rest, ","));)
        JG_PUSH(&job->shown, job_require_event(job, name, "--show"));
    if (job->shown.count)
        return;
    bool is_chosen[MAX_EVENTS] = {0};
    size_t used = 0;
    choose_if_it_fits(job, (int)job_main_event(job), is_chosen, &used);
    for (size_t index = 0; index < JG_COUNT_OF(telling); index++)
        choose_if_it_fits(job, profile_event(&job->profile, telling[index]), is_chosen, &used);
    for (size_t event = 0; event < job->profile.events.count; event++) {
        choose_if_it_fits(job, (int)event, is_chosen, &used);
        if (is_chosen[event])
            JG_PUSH(&job->shown, event);
    }
}

/* Gains and losses may cancel out in the total, so they are summed without their signs. */
static void measure_whole(struct job *job)
{
    const struct function *function;
    job->whole = profile_new_cost(&job->profile);
    EACH_RECORD (function, &job->profile.functions)
        for (size_t event = 0; event < job->profile.events.count; event++)
            job->whole[event] += llabs(function->cost[event]);
}

static void check_pattern(struct job *job, const char *pattern)
{
    const struct function *function;
    EACH_RECORD (function, &job->profile.functions)
        if (name_matches(pattern, function_name(function), function->is_jit))
            return;
    JG_EACH (version, &job_versions(job)->all.all)
        if (name_matches(pattern, ((const struct version *)*version)->function->text, true))
            return;
    fail("--function: no function matches '%s'; try '*%s*'", pattern, pattern);
}

void job_select(struct job *job)
{
    measure_whole(job);
    select_sort_keys(job);
    select_shown_events(job);
    JG_EACH (pattern, &job->options.functions)
        check_pattern(job, *pattern);
}

static void cut_last(char *name, const char *opening, const char *closings)
{
    char *last = NULL;
    for (char *at = name; (at = strstr(at, opening)); at++)
        last = at;
    if (last && strchr(closings, name[strlen(name) - 1]))
        *last = '\0';
}

/* Shortens `name` as it goes. */
static bool matches_own_name(const char *pattern, char *name, bool is_jit)
{
    bool is_match = jg_text_matches(pattern, name);
    if (is_match || !is_jit)
        return is_match;
    cut_last(name, " #", "0123456789");
    if (jg_text_matches(pattern, name))
        return true;
    cut_last(name, " [", "]");
    return jg_text_matches(pattern, name);
}

/* Callers follow a quote, but a name may have quotes of its own. */
bool name_matches(const char *pattern, const char *name, bool is_jit)
{
    char *own = jg_allocate(strlen(name) + 1);
    bool is_match = false;
    for (const char *end = name; *end && !is_match;) {
        end = strchrnul(end + 1, '\'');
        *(char *)mempcpy(own, name, (size_t)(end - name)) = '\0';
        is_match = matches_own_name(pattern, own, is_jit);
    }
    jg_release(own);
    return is_match;
}

bool job_wants(const struct job *job, const struct function *function)
{
    return job_wants_name(job, function_name(function), function->is_jit);
}

bool job_wants_name(const struct job *job, const char *name, bool is_jit)
{
    JG_EACH (pattern, &job->options.functions)
        if (name_matches(*pattern, name, is_jit))
            return true;
    return !job->options.functions.count;
}

static int compare_ranked(const void *left_row, const void *right_row, void *context)
{
    const struct ranked *left = left_row;
    const struct ranked *right = right_row;
    const struct job *job = context;
    JG_EACH (key, &job->sort) {
        int order = JG_ORDER(llabs(right->cost[key->event]), llabs(left->cost[key->event]));
        if (order)
            return order;
    }
    return strcmp(left->name, right->name);
}

void job_sort(const struct job *job, ranking *rows)
{
    if (rows->count)
        qsort_r(rows->items, rows->count, sizeof *rows->items, compare_ranked, (void *)job);
}

static bool has_cost(const struct job *job, const int64_t *cost)
{
    for (size_t event = 0; event < job->profile.events.count; event++)
        if (cost[event] && !job->profile.events.items[event].is_missing)
            return true;
    return false;
}

bool job_is_significant(const struct job *job, const int64_t *cost)
{
    size_t event = job_main_event(job);
    /* What the user asked for by name is shown however small it is. */
    if (!job->options.threshold || job->options.functions.count)
        return has_cost(job, cost);
    return cost[event] &&
           percent_of(llabs(cost[event]), job->whole[event]) >= job->options.threshold;
}

static size_t rows_to_reach(const struct job *job, const ranking *rows, const struct sort_key *key)
{
    double wanted = key->cumulative * (double)job->whole[key->event] / 100;
    double sum = 0;
    size_t count = 0;
    while (count < rows->count && sum < wanted)
        sum += (double)llabs(rows->items[count++].cost[key->event]);
    return count;
}

void job_rank(const struct job *job, ranking *rows)
{
    size_t kept = 0;
    JG_EACH (row, rows)
        if (job->is_cumulative ? has_cost(job, row->cost) : job_is_significant(job, row->cost))
            rows->items[kept++] = *row;
    rows->count = kept;
    job_sort(job, rows);
    if (job->is_cumulative) {
        kept = 0;
        JG_EACH (key, &job->sort)
            kept = JG_MAX(kept, rows_to_reach(job, rows, key));
    }
    rows->count = job->options.top ? JG_MIN(kept, (size_t)job->options.top) : kept;
}

ranking job_hot_functions(const struct job *job)
{
    ranking rows = {0};
    const struct function *function;
    EACH_RECORD (function, &job->profile.functions)
        if (job_wants(job, function))
            JG_PUSH(&rows, (struct ranked){function->cost, function_name(function), function});
    job_rank(job, &rows);
    return rows;
}

ranking job_functions_in_detail(const struct job *job)
{
    ranking rows = job_hot_functions(job);
    if (!job->options.top && !job->options.functions.count)
        rows.count = JG_MIN(rows.count, (size_t)FUNCTIONS_IN_DETAIL);
    return rows;
}

static int compare_counts(const void *left_row, const void *right_row)
{
    const struct ranked *left = left_row;
    const struct ranked *right = right_row;
    int order = JG_ORDER(llabs(*right->cost), llabs(*left->cost));
    return order ? order : strcmp(left->name, right->name);
}

void job_rank_by_count(const struct job *job, ranking *rows)
{
    JG_SORT(rows, compare_counts);
    if (job->options.top)
        rows->count = JG_MIN(rows->count, (size_t)job->options.top);
    else if (job->options.threshold && !job->options.functions.count)
        rows->count = JG_MIN(rows->count, (size_t)DEFAULT_ROW_LIMIT);
}

void job_cost_columns(const struct job *job, struct table *table)
{
    JG_EACH (event, &job->shown) {
        table_column(table, event_name(job, *event), event_name(job, *event));
        JG_LAST(&table->columns).is_event = true;
    }
}

void job_cost_cells(const struct job *job, struct table *table, const int64_t *cost,
                    int64_t *running_sum)
{
    const struct profile *profile = &job->profile;
    if (running_sum)
        add_cost(profile, running_sum, cost);
    JG_EACH (event, &job->shown) {
        struct cell cell = {.type = CELL_NO_COST};
        if (cost && profile->reading.is_comparison)
            cell = (struct cell){.type = CELL_CHANGE,
                                 .value = cost[*event],
                                 .base = cost[profile->events.count + *event]};
        else if (cost)
            cell = (struct cell){.type = CELL_COST,
                                 .value = cost[*event],
                                 .base = profile->totals[*event],
                                 .has_running_sum = running_sum,
                                 .running_sum = running_sum ? running_sum[*event] : 0};
        table_cell(table, cell);
    }
}
