#include "profile/costs.h"

uint64_t *jg_new_costs(struct jg_profile *profile)
{
    return jg_arena_take(&profile->arena, (profile->width + 1) * sizeof(uint64_t));
}

void jg_clear_costs(const struct jg_profile *profile, uint64_t *costs)
{
    for (unsigned column = 0; column < profile->width; column++)
        costs[column] = 0;
}

void jg_add_costs(const struct jg_profile *profile, uint64_t *sum, const uint64_t *costs)
{
    for (unsigned column = 0; column < profile->width; column++)
        sum[column] += costs[column];
}

static void add_tally(const struct jg_profile *profile, uint64_t *sum, const struct jg_tally *tally)
{
    for (unsigned word = 0; word < JG_TALLY_WORDS; word++)
        for (unsigned lane = 0; tally->words[word] && lane < JG_TALLY_LANES; lane++)
            sum[profile->column[jg_tally_events[word][lane]]] +=
                jg_tally_lane(tally->words[word], lane);
}

void jg_add_edge_costs(const struct jg_profile *profile, uint64_t *sum, const struct jg_edge *edge)
{
    add_tally(profile, sum, &edge->packed);
    if (edge->costs)
        jg_add_costs(profile, sum, edge->costs);
}

static uint64_t *costs_of(struct jg_profile *profile, struct jg_measure *measure)
{
    if (!measure->costs)
        measure->costs = jg_allocate((profile->width + 1) * sizeof(uint64_t));
    measure->has_costs = true;
    return measure->costs;
}

static void unpack(struct jg_profile *profile, struct jg_tally *tally, struct jg_measure *measure)
{
    if (!(tally->words[0] | tally->words[1] | tally->words[2]))
        return;
    add_tally(profile, costs_of(profile, measure), tally);
    add_tally(profile, profile->totals, tally);
    add_tally(profile, profile->thread->totals, tally);
    *tally = (struct jg_tally){0};
}

void jg_spill(struct jg_profile *profile)
{
    unpack(profile, &profile->tally, profile->stack.measure);
}

void jg_unpack_stack(struct jg_profile *profile)
{
    struct jg_stack *stack = &profile->stack;
    jg_spill(profile);
    for (struct jg_measure *measure = stack->measure; measure != stack->measures; measure--)
        unpack(profile, &measure->saved, measure - 1);
}

static uint64_t *edge_costs(struct jg_profile *profile, struct jg_edge *edge)
{
    if (!edge->costs)
        edge->costs = jg_new_costs(profile);
    return edge->costs;
}

void jg_hand_down(struct jg_profile *profile, struct jg_measure *measure)
{
    if (!measure->has_costs)
        return;
    uint64_t *inclusive = edge_costs(profile, measure->edge);
    uint64_t *below = costs_of(profile, measure - 1);
    for (unsigned column = 0; column < profile->width; column++) {
        inclusive[column] += measure->costs[column];
        below[column] += measure->costs[column];
        measure->costs[column] = 0;
    }
    measure->has_costs = false;
}

void jg_spill_edge(struct jg_profile *profile, struct jg_edge *edge)
{
    add_tally(profile, edge_costs(profile, edge), &edge->packed);
    edge->packed = (struct jg_tally){0};
}

uint64_t *jg_new_row(struct jg_profile *profile, struct jg_ledger *ledger, unsigned instruction)
{
    if (!ledger->rows)
        ledger->rows = jg_arena_take(&profile->arena,
                                     ledger->block->shape.instruction_count * sizeof(uint64_t *));
    if (!ledger->rows[instruction])
        ledger->rows[instruction] = jg_new_costs(profile);
    return ledger->rows[instruction];
}

void jg_count_unpacked(struct jg_profile *profile, enum jg_event event, uint64_t amount)
{
    unsigned column = profile->column[event];
    costs_of(profile, profile->stack.measure)[column] += amount;
    profile->totals[column] += amount;
    profile->thread->totals[column] += amount;
}

void jg_count(struct jg_profile *profile, struct jg_ledger *ledger, unsigned instruction,
              enum jg_event event, uint64_t amount)
{
    if (!profile->collect_mask || !amount)
        return;
    jg_new_row(profile, ledger, instruction)[profile->column[event]] += amount;
    jg_count_unpacked(profile, event, amount);
}

static void add_exit_costs(const uint8_t *column, const struct jg_ledger *ledger, uint64_t *sum)
{
    enum jg_exit exit = ledger->block->shape.exit;
    bool is_indirect = exit == JG_EXIT_INDIRECT_JUMP || exit == JG_EXIT_INDIRECT_CALL;
    if (exit == JG_EXIT_RETURN)
        sum[column[JG_RETURNS]] += jg_ledger_runs(ledger);
    if (!is_indirect && exit != JG_EXIT_BRANCH)
        return;
    sum[column[is_indirect ? JG_BI : JG_BC]] += jg_ledger_runs(ledger);
    sum[column[is_indirect ? JG_BIM : JG_BCM]] +=
        ledger->counts[JG_MISPREDICTED] + ledger->counts[JG_MISPREDICTED | JG_TAKEN];
}

void jg_add_instruction_costs(const struct jg_profile *profile, const struct jg_ledger *ledger,
                              unsigned index, uint64_t *sum)
{
    const struct jg_block *block = ledger->block;
    const struct jg_instruction *instruction = &jg_instructions(block)[index];
    const uint8_t *column = profile->column;
    uint64_t runs = jg_ledger_runs(ledger);
    if (index || !block->shape.continues)
        sum[column[JG_IR]] += runs;
    sum[column[JG_DR]] += runs * instruction->reads;
    sum[column[JG_DW]] += runs * instruction->writes;
    for (unsigned i = 0; i < block->shape.access_count; i++)
        if (block->accesses[i].instruction == index)
            sum[column[jg_first_level_miss(block->accesses[i].kind)]] += ledger->misses[i];
    if (index == jg_last_instruction(block))
        add_exit_costs(column, ledger, sum);
    if (ledger->rows && ledger->rows[index])
        jg_add_costs(profile, sum, ledger->rows[index]);
}
