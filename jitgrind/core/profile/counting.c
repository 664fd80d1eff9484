#include "profile/counting.h"

#include "base/text.h"
#include "profile/stacks/paths.h"

struct jg_block *jg_intern_block(struct jg_profile *profile, const struct jg_shape *shape,
                                 const struct jg_access *accesses,
                                 const struct jg_instruction *instructions)
{
    /* The first translation comes before any thread runs. */
    const struct jg_edge *call = profile->running.thread ? profile->running.stack.top->edge : NULL;
    return jg_find_block(&profile->blocks, call ? call->target : 0, shape, accesses, instructions);
}

struct jg_counters *jg_site_at(struct jg_profile *profile, uint64_t address)
{
    struct jg_region *region = jg_code_map_find(&profile->map, address);
    struct jg_shape shape;
    struct jg_instruction instruction;
    jg_fill(&shape, 0, sizeof shape);
    jg_fill(&instruction, 0, sizeof instruction);
    shape.address = address;
    shape.native = region && region->is_native ? region : NULL;
    shape.size = instruction.size = shape.instruction_count = 1;
    shape.continues = shape.is_site = true;
    return jg_counters_for(profile, jg_intern_block(profile, &shape, NULL, &instruction));
}

static const struct jg_context *current_context(const struct jg_profile *profile)
{
    const struct jg_edge *edge = profile->running.stack.top->edge;
    /* A coroutine may have been started by another thread. */
    const struct jg_context *root = profile->running.thread->root_context;
    return edge && edge->context->thread == root->thread ? edge->context : root;
}

static struct jg_variant current_variant(struct jg_profile *profile, const struct jg_block *block)
{
    struct jg_variant variant = {.region = block->shape.native};
    const struct jg_counters *open = block->current;
    if (open)
        variant.region = open->region;
    else if (block->jit)
        variant.region = jg_region_at(profile->map.announced,
                                      jg_instruction_address(block, jg_last_instruction(block)));
    variant.function = variant.region ? variant.region->function : NULL;
    if (block->shape.is_stub)
        variant.function = &profile->edges.stub_function;
    if (profile->settings.has_contexts)
        variant.context = current_context(profile);
    const struct jg_edge *call = profile->running.stack.top->edge;
    if (call && jg_function_actions(&profile->settings, variant.function) & JG_SKIP)
        variant.charged_to = call->site->charged_to ? call->site->charged_to : call->site;
    return variant;
}

/* Tells the start of a call from a later loop back to the function's entry. */
static bool is_just_entered(const struct jg_profile *profile)
{
    const struct jg_stack *stack = &profile->running.stack;
    if (!(stack->top->flags & JG_FRAME_OUTERMOST))
        return true;
    return !profile->running.tally.words[0] && !stack->outer->costly;
}

/* A call is recorded before its target runs, and so before that is found to be new or changed code.
 * This moves the call to the right edge. */
static void correct_call(struct jg_profile *profile, struct jg_counters *entry)
{
    struct jg_frame *frame = profile->running.stack.top;
    struct jg_edge *old = frame->edge;
    if (!old || old->target != entry->block->shape.address || old->entry == entry ||
        !is_just_entered(profile))
        return;
    uint64_t calls = old->count && profile->running.collect_mask;
    bool may_reuse = !profile->running.tree || jg_undo_path(&profile->running, calls);
    frame->edge = jg_redirect_edge(&profile->edges, old, entry, calls, may_reuse);
    if (profile->running.tree)
        jg_redo_path(&profile->running, calls);
    frame->running = entry->function;
    if (frame->flags & JG_FRAME_OUTERMOST)
        profile->running.stack.outer->edge = frame->edge;
}

struct jg_counters *jg_find_counters(struct jg_profile *profile, struct jg_block *block)
{
    struct jg_edge *call = profile->running.stack.top->edge;
    if (call && call->skipped && call->skipped->block == block && !call->skipped->is_closed)
        return block->counters = block->current = call->skipped;
    struct jg_variant variant = current_variant(profile, block);
    bool was_open = block->current;
    block->counters = block->current = jg_open_counters(&profile->counter_sets, block, &variant);
    if (call && variant.charged_to) {
        call->skipped = block->counters;
        jg_use_edge(&profile->edges, call); /* so that a zero can take `skipped` away again */
    }
    if (!was_open && block->jit && !block->shape.continues)
        correct_call(profile, block->counters);
    return block->counters;
}

uint64_t *jg_new_row(struct jg_profile *profile, struct jg_counters *counters, unsigned instruction)
{
    if (!counters->rows)
        counters->rows = jg_arena_take(
            &profile->blocks.arena, counters->block->shape.instruction_count * sizeof(uint64_t *));
    if (!counters->rows[instruction])
        counters->rows[instruction] = jg_new_costs(&profile->columns, &profile->blocks.arena);
    return counters->rows[instruction];
}

void jg_count(struct jg_profile *profile, struct jg_counters *counters, unsigned instruction,
              enum jg_event event, uint64_t amount)
{
    if (!profile->running.collect_mask || !amount)
        return;
    jg_new_row(profile, counters, instruction)[profile->columns.of[event]] += amount;
    jg_count_unpacked(&profile->running, event, amount);
}
