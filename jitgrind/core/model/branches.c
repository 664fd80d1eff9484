#include "base/text.h"
#include "model/core.h"

static const struct jg_predictor *const directions[] = {JG_DIRECTION_PREDICTORS(JG_MODEL_ADDRESS)};
static const struct jg_predictor *const targets[] = {JG_TARGET_PREDICTORS(JG_MODEL_ADDRESS)};

JG_INLINE void push(struct jg_return_stack *stack, uint64_t address)
{
    stack->top = stack->top + 1 < stack->depth ? stack->top + 1 : 0;
    stack->addresses[stack->top] = address;
}

static jg_event_set run_jump(struct jg_machine *machine, uint64_t address, uint64_t next JG_UNUSED,
                             uint64_t target, bool taken JG_UNUSED)
{
    return jg_btb_use(&jg_branches_of(machine)->btb, jg_hash_edge(address, target));
}

/* Of the branches that have only one way to go, calls alone add to the history: they tell a
 * function's branches who called it. */
static jg_event_set run_call(struct jg_machine *machine, uint64_t address, uint64_t next,
                             uint64_t target, bool taken JG_UNUSED)
{
    struct jg_branches *branches = jg_branches_of(machine);
    push(&branches->returns, next);
    return jg_resolve_conditional(branches, address, target, true, false);
}

static jg_event_set run_indirect_call(struct jg_machine *machine, uint64_t address, uint64_t next,
                                      uint64_t target, bool taken)
{
    push(&jg_branches_of(machine)->returns, next);
    return machine->branch[JG_BRANCH_INDIRECT_JUMP](machine, address, next, target, taken);
}

static jg_event_set run_return(struct jg_machine *machine, uint64_t address JG_UNUSED,
                               uint64_t next JG_UNUSED, uint64_t target, bool taken JG_UNUSED)
{
    struct jg_return_stack *stack = &jg_branches_of(machine)->returns;
    bool is_right = stack->addresses[stack->top] == target;
    stack->top = (stack->top ? stack->top : stack->depth) - 1;
    return is_right ? 0 : JG_BIT(JG_RETURN_MISSES);
}

static size_t state_size(const struct jg_active_predictor *predictor)
{
    const struct jg_predictor *model = predictor->model;
    return model ? model->fixed_size + model->entry_size * predictor->entries : 0;
}

static void init_predictor(struct jg_active_predictor *predictor, const struct jg_predictor *model,
                           const struct jg_setting *setting)
{
    predictor->model = model;
    predictor->entries = setting->numbers[1];
    predictor->index_shift = predictor->entries ? 32 - __builtin_ctz(predictor->entries) : 0;
    predictor->state = jg_allocate(state_size(predictor) + 1);
}

static void publish(struct jg_branches *branches, struct jg_machine *machine)
{
    bool has_btb = branches->btb.set_count, has_stack = branches->returns.depth;
    bool is_classic = !has_btb && !has_stack && branches->target.model == &jg_classic_target &&
                      branches->direction.model == &jg_classic_direction;
    machine->events |= JG_BIT(JG_BC) | JG_BIT(JG_BCM) | JG_BIT(JG_BI) | JG_BIT(JG_BIM);
    machine->branch[JG_BRANCH_CONDITIONAL] = branches->direction.model->run;
    machine->branch[JG_BRANCH_INDIRECT_JUMP] = branches->target.model->run;
    machine->branch[JG_BRANCH_INDIRECT_CALL] = run_indirect_call;
    if (is_classic)
        machine->classic_predictor = &branches->classic;
    else
        machine->branch[JG_BRANCH_CALL] = run_call;
    if (has_btb) {
        machine->events |= JG_BIT(JG_BTB_MISSES);
        machine->branch[JG_BRANCH_JUMP] = run_jump;
    }
    if (has_stack) {
        machine->events |= JG_BIT(JG_RETURNS) | JG_BIT(JG_RETURN_MISSES);
        machine->branch[JG_BRANCH_RETURN] = run_return;
    }
}

void jg_branches_init(struct jg_branches *branches, const struct jg_machine_settings *settings,
                      struct jg_machine *machine)
{
    const struct jg_setting *direction = &settings->parts[JG_PART_DIRECTION_PREDICTOR];
    const struct jg_setting *target = &settings->parts[JG_PART_TARGET_PREDICTOR];
    init_predictor(&branches->direction, directions[direction->numbers[0]], direction);
    init_predictor(&branches->target, targets[target->numbers[0]], target);
    branches->btb.set_count = jg_setting(settings, JG_PART_BTB) / JG_BTB_WAYS;
    branches->btb.sets = jg_allocate((branches->btb.set_count + 1) * sizeof(jg_btb_set));
    /* The spare address spares calls the test for a stack of depth 0. */
    branches->returns.depth = jg_setting(settings, JG_PART_RETURN_STACK);
    branches->returns.addresses = jg_allocate((branches->returns.depth + 1) * sizeof(uint64_t));
    publish(branches, machine);
}

void jg_branches_free(struct jg_branches *branches)
{
    jg_release(branches->direction.state);
    jg_release(branches->target.state);
    jg_release(branches->btb.sets);
    jg_release(branches->returns.addresses);
}

void jg_branches_empty(struct jg_branches *branches)
{
    jg_fill(branches->direction.state, 0, state_size(&branches->direction));
    jg_fill(branches->target.state, 0, state_size(&branches->target));
    jg_fill(branches->btb.sets, 0, branches->btb.set_count * sizeof(jg_btb_set));
    jg_fill(branches->returns.addresses, 0, branches->returns.depth * sizeof(uint64_t));
    branches->returns.top = 0;
    jg_fill(&branches->history, 0, sizeof branches->history);
    jg_fill(&branches->classic, 0, sizeof branches->classic);
}
