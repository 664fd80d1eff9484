/* Adopts code that was gone before its name came. The announcements are played again in the order
 * in which their code was really there, and each ledger takes the owner of its day. A jitdump
 * record brings that time with it. For a perf map entry, dating.c works it out. */
#include "profile/adoption.h"

#include "base/text.h"
#include "profile/dating.h"

/* A late region, for as long as the replay has its code in place. */
struct placed_region {
    struct jg_region range;
    struct jg_region *region;
};

struct replay {
    struct jg_profile *profile;
    struct jg_arena arena;
    struct jg_node *placed;
    JG_VECTOR(struct jg_keyed) regions; /* by when they began */
    size_t next_region;
    size_t next_unmapping;
};

static void play_unmappings(struct replay *replay, uint64_t until)
{
    const struct jg_code_map *map = &replay->profile->map;
    for (; replay->next_unmapping < map->unmappings.count; replay->next_unmapping++) {
        const struct jg_unmapping *unmapping = &map->unmappings.items[replay->next_unmapping];
        if (unmapping->time > until)
            return;
        jg_clear_regions(&replay->placed, unmapping->start, unmapping->end);
    }
}

static void play_region(struct replay *replay, struct jg_region *region)
{
    jg_clear_regions(&replay->placed, jg_region_start(region), jg_region_end(region));
    if (region->began == region->arrived)
        return;
    struct placed_region *placed = JG_NEW(&replay->arena, struct placed_region);
    placed->range.node.key = jg_region_start(region);
    placed->range.size = region->size;
    placed->region = region;
    jg_tree_insert(&replay->placed, &placed->range.node);
}

static void play_until(struct replay *replay, uint64_t time)
{
    for (; replay->next_region < replay->regions.count; replay->next_region++) {
        struct jg_region *region = replay->regions.items[replay->next_region].item;
        if (region->began > time)
            break;
        play_unmappings(replay, region->began);
        play_region(replay, region);
    }
    play_unmappings(replay, time);
}

static void adopt_ledger(struct replay *replay, struct jg_ledger *ledger)
{
    for (unsigned i = 0; i < ledger->block->shape.instruction_count; i++) {
        const struct placed_region *placed = (struct placed_region *)jg_region_at(
            replay->placed, jg_instruction_address(ledger->block, i));
        if (placed && placed->region->arrived > ledger->born)
            jg_set_owner(replay->profile, ledger, i, placed->region);
    }
}

void jg_adopt_past_code(struct jg_profile *profile)
{
    if (!profile->map.has_file_entries)
        return;
    JG_VECTOR(struct jg_keyed) ledgers = {0};
    JG_EACH (block, &profile->blocks)
        for (struct jg_ledger *ledger = (*block)->ledgers; ledger && (*block)->jit;
             ledger = ledger->older)
            JG_PUSH(&ledgers, (struct jg_keyed){ledger->born, ledger});
    JG_SORT(&ledgers, jg_compare_keys);
    jg_date_perf_map(&profile->map, ledgers.items, ledgers.count);
    struct replay replay = {.profile = profile};
    for (struct jg_region *region = profile->map.first; region; region = region->next)
        JG_PUSH(&replay.regions, (struct jg_keyed){region->began, region});
    JG_SORT(&replay.regions, jg_compare_keys);
    JG_EACH (ledger, &ledgers) {
        play_until(&replay, ledger->key);
        if (replay.placed)
            adopt_ledger(&replay, ledger->item);
    }
    JG_VECTOR_FREE(&replay.regions);
    JG_VECTOR_FREE(&ledgers);
    jg_arena_free(&replay.arena);
}
