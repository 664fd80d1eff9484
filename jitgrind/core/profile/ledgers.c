#include "profile/ledgers.h"

#include "base/text.h"
#include "profile/edges.h"

/* What a ledger is kept apart by. */
struct variant {
    struct jg_region *region;
    struct jg_function *function;
    const struct jg_context *context;
    struct jg_ledger *charged_to;
};

void jg_close_ledgers(struct jg_block *block)
{
    for (struct jg_ledger *ledger = block->ledgers; ledger && ledger->born >= block->opened;
         ledger = ledger->older)
        ledger->is_closed = true;
    if (block->ledger)
        block->ledger->is_closed = true;
    block->ledger = NULL;
    block->opened = UINT64_MAX;
}

void jg_find_home(struct jg_profile *profile, struct jg_ledger *ledger)
{
    const struct jg_block *block = ledger->block;
    enum jg_exit exit = block->shape.exit;
    if (exit > JG_EXIT_INDIRECT_JUMP)
        return;
    uint64_t start = 0;
    uint64_t end = 0;
    jg_code_map_locate(&profile->map, jg_block_end(block) - 1, &start, &end);
    if (block->shape.is_stub)
        end = start;
    else if (ledger->region && !ledger->function)
        start =
            JG_MIN(jg_code_map_first_entry(&profile->map, ledger->region), block->shape.address);
    ledger->home_start = start;
    ledger->home_size = end - start;
    for (int taken = 0; taken <= (exit == JG_EXIT_BRANCH); taken++)
        ledger->watched[taken] = jg_block_successor(block, taken) - start >= end - start;
    if (exit == JG_EXIT_INDIRECT_JUMP && profile->settings.collects_jumps)
        ledger->watched[JG_TAKEN] = true;
    if (!ledger->region)
        JG_PUSH(&profile->unnamed_jumpers, ledger);
}

/* A block is translated within one function, but may be divided by an announcement later. */
static void find_owners(struct jg_profile *profile, struct jg_ledger *ledger)
{
    const struct jg_block *block = ledger->block;
    const struct jg_region *first =
        jg_region_within(profile->map.announced, block->shape.address, jg_block_end(block));
    if (!first || (first == ledger->region && jg_region_contains(first, block->shape.address)))
        return;
    unsigned count = block->shape.instruction_count;
    ledger->owners = jg_arena_take(&profile->arena, count * sizeof(struct jg_region *));
    for (unsigned i = 0; i < count; i++)
        ledger->owners[i] = jg_region_at(profile->map.announced, jg_instruction_address(block, i));
}

static struct jg_ledger *create_ledger(struct jg_profile *profile, struct jg_block *block,
                                       const struct variant *variant)
{
    struct jg_ledger *ledger =
        jg_arena_take(&profile->ledger_arena,
                      sizeof *ledger + block->shape.access_count * sizeof *ledger->misses);
    ledger->block = block;
    ledger->region = variant->region;
    ledger->function = variant->function;
    ledger->context = variant->context;
    ledger->charged_to = variant->charged_to;
    ledger->is_skipped = jg_function_actions(profile, variant->function) & JG_SKIP;
    ledger->born = block->jit ? jg_code_map_now(&profile->map) : profile->map.clock;
    ledger->older = block->ledgers;
    if (block->jit && !block->shape.continues)
        ledger->is_new_code =
            ledger->older ? ledger->older->born < block->jit->generation : !block->jit->is_patch;
    block->ledgers = ledger;
    block->opened = JG_MIN(block->opened, ledger->born);
    if (block->jit)
        find_owners(profile, ledger);
    jg_find_home(profile, ledger);
    return ledger;
}

static struct variant current_variant(struct jg_profile *profile, const struct jg_block *block)
{
    struct variant variant = {.region = block->shape.native};
    const struct jg_ledger *open = block->ledger;
    if (open)
        variant.region = open->region;
    else if (block->jit)
        variant.region = jg_region_at(profile->map.announced,
                                      jg_instruction_address(block, jg_last_instruction(block)));
    variant.function = variant.region ? variant.region->function : NULL;
    if (block->shape.is_stub)
        variant.function = &profile->stub_function;
    if (profile->has_contexts)
        variant.context = jg_current_context(profile);
    const struct jg_edge *call = profile->stack.top->edge;
    if (call && jg_function_actions(profile, variant.function) & JG_SKIP)
        variant.charged_to = call->site->charged_to ? call->site->charged_to : call->site;
    return variant;
}

static bool is_variant(const struct jg_ledger *ledger, const struct jg_block *block,
                       const struct variant *variant)
{
    return ledger->block == block && ledger->region == variant->region &&
           ledger->function == variant->function && ledger->context == variant->context &&
           ledger->charged_to == variant->charged_to;
}

/* A merged version that comes back goes on in its old ledgers. */
static bool may_reopen(const struct jg_profile *profile, const struct jg_ledger *ledger)
{
    const struct jg_region *region = ledger->region;
    return profile->map.merges_versions && !profile->expects_timestamps && !ledger->owners &&
           region && !region->was_rewritten;
}

static struct jg_ledger *find_variant(struct jg_profile *profile, struct jg_block *block,
                                      const struct variant *variant)
{
    uint64_t hash = jg_hash_pair(jg_hash_pair((uintptr_t)block, (uintptr_t)variant->region),
                                 (uintptr_t)variant->context + (uintptr_t)variant->charged_to);
    struct jg_probe probe = jg_table_probe(&profile->variants, hash);
    struct jg_ledger *ledger = NULL;
    while ((ledger = jg_probe_next(&probe)) && !is_variant(ledger, block, variant))
        continue;
    if (ledger && (!ledger->is_closed || may_reopen(profile, ledger))) {
        ledger->is_closed = false;
        if (profile->has_contexts || ledger->is_skipped)
            block->opened = JG_MIN(block->opened, ledger->born);
        return ledger;
    }
    if (ledger)
        jg_table_remove(&profile->variants, hash, ledger);
    ledger = create_ledger(profile, block, variant);
    jg_table_add(&profile->variants, hash, ledger);
    return ledger;
}

struct jg_ledger *jg_open_ledger(struct jg_profile *profile, struct jg_block *block)
{
    struct jg_edge *call = profile->stack.top->edge;
    if (call && call->skipped && call->skipped->block == block && !call->skipped->is_closed)
        return block->ledger = call->skipped;
    struct variant variant = current_variant(profile, block);
    bool was_open = block->ledger;
    if (was_open && is_variant(block->ledger, block, &variant))
        return block->ledger;
    bool has_variants = profile->has_contexts || (block->jit && profile->map.merges_versions) ||
                        jg_function_actions(profile, variant.function) & JG_SKIP;
    block->ledger = (has_variants ? find_variant : create_ledger)(profile, block, &variant);
    if (variant.region)
        variant.region->has_run = true;
    if (call && variant.charged_to)
        call->skipped = block->ledger;
    if (!was_open && block->jit && !block->shape.continues)
        jg_entry_opened(profile, block->ledger);
    return block->ledger;
}
