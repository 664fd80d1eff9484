#include "output/report.h"

#include "base/text.h"

enum {
    LOOK_AHEAD = 4
};

void jg_prepare_reports(struct jg_profile *profile)
{
    jg_settle_stacks(&profile->threads, false);
    jg_name_past_code(&profile->past_code, &profile->counter_sets);
    jg_update_fallbacks(&profile->fallbacks, &profile->running);
}

const struct jg_region *jg_named_or_stand_in(struct jg_profile *profile,
                                             const struct jg_region *region, uint64_t address)
{
    if (region && region->function)
        return region;
    return jg_code_map_unnamed_around(&profile->map, region, address);
}

const struct jg_region *jg_owner_of(struct jg_profile *profile, const struct jg_counters *counters,
                                    unsigned instruction)
{
    return jg_named_or_stand_in(profile, jg_instruction_owner(counters, instruction),
                                jg_instruction_address(counters->block, instruction));
}

void jg_put_label(struct jg_sink *sink, const char *text)
{
    if (text[0] == ' ') {
        jg_put_text(sink, "\\x20");
        text++;
    }
    jg_put_printable(sink, text);
}

void jg_put_function_name(struct jg_sink *sink, const struct jg_region *region)
{
    const struct jg_function *function = region->function;
    if (!function->name) {
        jg_put_text(sink, function->is_jit ? "unnamed JIT code at 0x" : "0x");
        jg_put_hex(sink, jg_region_start(region) - jg_as_native(region)->bias,
                   function->is_jit ? 1 : 16);
        return;
    }
    jg_put_label(sink, function->name);
    if (function->tier) {
        jg_put_text(sink, " [");
        jg_put_printable(sink, function->tier);
        jg_put_text(sink, "]");
    }
    if (function->version > 1) {
        jg_put_text(sink, " #");
        jg_put_decimal(sink, function->version);
    }
}

bool jg_is_native_name(const struct jg_report *report, const char *name)
{
    struct jg_probe probe = jg_table_probe(&report->native_names, jg_hash_word((uintptr_t)name));
    for (const char *found; (found = jg_probe_next(&probe));)
        if (found == name)
            return true;
    return false;
}

static struct jg_report_function *function_for(struct jg_report *report,
                                               const struct jg_region *region,
                                               const struct jg_context *context)
{
    uint64_t hash = jg_hash_pair((uintptr_t)region->function, (uintptr_t)context);
    struct jg_probe probe = jg_table_probe(&report->function_table, hash);
    struct jg_report_function *found = NULL;
    while ((found = jg_probe_next(&probe)))
        if (found->function == region->function && found->context == context)
            return found;
    found = JG_NEW(&report->arena, struct jg_report_function);
    found->function = region->function;
    found->context = context;
    found->number = (uint32_t)report->functions.count;
    found->region = region->origin;
    jg_table_add(&report->function_table, hash, found);
    JG_PUSH(&report->functions, found);
    const char *name = region->function->name;
    if (!region->function->is_jit && name && !jg_is_native_name(report, name))
        jg_table_add(&report->native_names, jg_hash_word((uintptr_t)name), (void *)name);
    return found;
}

static void chain(struct jg_report *report, struct jg_run **list, struct jg_run run)
{
    run.next = *list;
    *list = jg_arena_copy(&report->arena, &run, sizeof run);
}

static struct jg_run last_instruction_of(struct jg_report *report,
                                         const struct jg_counters *counters)
{
    unsigned last = jg_last_instruction(counters->block);
    return (struct jg_run){counters, jg_owner_of(report->profile, counters, last), NULL, last, 1};
}

static void add_run(struct jg_report *report, struct jg_run run)
{
    struct jg_profile *profile = report->profile;
    uint64_t before = report->totals[profile->columns.of[JG_IR]];
    for (unsigned i = 0; i < run.count; i++)
        jg_add_instruction_costs(&profile->columns, run.counters, run.first + i, report->totals);
    uint64_t instructions = report->totals[profile->columns.of[JG_IR]] - before;
    const struct jg_counters *site = jg_visible_site(run.counters);
    struct jg_run shown = site == run.counters ? run : last_instruction_of(report, site);
    jg_layout_add_run(&report->layout, shown);
    if (!shown.region->is_native) {
        report->jit_instructions += instructions;
        report->unnamed_instructions += shown.region->function->name ? 0 : instructions;
    }
    run.region = shown.region;
    chain(report, &function_for(report, shown.region, site->context)->runs, run);
}

static bool is_wanted(const struct jg_report *report, const struct jg_counters *counters)
{
    return !report->thread || counters->context->thread == report->thread;
}

static void add_counters(struct jg_report *report, const struct jg_counters *counters)
{
    unsigned count = counters->block->shape.instruction_count;
    const struct jg_region *owner = jg_instruction_owner(counters, 0);
    if (counters->charged_to || (!counters->owners && owner && owner->function)) {
        add_run(report, (struct jg_run){counters, owner, NULL, 0, count});
        return;
    }
    struct jg_run run = {counters, jg_owner_of(report->profile, counters, 0), NULL, 0, 1};
    /* Native code without a symbol has stand-ins in order of address, and they take a search. */
    if (!counters->owners && run.region->is_native &&
        jg_owner_of(report->profile, counters, count - 1) == run.region)
        run.count = count;
    for (unsigned i = run.count; i < count; i++, run.count++) {
        owner = jg_owner_of(report->profile, counters, i);
        if (owner != run.region) {
            add_run(report, run);
            run = (struct jg_run){counters, owner, NULL, i, 0};
        }
    }
    add_run(report, run);
}

static int compare_sets(const void *left_item, const void *right_item)
{
    const struct jg_keyed *left = left_item;
    const struct jg_keyed *right = right_item;
    const struct jg_counters *first = left->item;
    const struct jg_counters *second = right->item;
    if (left->key != right->key)
        return JG_ORDER(left->key, right->key);
    return first->block == second->block ? JG_ORDER(second->born, first->born)
                                         : JG_ORDER(first->block->number, second->block->number);
}

/* In order of address, so that unnamed code that was never called starts as few functions as
 * can be. */
static void add_self_costs(struct jg_report *report)
{
    JG_VECTOR(struct jg_keyed) sets = {0};
    for (struct jg_counters *set = report->profile->counter_sets.recent; set;
         set = set->next_recent)
        if (is_wanted(report, set) && jg_has_counted(&report->profile->columns, set))
            JG_PUSH(&sets, (struct jg_keyed){set->block->shape.address, set});
    JG_SORT(&sets, compare_sets);
    for (size_t i = 0; i < sets.count; i++) {
        if (i + 2 * LOOK_AHEAD < sets.count) {
            jg_prefetch_record(sets.items[i + 2 * LOOK_AHEAD].item);
            jg_prefetch_record(((struct jg_counters *)sets.items[i + LOOK_AHEAD].item)->block);
        }
        add_counters(report, sets.items[i].item);
    }
    JG_VECTOR_FREE(&sets);
}

const struct jg_region *jg_callee_of(struct jg_profile *profile, const struct jg_edge *edge)
{
    if (edge->entry)
        return jg_owner_of(profile, edge->entry, 0);
    return jg_named_or_stand_in(profile, edge->region, edge->target);
}

static void add_edge(struct jg_report *report, const struct jg_edge *edge)
{
    struct jg_profile *profile = report->profile;
    const struct jg_counters *site = jg_visible_site(edge->site);
    struct jg_run source = last_instruction_of(report, site);
    struct jg_report_function *caller = function_for(report, source.region, site->context);
    struct jg_report_edge *shown = JG_NEW(&report->arena, struct jg_report_edge);
    *shown =
        (struct jg_report_edge){edge, site, source.region, source.region, caller, caller->edges};
    caller->edges = shown;
    jg_layout_add_run(&report->layout, source);
    if (edge->is_jump)
        return;
    shown->to = jg_callee_of(profile, edge);
    jg_layout_add_entry(&report->layout, shown->to, edge->target);
    shown->callee = function_for(report, shown->to, edge->context);
    if (!shown->callee->cost_left)
        shown->callee->cost_left = jg_arena_copy(&report->arena, report->totals,
                                                 profile->columns.count * sizeof(uint64_t));
}

static bool is_shown(const struct jg_report *report, const struct jg_edge *edge)
{
    if (!jg_edge_has_counted(&report->profile->columns, edge))
        return false;
    if (edge->callee && edge->callee->actions & JG_SKIP)
        return false;
    return is_wanted(report, edge->site) && !(edge->is_jump && edge->site->charged_to);
}

void jg_report_build(struct jg_report *report, struct jg_profile *profile, uint32_t thread)
{
    *report = (struct jg_report){
        .profile = profile, .thread = thread, .running_totals = profile->running.totals};
    JG_EACH (known, &profile->threads.all)
        if (thread && (*known)->number == thread)
            report->running_totals = (*known)->totals;
    add_self_costs(report);
    for (const struct jg_edge *edge = profile->edges.recent; edge; edge = edge->next_recent)
        if (is_shown(report, edge))
            add_edge(report, edge);
    jg_layout_finish(&report->layout);
}

void jg_report_free(struct jg_report *report)
{
    JG_VECTOR_FREE(&report->functions);
    jg_table_free(&report->function_table);
    jg_table_free(&report->native_names);
    jg_layout_free(&report->layout);
    jg_arena_free(&report->arena);
}
