#include "output/rows.h"

#include "base/text.h"
#include "code/lines.h"
#include "profile/counting.h"

static struct jg_position native_position(struct jg_rows *rows, const struct jg_region *region,
                                          uint64_t address)
{
    struct jg_code_map *map = &rows->report->profile->map;
    struct jg_position position = {.address = address - jg_as_native(region)->bias};
    const char *file = map->client->find_line(jg_as_native(region)->epoch, address, &position.line);
    if (file && !(rows->last_file && jg_text_equal(file, rows->last_file)))
        rows->last_file = jg_name(&map->names, file);
    position.file = file ? rows->last_file : NULL;
    return position;
}

static struct jg_position jit_position(const struct jg_rows *rows, const struct jg_region *region,
                                       const struct jg_block *block, uint64_t address)
{
    uint64_t offset = address - jg_region_start(region);
    const struct jg_line_row *row = jg_lines_find(region->origin->lines, offset);
    struct jg_position position = {
        .address = jg_image_address(&rows->report->layout, region, block, address)};
    if (row && row->line && *row->file) {
        position.file = row->file;
        position.line = row->line;
    }
    return position;
}

struct jg_position jg_position_of(struct jg_rows *rows, const struct jg_region *region,
                                  const struct jg_block *block, uint64_t address)
{
    struct jg_position position = region->is_native ? native_position(rows, region, address)
                                                    : jit_position(rows, region, block, address);
    if (!rows->options.has_addresses)
        position.address = 0;
    if (!rows->options.has_lines)
        position.line = 0;
    return position;
}

struct jg_position jg_exit_position(struct jg_rows *rows, const struct jg_region *region,
                                    const struct jg_counters *counters)
{
    const struct jg_block *block = counters->block;
    return jg_position_of(rows, region, block,
                          jg_instruction_address(block, jg_last_instruction(block)));
}

static const char *first_file(const struct jg_line_table *lines)
{
    for (uint32_t i = 0; lines && i < lines->row_count; i++) {
        const struct jg_line_row *row = &lines->rows[i];
        const char *file = row->line ? row->file : "";
        for (uint32_t site = row->site; site; site = lines->sites[site - 1].parent)
            file = lines->sites[site - 1].call_file;
        if (*file)
            return file;
    }
    return NULL;
}

const char *jg_file_of(struct jg_rows *rows, const struct jg_region *origin)
{
    struct jg_names *names = &rows->report->profile->map.names;
    const char *file = NULL;
    if (origin->is_native)
        file = native_position(rows, origin, jg_region_start(origin)).file;
    if (!file)
        file = first_file(origin->lines);
    if (!file && !origin->is_native)
        file = origin->function->module;
    if (file)
        return file;
    /* callgrind_annotate would take the JIT's main and the program's for one recursive function. */
    bool is_ambiguous =
        !origin->is_native && jg_is_native_name(rows->report, origin->function->name);
    return jg_name(names, is_ambiguous ? "JIT code" : "???");
}

static int compare_positions(const struct jg_position *left, const struct jg_position *right)
{
    if (left->address != right->address)
        return JG_ORDER(left->address, right->address);
    if (left->file != right->file)
        return jg_text_compare(left->file ? left->file : "", right->file ? right->file : "");
    return JG_ORDER(left->line, right->line);
}

static int compare_rows(const void *left_item, const void *right_item)
{
    const struct jg_row *left = *(struct jg_row *const *)left_item;
    const struct jg_row *right = *(struct jg_row *const *)right_item;
    int order = compare_positions(&left->position, &right->position);
    if (!order)
        order = JG_ORDER(left->kind, right->kind);
    if (!order && left->kind == JG_ROW_CALL)
        order = JG_ORDER(left->callee->number, right->callee->number);
    return order ? order : compare_positions(&left->target, &right->target);
}

static struct jg_row *add_row(struct jg_rows *rows, enum jg_row_kind kind,
                              struct jg_position position)
{
    size_t cost_size = (rows->report->profile->columns.count + 1) * sizeof(uint64_t);
    struct jg_row *row = jg_arena_take(&rows->arena, sizeof *row + cost_size);
    row->kind = kind;
    row->position = position;
    row->costs = (uint64_t *)(row + 1);
    JG_PUSH(&rows->sorted, row);
    return row;
}

/* Neighbouring instructions mostly share a line, and then share a row from the start. */
static struct jg_row *self_row(struct jg_rows *rows, struct jg_position position)
{
    struct jg_row *last = rows->sorted.count ? JG_LAST(&rows->sorted) : NULL;
    if (last && last->kind == JG_ROW_SELF && !compare_positions(&last->position, &position))
        return last;
    return add_row(rows, JG_ROW_SELF, position);
}

static bool is_within(const struct jg_report *report, const struct jg_region *region,
                      uint64_t address)
{
    if (region->function->name)
        return jg_region_contains(region, address);
    const struct jg_placement *placement = jg_placement_of(&report->layout, region);
    return !placement || address - jg_region_start(region) < placement->end_offset;
}

static void add_direct_jump(struct jg_rows *rows, const struct jg_run *run)
{
    const struct jg_counters *counters = run->counters;
    const struct jg_shape *shape = &counters->block->shape;
    bool is_branch = shape->exit == JG_EXIT_BRANCH;
    if ((!is_branch && shape->exit != JG_EXIT_JUMP) || !jg_run_count(counters) ||
        !is_within(rows->report, run->region, shape->target))
        return;
    /* In native code, an exit that has run and is still watched is a tail call. */
    if (shape->native && counters->watched[is_branch])
        return;
    struct jg_row *row = add_row(rows, is_branch ? JG_ROW_BRANCH : JG_ROW_JUMP,
                                 jg_exit_position(rows, run->region, counters));
    row->target = jg_position_of(rows, run->region, NULL, shape->target);
    row->executed = row->count = jg_run_count(counters);
    if (is_branch)
        row->count = counters->counts[JG_TAKEN] + counters->counts[JG_TAKEN | JG_MISPREDICTED];
}

static void add_run(struct jg_rows *rows, const struct jg_run *run)
{
    const struct jg_profile *profile = rows->report->profile;
    const struct jg_counters *counters = run->counters;
    const struct jg_counters *site = jg_visible_site(counters);
    for (unsigned i = run->first; i < run->first + run->count; i++) {
        struct jg_position position =
            site != counters ? jg_exit_position(rows, run->region, site)
                             : jg_position_of(rows, run->region, counters->block,
                                              jg_instruction_address(counters->block, i));
        jg_add_instruction_costs(&profile->columns, counters, i, self_row(rows, position)->costs);
    }
    bool has_exit = run->first + run->count == counters->block->shape.instruction_count;
    if (profile->settings.collects_jumps && has_exit && site == counters)
        add_direct_jump(rows, run);
}

/* A late name can join two entry points into one function. If one ran inside the other, the inner
 * call is in both of their costs, so the sum can exceed the program's total. Cap it there. */
static void add_inclusive_costs(const struct jg_profile *profile, struct jg_row *row,
                                const struct jg_edge *edge)
{
    jg_add_edge_costs(&profile->columns, row->costs, edge);
    uint64_t *cost_left = row->callee->cost_left;
    for (unsigned column = 0; column < profile->columns.count; column++) {
        row->costs[column] = JG_MIN(row->costs[column], cost_left[column]);
        cost_left[column] -= row->costs[column];
    }
}

static void add_edge(struct jg_rows *rows, const struct jg_report_function *caller,
                     const struct jg_report_edge *shown)
{
    const struct jg_edge *edge = shown->edge;
    if (edge->is_jump && !is_within(rows->report, shown->from, edge->target))
        return;
    struct jg_row *row = add_row(rows, edge->is_jump ? JG_ROW_JUMP : JG_ROW_CALL,
                                 jg_exit_position(rows, shown->from, shown->site));
    row->target = jg_position_of(rows, shown->to, NULL, edge->target);
    row->callee = shown->callee;
    row->count = edge->count;
    row->is_inferred = !edge->count && edge->site->block->shape.is_site;
    if (shown->callee != caller)
        add_inclusive_costs(rows->report->profile, row, edge);
}

static bool is_at_same_call(const struct jg_row *earlier, const struct jg_row *later)
{
    enum {
        LONGEST_INSTRUCTION = 15
    };
    return earlier->kind == JG_ROW_CALL && later->kind == JG_ROW_CALL &&
           earlier->position.file == later->position.file &&
           earlier->position.line == later->position.line &&
           later->position.address - earlier->position.address < LONGEST_INSTRUCTION;
}

/* The row among the first `count` that `row` is a part of, or NULL. An inferred call joins a call
 * that was seen, since alone it would have to be written with a count. */
static struct jg_row *find_sum(struct jg_row *const *rows, size_t count, struct jg_row *row)
{
    if (count && !compare_rows(&rows[count - 1], &row))
        return rows[count - 1];
    while (count-- && is_at_same_call(rows[count], row)) {
        if (rows[count]->callee == row->callee && (row->is_inferred || rows[count]->is_inferred))
            return rows[count];
        if (!row->is_inferred)
            break;
    }
    return NULL;
}

static void merge_rows(struct jg_rows *rows)
{
    size_t kept = 0;
    JG_EACH (item, &rows->sorted) {
        struct jg_row *row = *item;
        struct jg_row *sum = find_sum(rows->sorted.items, kept, row);
        if (!sum) {
            rows->sorted.items[kept++] = row;
            continue;
        }
        if (sum->is_inferred)
            sum->target = row->target;
        sum->is_inferred &= row->is_inferred;
        sum->count += row->count;
        sum->executed += row->executed;
        jg_add_costs(&rows->report->profile->columns, sum->costs, row->costs);
    }
    rows->sorted.count = kept;
}

/* For a function without callers, readers add up its own rows. Those can overlap, if it was entered
 * again by a jump that nobody saw, so cap their sum at the total. */
static void limit_to_total(struct jg_rows *rows)
{
    for (unsigned column = 0; column < rows->report->profile->columns.count; column++) {
        uint64_t left = rows->report->totals[column];
        JG_EACH (row, &rows->sorted)
            left -= (*row)->kind == JG_ROW_SELF ? (*row)->costs[column] : 0;
        JG_EACH (row, &rows->sorted)
            if ((*row)->kind == JG_ROW_CALL)
                left -= (*row)->costs[column] = JG_MIN((*row)->costs[column], left);
    }
}

static void prefetch(const struct jg_report_function *function)
{
    for (const struct jg_run *run = function->runs; run; run = run->next)
        jg_prefetch_record(run->counters);
    for (const struct jg_report_edge *edge = function->edges; edge; edge = edge->next)
        jg_prefetch_record(edge->edge);
    for (const struct jg_run *run = function->runs; run; run = run->next)
        jg_prefetch_record(run->counters->block);
}

void jg_collect_rows(struct jg_rows *rows, const struct jg_report_function *function)
{
    prefetch(function);
    jg_arena_reuse(&rows->arena);
    rows->sorted.count = 0;
    for (const struct jg_run *run = function->runs; run; run = run->next)
        add_run(rows, run);
    for (const struct jg_report_edge *edge = function->edges; edge; edge = edge->next)
        add_edge(rows, function, edge);
    JG_SORT(&rows->sorted, compare_rows);
    merge_rows(rows);
    if (!function->cost_left)
        limit_to_total(rows);
}

void jg_rows_free(struct jg_rows *rows)
{
    jg_arena_free(&rows->arena);
    JG_VECTOR_FREE(&rows->sorted);
}
