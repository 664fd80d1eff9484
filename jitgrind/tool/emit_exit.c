/* The second half of a generated recorder: the predictors, the counts and the exit. */
#include "profile/edges.h"
#include "tool/emitter.h"
#include "tool/run.h"

/* By the classic predictor's counter * 2 + taken. */
static const uint8_t next_counters[8] = {0, 1, 0, 2, 1, 3, 2, 3};
static const uint8_t outcomes[8] = {
    0,
    JG_TAKEN | JG_MISPREDICTED,
    0,
    JG_TAKEN | JG_MISPREDICTED,
    JG_MISPREDICTED,
    JG_TAKEN,
    JG_MISPREDICTED,
    JG_TAKEN,
};

/* By whether the exit is indirect, and by outcome. */
static uint64_t packed_exits[2][JG_OUTCOMES];

static uint64_t exit_address(const struct jg_block *block)
{
    return jg_instruction_address(block, jg_last_instruction(block));
}

/* Each of the next three leaves the index into the ledger's counts in RCX. */
static void predict_classic_direction(struct jg_emitter *emitter,
                                      const struct jg_classic_predictor *classic)
{
    struct jg_assembler *code = &emitter->hot;
    size_t row = exit_address(emitter->block) % JG_COUNT_OF(classic->counters);
    struct jg_operand history = jg_operand_at(emitter, &classic->history);
    struct jg_operand counter =
        jg_x64_indexed(jg_operand_at(emitter, classic->counters[row]), RSI, 0);
    jg_x64(code, X64_LOAD, RSI, history);
    jg_x64(code, X64_LOAD_BYTE | X64_32_BITS, RCX, counter);
    jg_x64(code, X64_ADDRESS | X64_32_BITS, RCX, jg_x64_indexed(jg_x64_memory(RDX, 0), RCX, 1));
    jg_x64(code, X64_LOAD_BYTE | X64_32_BITS, RAX, jg_x64_memory(RCX, (intptr_t)next_counters));
    jg_x64(code, X64_STORE_BYTE | X64_32_BITS, RAX, counter);
    jg_x64(code, X64_ADDRESS | X64_32_BITS, RSI, jg_x64_indexed(jg_x64_memory(RDX, 0), RSI, 1));
    jg_x64_constant(code, X64_AND_CONSTANT, jg_x64_register(RSI),
                    (1 << JG_CLASSIC_HISTORY_BITS) - 1);
    jg_x64(code, X64_STORE, RSI, history);
    jg_x64(code, X64_LOAD_BYTE | X64_32_BITS, RCX, jg_x64_memory(RCX, (intptr_t)outcomes));
}

static void predict_classic_target(struct jg_emitter *emitter,
                                   const struct jg_classic_predictor *classic)
{
    struct jg_assembler *code = &emitter->hot;
    struct jg_operand last = jg_operand_at(
        emitter, &classic->targets[exit_address(emitter->block) % JG_CLASSIC_TARGETS]);
    jg_x64(code, X64_XOR | X64_32_BITS, RCX, jg_x64_register(RCX));
    jg_x64(code, X64_COMPARE, RDX, last);
    jg_x64(code, X64_STORE, RDX, last);
    jg_x64(code, X64_SET_IF_NOT_EQUAL | X64_32_BITS, RAX, jg_x64_register(RCX));
    jg_x64_shift(code, RCX, -1);
}

static void call_model(struct jg_emitter *emitter, jg_branch_function *branch)
{
    struct jg_assembler *code = &emitter->hot;
    const struct jg_block *block = emitter->block;
    jg_x64_push(code, RDI);
    jg_x64_push(code, RDX);
    jg_x64_push(code, R8);
    if (block->shape.exit == JG_EXIT_BRANCH)
        jg_x64(code, X64_LOAD, R8, jg_x64_register(RDX));
    else
        jg_x64_set(code, R8, true);
    if (jg_is_indirect(block->shape.exit))
        jg_x64(code, X64_LOAD, RCX, jg_x64_register(RDX));
    else
        jg_x64_set(code, RCX, block->shape.target);
    jg_x64_set(code, RDI, (uintptr_t)jg_run.machine);
    jg_x64_set(code, RSI, exit_address(block));
    jg_x64_set(code, RDX, jg_block_end(block));
    jg_x64_call_far(code, (uintptr_t)branch);
    jg_x64_pop(code, R8);
    jg_x64_pop(code, RDX);
    jg_x64_pop(code, RDI);
}

static void predict_with_model(struct jg_emitter *emitter, jg_branch_function *branch)
{
    struct jg_assembler *code = &emitter->hot;
    struct jg_assembler *cold = &emitter->cold;
    bool is_branch = emitter->block->shape.exit == JG_EXIT_BRANCH;
    enum jg_event misprediction = is_branch ? JG_BCM : JG_BIM;
    call_model(emitter, branch);
    jg_x64(code, X64_LOAD, RCX, jg_x64_register(RAX));
    jg_x64_shift(code, RCX, (int)misprediction - 1);
    jg_x64_constant(code, X64_AND_CONSTANT, jg_x64_register(RCX), JG_MISPREDICTED);
    if (is_branch)
        jg_x64(code, X64_ADD_TO, RDX, jg_x64_register(RCX));
    jg_x64_constant(code, X64_AND_CONSTANT, jg_x64_register(RAX), (int64_t)~JG_BIT(misprediction));
    jg_x64_jump(code, X64_NOT_EQUAL, cold->next);
    jg_x64(cold, X64_LOAD, R10, jg_x64_register(RCX));
    jg_x64_set(cold, RSI, 0);
    jg_x64_call(cold, emitter->routines.count_events);
    jg_x64(cold, X64_LOAD, RCX, jg_x64_register(R10));
    jg_x64_jump(cold, X64_ALWAYS, code->next);
}

/* Returns the register with the index into the ledger's counts, or NO_REGISTER if that is 0. */
static enum jg_register predict(struct jg_emitter *emitter)
{
    const struct jg_machine *machine = jg_run.machine;
    enum jg_exit exit = emitter->block->shape.exit;
    jg_branch_function *branch = jg_branch_function_for(machine, exit);
    if (!branch)
        return exit == JG_EXIT_BRANCH ? RDX : NO_REGISTER;
    if (!machine->classic_predictor)
        predict_with_model(emitter, branch);
    else if (exit == JG_EXIT_BRANCH)
        predict_classic_direction(emitter, machine->classic_predictor);
    else
        predict_classic_target(emitter, machine->classic_predictor);
    return RCX;
}

/* Adds a register to a word of the tally. R10 has the collection mask, where that is needed. */
static void add_to_tally(struct jg_emitter *emitter, unsigned word, enum jg_register amount)
{
    struct jg_assembler *code = &emitter->hot;
    if (emitter->asks_if_collecting)
        jg_x64(code, X64_AND, amount, jg_x64_register(R10));
    jg_x64(code, X64_ADD_TO, amount, jg_operand_at(emitter, &jg_run.profile.tally.words[word]));
    jg_x64_jump(code, X64_NEGATIVE, emitter->cold.next);
    jg_x64_call(&emitter->cold, emitter->routines.spill);
    jg_x64_jump(&emitter->cold, X64_ALWAYS, code->next);
}

static void count(struct jg_emitter *emitter, enum jg_register outcome)
{
    struct jg_assembler *code = &emitter->hot;
    enum jg_exit exit = emitter->block->shape.exit;
    struct jg_operand counter =
        jg_x64_indexed(jg_ledger_field(emitter, offsetof(struct jg_ledger, counts)), outcome, 3);
    if (emitter->asks_if_collecting) {
        jg_x64(code, X64_LOAD, R10, jg_operand_at(emitter, &jg_run.profile.collect_mask));
        jg_x64(code, X64_SUBTRACT_FROM, R10, counter);
    } else {
        jg_x64_constant(code, X64_ADD_CONSTANT, counter, 1);
    }
    if (jg_run.machine->events & JG_BIT(JG_BC) && jg_pack_exit(exit, false)) {
        uint64_t *packed = packed_exits[exit != JG_EXIT_BRANCH];
        for (unsigned i = 0; i < JG_OUTCOMES; i++)
            packed[i] = jg_pack_exit(exit, i & JG_MISPREDICTED);
        jg_x64(code, X64_LOAD, RAX, jg_x64_indexed(jg_operand_at(emitter, packed), outcome, 3));
        add_to_tally(emitter, JG_BRANCH_WORD, RAX);
    }
    jg_x64_set(code, RAX, emitter->block->packed);
    add_to_tally(emitter, 0, RAX);
}

static void go_on_in(struct jg_emitter *emitter, uintptr_t stage)
{
    jg_x64(&emitter->hot, X64_LOAD, RSI, jg_x64_register(RBP));
    jg_x64_jump_far(&emitter->hot, stage);
}

static void leave_if_away_from_home(struct jg_emitter *emitter)
{
    struct jg_assembler *code = &emitter->hot;
    jg_x64(code, X64_LOAD, RAX, jg_x64_register(RDX));
    jg_x64(code, X64_SUBTRACT, RAX,
           jg_ledger_field(emitter, offsetof(struct jg_ledger, home_start)));
    jg_x64(code, X64_COMPARE, RAX, jg_ledger_field(emitter, offsetof(struct jg_ledger, home_size)));
    jg_x64_jump(code, X64_NOT_BELOW, emitter->routines.transfer);
}

static void leave_if_watched(struct jg_emitter *emitter)
{
    const struct jg_ledger *only = emitter->only_ledger;
    struct jg_operand watched = jg_ledger_field(emitter, offsetof(struct jg_ledger, watched));
    if (only && !only->watched[0] && !only->watched[JG_TAKEN])
        return;
    if (emitter->block->shape.exit == JG_EXIT_BRANCH)
        watched = jg_x64_indexed(watched, RDX, 0);
    jg_x64_compare_byte(&emitter->hot, watched, false);
    jg_x64_jump(&emitter->hot, X64_NOT_EQUAL, emitter->routines.transfer);
}

/* A direct call within one object file reaches the same function for as long as it exists. */
static struct jg_edge *fixed_edge(const struct jg_emitter *emitter)
{
    const struct jg_shape *shape = &emitter->block->shape;
    if (shape->exit != JG_EXIT_CALL || !emitter->only_ledger)
        return NULL;
    struct jg_edge *edge = jg_current_edge(&jg_run.profile, emitter->block->ledger, shape->target);
    bool is_fixed = edge && edge->region && edge->region->is_native &&
                    jg_as_native(edge->region)->object == jg_as_native(shape->native)->object &&
                    !(edge->callee->actions & JG_ENTRY_ACTIONS);
    return is_fixed ? edge : NULL;
}

static void call(struct jg_emitter *emitter)
{
    struct jg_assembler *code = &emitter->hot;
    const struct jg_block *block = emitter->block;
    const struct jg_edge *edge = fixed_edge(emitter);
    if (!edge) {
        if (block->shape.exit == JG_EXIT_CALL)
            jg_x64_set(code, RDX, block->shape.target);
        go_on_in(emitter, (uintptr_t)jg_transfer_recorders()->call);
        return;
    }
    jg_x64(code, X64_ADDRESS, RDX, jg_operand_at(emitter, edge));
    jg_x64_set(code, RCX, jg_block_end(block));
    jg_x64_set(code, R8, (uintptr_t)block->ledger->function);
    go_on_in(emitter, (uintptr_t)jg_transfer_recorders()->fixed_call);
}

static void transfer(struct jg_emitter *emitter)
{
    const struct jg_shape *shape = &emitter->block->shape;
    bool is_indirect_jump = shape->exit == JG_EXIT_INDIRECT_JUMP;
    if (shape->moves_stack || (is_indirect_jump && jg_run.profile.settings.collects_jumps)) {
        go_on_in(emitter, (uintptr_t)jg_record_transfer);
    } else if (shape->exit == JG_EXIT_RETURN) {
        go_on_in(emitter, (uintptr_t)jg_transfer_recorders()->ret);
    } else if (shape->exit >= JG_EXIT_CALL) {
        call(emitter);
    } else {
        (is_indirect_jump ? leave_if_away_from_home : leave_if_watched)(emitter);
        jg_x64_return(&emitter->hot);
    }
}

void jg_emit_exit(struct jg_emitter *emitter)
{
    count(emitter, predict(emitter));
    transfer(emitter);
}
