#include "profile/adoption.h"

#include "base/text.h"
#include "profile/ledgers.h"
#include "profile/threads.h"

void jg_code_vacated(void *context, uint64_t start, uint64_t end, bool is_unmapped)
{
    struct jg_profile *profile = context;
    bool has_run = false;
    for (struct jg_block *block = NULL; (block = jg_next_jit_block(profile, start, end, block));) {
        has_run = true;
        if (is_unmapped)
            jg_forget_block(profile, block);
        else
            jg_close_ledgers(block);
    }
    if (is_unmapped && has_run)
        JG_PUSH(&profile->map.unmappings,
                (struct jg_unmapping){jg_code_map_now(&profile->map), start, end});
}

void jg_set_owner(struct jg_profile *profile, struct jg_ledger *ledger, unsigned instruction,
                  struct jg_region *region)
{
    unsigned count = ledger->block->shape.instruction_count;
    if (jg_ledger_owner(ledger, instruction) == region)
        return;
    if (!ledger->owners) {
        ledger->owners = jg_arena_take(&profile->arena, count * sizeof(struct jg_region *));
        for (unsigned i = 0; i < count; i++)
            ledger->owners[i] = ledger->region;
    }
    ledger->owners[instruction] = region;
}

/* Code that ran under a name stays there, unless it was written over that name's own code. */
static bool is_adoptable(const struct jg_region *owner)
{
    return !owner || owner->was_rewritten;
}

static void adopt_ledger(struct jg_profile *profile, struct jg_ledger *ledger,
                         struct jg_region *region)
{
    const struct jg_block *block = ledger->block;
    for (unsigned i = 0; i < block->shape.instruction_count; i++) {
        if (!jg_region_contains(region, jg_instruction_address(block, i)) ||
            !is_adoptable(jg_ledger_owner(ledger, i)))
            continue;
        jg_set_owner(profile, ledger, i, region);
        region->matched_memory = true;
    }
}

static bool is_in_memory(const struct jg_profile *profile, const struct jg_block *block)
{
    const uint8_t *bytes = profile->map.client->peek(block->shape.address, block->shape.size);
    return bytes && jg_is_same_code(block, bytes, block->shape.size);
}

static bool is_announced_code(const struct jg_block *block, const struct jg_region *region,
                              const uint8_t *bytes)
{
    uint64_t offset = block->shape.address - jg_region_start(region);
    return !bytes || offset >= region->size ||
           jg_is_same_code(block, bytes + offset, JG_MIN(block->shape.size, region->size - offset));
}

/* An address that these jump to may have just become another function's. */
static void watch_unnamed_jumps(struct jg_profile *profile)
{
    JG_EACH (ledger, &profile->unnamed_jumpers) {
        (*ledger)->home_size = 0;
        (*ledger)->watched[0] = true;
        (*ledger)->watched[JG_TAKEN] |= (*ledger)->block->shape.exit == JG_EXIT_BRANCH;
    }
    profile->unnamed_jumpers.count = 0;
}

void jg_code_announced(void *context, struct jg_region *region, const uint8_t *bytes)
{
    struct jg_profile *profile = context;
    uint64_t start = jg_region_start(region);
    uint64_t end = jg_region_end(region);
    region->matched_memory = false;
    if (region->is_retired)
        return;
    watch_unnamed_jumps(profile);
    /* If the entry has changed, what is left of the old code is not the new code's either. */
    const struct jg_block *entry = jg_jit_block_at(profile, start);
    bool has_run = !entry || is_in_memory(profile, entry);
    for (struct jg_block *block = NULL; (block = jg_next_jit_block(profile, start, end, block));) {
        jg_close_ledgers(block);
        if (!is_in_memory(profile, block))
            jg_forget_block(profile, block);
        else if (has_run && is_announced_code(block, region, bytes))
            for (struct jg_ledger *ledger = block->ledgers;
                 ledger && ledger->born >= block->jit->generation; ledger = ledger->older)
                adopt_ledger(profile, ledger, region);
        if (jg_region_contains(region, block->shape.address) && jg_block_end(block) <= end)
            block->jit->generation = region->arrived;
    }
    if (region->matched_memory)
        jg_rename_frames(profile);
}
