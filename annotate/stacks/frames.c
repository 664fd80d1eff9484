#include "stacks/frames.h"

#include "stacks/estimate.h"
#include "stacks/parts.h"
#include "stacks/roles.h"
#include "support/messages.h"
#include "support/printable.h"

struct builder {
    struct job *job;
    unsigned detail;
    struct frames frames;
    struct roles roles;
    struct parts parts;
};

static struct frame *frame_with(struct builder *builder, struct frame_key key)
{
    struct profile *profile = &builder->job->profile;
    size_t count = builder->frames.all.all.count;
    struct frame *frame = records_get(&builder->frames.all, &profile->arena, &key, sizeof key,
                                      sizeof *frame + profile->cost_length * sizeof(int64_t));
    if (builder->frames.all.all.count > count) {
        frame->index = count;
        frame->depth = key.parent ? key.parent->depth + 1 : 0;
        builder->frames.thread_count += key.kind == FRAME_THREAD;
    }
    return frame;
}

/* What a known runtime has inlined into its own code is of no use to those who run programs. */
static bool shows_parts(const struct builder *builder, const struct frame *frame)
{
    return (builder->detail & FRAMES_INLINED) && frame->key.kind == FRAME_FUNCTION &&
           (frame->is_program || !frame->role_by_rules || !builder->frames.has_program);
}

/* Returns the frame of one part of the function in `host`. */
static struct frame *frame_of_part(struct builder *builder, struct frame *host,
                                   const struct part *part)
{
    struct frame *frame = host;
    if (part->key.outer) {
        frame =
            frame_with(builder, (struct frame_key){frame_of_part(builder, host, part->key.outer),
                                                   host->key.function, part->key.name,
                                                   FRAME_INLINED, host->key.requested_role});
        frame->role_by_rules = host->role_by_rules;
        frame->is_program = host->is_program;
        frame->is_estimated |= host->is_estimated;
    }
    keep_earliest(&frame->start, part->start);
    return frame;
}

static void classify(struct builder *builder, struct frame *frame)
{
    const struct frame_key *key = &frame->key;
    enum role caller = key->parent ? key->parent->role_by_rules : ROLE_UNKNOWN;
    if (key->kind == FRAME_THREAD) {
        frame->role_by_rules = role_of_thread(&builder->roles, key->name);
    } else if (key->kind == FRAME_INTERPRETED) {
        frame->role_by_rules = role_of_interpreted(caller, key->name);
        frame->is_program = true;
    } else if (key->kind == FRAME_MERGED) {
        frame->role_by_rules = is_own_job(caller) ? caller : ROLE_UNKNOWN;
    } else {
        frame->role_by_rules = role_of_call(&builder->roles, caller, key->function);
        frame->is_program = builder->roles.verdicts[key->function->index].is_program;
    }
    frame->is_program &= frame->role_by_rules != ROLE_PROFILER;
}

/* `frame_of` has the frames of the contexts before this one. */
static struct frame *add_context(struct builder *builder, const context_list *contexts,
                                 const struct context *context, struct frame **frame_of)
{
    struct frame *parent = context->parent == NO_PARENT ? NULL : frame_of[context->parent];
    if (parent && context->call_address && shows_parts(builder, parent)) {
        const struct context *caller = &contexts->items[context->parent];
        parent =
            frame_of_part(builder, parent, part_at(&builder->parts, caller, context->call_address));
    }
    size_t known = builder->frames.all.all.count;
    struct frame *frame = frame_with(
        builder,
        (struct frame_key){parent, context->function, context->name, context->kind,
                           builder->detail & FRAMES_BY_ROLE ? context->requested_role : 0});
    if (frame->index == known)
        classify(builder, frame);
    keep_earliest(&frame->start, context->start);
    frame->is_estimated |= context->is_estimated;
    add_cost(&builder->job->profile, frame->self, context->self);
    return frame;
}

/* A comparison's changes cannot be shared out, but the counts of each of its runs can. With a sign
 * of 1 this makes the changes into the new run's counts, and with -1 it undoes that. */
static void swap_changes(const struct profile *profile, int64_t *cost, int sign)
{
    for (size_t old = profile->events.count; old < profile->cost_length; old++)
        cost[old - profile->events.count] += sign * cost[old];
}

/* Moves the share of `part` from `wanted` to `taken`. `offered` is what it and the later parts
 * have left. Whatever the rounding, the function's last frame gets just what they have then. */
static bool take_share(const struct profile *profile, struct part *part, int64_t *wanted,
                       int64_t *offered, int64_t *taken)
{
    bool has_taken = false;
    swap_changes(profile, part->cost, 1);
    for (size_t column = 0; column < profile->cost_length; column++) {
        int64_t left = part->cost[column];
        int64_t count = left;
        if (wanted[column] < offered[column] && left > 0)
            count = (int64_t)((long double)wanted[column] * left / offered[column] + 0.5L);
        taken[column] = JG_MAX(0, JG_MIN(count, JG_MIN(left, wanted[column])));
        offered[column] -= left;
        wanted[column] -= taken[column];
        part->cost[column] -= taken[column];
        has_taken |= taken[column] != 0;
    }
    swap_changes(profile, part->cost, -1);
    swap_changes(profile, taken, -1);
    return has_taken;
}

/* The tool counts a frame's cost as a whole, so it is divided as that of its function is. */
static void divide_self_cost(struct builder *builder, struct frame *host)
{
    const struct profile *profile = &builder->job->profile;
    size_t size = profile->cost_length * sizeof(int64_t);
    struct part *own = parts_of(&builder->parts, host->key.function);
    keep_earliest(&host->start, own->start);
    if (!own->next)
        return;
    bool is_only_frame = memcmp(host->self, host->key.function->cost, size) == 0;
    int64_t wanted[2 * MAX_EVENTS];
    int64_t offered[2 * MAX_EVENTS];
    int64_t taken[2 * MAX_EVENTS];
    memcpy(wanted, host->self, size);
    memset(offered, 0, size);
    for (const struct part *part = own; part; part = part->next)
        add_cost(profile, offered, part->cost);
    swap_changes(profile, wanted, 1);
    swap_changes(profile, offered, 1);
    for (struct part *part = own; part; part = part->next) {
        if (!take_share(profile, part, wanted, offered, taken) || part == own)
            continue;
        struct frame *frame = frame_of_part(builder, host, part);
        frame->is_estimated |= !is_only_frame;
        for (size_t column = 0; column < profile->cost_length; column++) {
            frame->self[column] += taken[column];
            host->self[column] -= taken[column];
        }
    }
}

static void add_contexts(struct builder *builder, const context_list *contexts)
{
    struct frame **frame_of =
        arena_allocate(&builder->job->profile.arena, contexts->count * sizeof(void *));
    builder->frames.has_program = builder->roles.has_program;
    JG_EACH (context, contexts)
        builder->frames.has_program |= context->kind == FRAME_INTERPRETED;
    JG_EACH (context, contexts)
        frame_of[context - contexts->items] = add_context(builder, contexts, context, frame_of);
    builder->frames.of_context = builder->job->why_no_stacks ? NULL : frame_of;
}

struct frames frames_build(struct job *job, unsigned detail)
{
    struct builder builder = {job, detail, .roles = roles_find(&job->profile),
                              .parts = {.job = job}};
    context_list estimated = job->why_no_stacks ? estimate_stacks(job) : (context_list){0};
    add_contexts(&builder, job->why_no_stacks ? &estimated : &job->profile.contexts);
    struct frame *frame;
    EACH_RECORD (frame, &builder.frames.all)
        if (shows_parts(&builder, frame))
            divide_self_cost(&builder, frame);
    JG_VECTOR_FREE(&estimated);
    JG_VECTOR_FREE(&builder.roles.rules);
    parts_free(&builder.parts);
    return builder.frames;
}

struct frames frames_for_export(struct job *job)
{
    const char *caveat = stacks_caveat(job);
    if (caveat && job->options.format != FORMAT_HTML)
        tell("note: %s", caveat);
    return frames_build(job, job->why_no_stacks ? 0 : FRAMES_INLINED);
}

void frames_free(struct frames *frames)
{
    records_free(&frames->all);
}

const char *stacks_caveat(struct job *job)
{
    struct arena *arena = &job->profile.arena;
    if (job->why_no_stacks)
        return arena_format(arena, "Stacks are %s, since %s.",
                            job->options.is_diff ? "not known" : "estimated from the calls",
                            printable(arena, job->why_no_stacks));
    int64_t merged = 0;
    JG_EACH (context, &job->profile.contexts)
        merged += context->kind == FRAME_MERGED ? job_main_count(job, context->self) : 0;
    if (!merged)
        return NULL;
    return arena_format(arena, "%.1f%% is on light stacks that the tool merged past its limit.",
                        percent_of(merged, job_main_count(job, job->profile.totals)));
}

void note_stacks_caveat(struct job *job, struct table *table)
{
    const char *caveat = stacks_caveat(job);
    if (caveat)
        table_note(table, "%s", caveat);
}
