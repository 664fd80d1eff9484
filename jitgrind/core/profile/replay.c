/* Adopts code that was gone before its name came. The announcements are played again in the order
 * in which their code was really there, and each ledger takes the owner of its day. A jitdump
 * record brings that time with it. For a perf map entry it is worked out from the order. */
#include "profile/adoption.h"

#include "base/text.h"

typedef JG_VECTOR(struct jg_ledger *) ledger_list;
typedef JG_VECTOR(struct jg_region *) region_list;

/* The history of one address: perf map entries, and the times at which new code began to run. */
struct history {
    struct jg_region **entries;
    size_t entry_count;
    JG_VECTOR(uint64_t) generations;
};

struct placed_region {
    struct jg_region range;
    struct jg_region *region;
};

static int compare_births(const void *left, const void *right)
{
    return JG_ORDER((*(struct jg_ledger *const *)left)->born,
                    (*(struct jg_ledger *const *)right)->born);
}

static int compare_ledger_addresses(const void *left, const void *right)
{
    return JG_ORDER((*(struct jg_ledger *const *)left)->block->shape.address,
                    (*(struct jg_ledger *const *)right)->block->shape.address);
}

static int compare_beginnings(const void *left, const void *right)
{
    return JG_ORDER((*(struct jg_region *const *)left)->began,
                    (*(struct jg_region *const *)right)->began);
}

static int compare_region_addresses(const void *left, const void *right)
{
    return JG_ORDER(jg_region_start(*(struct jg_region *const *)left),
                    jg_region_start(*(struct jg_region *const *)right));
}

/* Pairs entries that came together with the generations that were waiting for names. Returns how
 * many of those are dealt with, and whether the last entry is for code that has yet to run. */
static size_t pair_run(struct jg_region **entries, size_t count, const uint64_t *generations,
                       size_t waiting, bool *is_ahead)
{
    const struct jg_region *last = entries[count - 1];
    bool came_in_bulk = last->continues_batch || last->was_cut_short;
    bool any_matched = false;
    for (size_t i = 0; i < count; i++)
        any_matched |= entries[i]->matched_memory;
    *is_ahead = !waiting || (!any_matched && !(came_in_bulk && waiting >= count));
    if (*is_ahead && !came_in_bulk)
        return waiting;
    count -= *is_ahead;
    /* The writer had named the newest code too, but that entry stayed in its buffer. */
    if (last->was_cut_short && waiting == count + 1)
        waiting--;
    size_t paired = JG_MIN(count, waiting);
    if (count > waiting)
        paired = waiting && (came_in_bulk || waiting > 1) && !*is_ahead;
    for (size_t i = 1; i <= paired; i++)
        entries[count - i]->began = JG_MIN(entries[count - i]->began, generations[waiting - i]);
    return waiting;
}

static void date_entries(struct history *history)
{
    const uint64_t *generations = history->generations.items;
    size_t generation_count = history->generations.count;
    size_t first_waiting = 0;
    size_t seen = 0;
    for (size_t first = 0, end = 0; first < history->entry_count; first = end) {
        while (seen < generation_count && generations[seen] < history->entries[first]->arrived)
            seen++;
        uint64_t next = seen < generation_count ? generations[seen] : UINT64_MAX;
        while (end < history->entry_count && history->entries[end]->arrived <= next)
            end++;
        bool is_ahead = false;
        first_waiting = JG_MIN(first_waiting, seen);
        first_waiting += pair_run(history->entries + first, end - first,
                                  generations + first_waiting, seen - first_waiting, &is_ahead);
        first_waiting += is_ahead;
    }
}

/* Takes the ledgers at `address`, from *next on. */
static void find_generations(struct history *history, const ledger_list *ledgers, size_t *next,
                             uint64_t address)
{
    history->generations.count = 0;
    JG_RESERVE(&history->generations, 1);
    for (; *next < ledgers->count; ++*next) {
        const struct jg_ledger *ledger = ledgers->items[*next];
        if (ledger->block->shape.address > address)
            break;
        if (ledger->block->shape.address == address && ledger->is_new_code)
            JG_PUSH(&history->generations, ledger->born);
    }
}

/* `ledgers` are sorted by birth, and stay so. */
static void date_perf_map(const struct jg_profile *profile, ledger_list *ledgers)
{
    region_list entries = {0};
    for (struct jg_region *region = profile->map.first; region; region = region->next)
        if (region->channels == 1U << JG_CHANNEL_PERF_MAP && region->origin == region)
            JG_PUSH(&entries, region);
    if (!entries.count)
        return;
    JG_SORT(&entries, compare_region_addresses);
    JG_SORT(ledgers, compare_ledger_addresses);
    struct history history = {.entries = entries.items};
    size_t next_ledger = 0;
    for (size_t left = entries.count; left; left -= history.entry_count) {
        history.entries = entries.items + entries.count - left;
        uint64_t address = jg_region_start(history.entries[0]);
        for (history.entry_count = 1; history.entry_count < left; history.entry_count++)
            if (jg_region_start(history.entries[history.entry_count]) != address)
                break;
        find_generations(&history, ledgers, &next_ledger, address);
        /* With one entry and one generation, the announcement has done all there is to do. */
        if (history.entry_count > 1 || history.generations.count > 1)
            date_entries(&history);
    }
    JG_SORT(ledgers, compare_births);
    JG_VECTOR_FREE(&history.generations);
    JG_VECTOR_FREE(&entries);
}

struct replay {
    struct jg_profile *profile;
    struct jg_arena arena;
    struct jg_node *placed;
    region_list regions;
    size_t next_region;
    size_t next_unmapping;
};

static void clear_range(struct replay *replay, uint64_t start, uint64_t end)
{
    for (struct jg_region *range; (range = jg_region_within(replay->placed, start, end));)
        jg_tree_remove(&replay->placed, &range->node);
}

static void play_region(struct replay *replay, struct jg_region *region)
{
    clear_range(replay, jg_region_start(region), jg_region_end(region));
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
    const struct jg_code_map *map = &replay->profile->map;
    for (;;) {
        struct jg_region *region = replay->next_region < replay->regions.count
                                       ? replay->regions.items[replay->next_region]
                                       : NULL;
        uint64_t until = region ? JG_MIN(region->began, time) : time;
        for (; replay->next_unmapping < map->unmappings.count; replay->next_unmapping++) {
            const struct jg_unmapping *unmapping = &map->unmappings.items[replay->next_unmapping];
            if (unmapping->time > until)
                break;
            clear_range(replay, unmapping->start, unmapping->end);
        }
        if (!region || region->began > time)
            return;
        play_region(replay, region);
        replay->next_region++;
    }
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

static bool has_file_channel(const struct jg_code_map *map)
{
    return map->twins.count;
}

void jg_adopt_past_code(struct jg_profile *profile)
{
    if (!has_file_channel(&profile->map))
        return;
    ledger_list ledgers = {0};
    JG_EACH (block, &profile->blocks)
        for (struct jg_ledger *ledger = (*block)->ledgers; ledger && (*block)->jit;
             ledger = ledger->older)
            JG_PUSH(&ledgers, ledger);
    JG_SORT(&ledgers, compare_births);
    date_perf_map(profile, &ledgers);
    struct replay replay = {.profile = profile};
    for (struct jg_region *region = profile->map.first; region; region = region->next)
        JG_PUSH(&replay.regions, region);
    JG_SORT(&replay.regions, compare_beginnings);
    JG_EACH (ledger, &ledgers) {
        play_until(&replay, (*ledger)->born);
        if (replay.placed)
            adopt_ledger(&replay, *ledger);
    }
    JG_VECTOR_FREE(&replay.regions);
    JG_VECTOR_FREE(&ledgers);
    jg_arena_free(&replay.arena);
}
