/* The part of a generated recorder that finds the counters, runs the predictors and counts. */
#include "tool/fast/amd64/emitter.h"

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

static struct jg_operand by_counter_and_outcome(const uint8_t *table)
{
    return jg_x64_indexed(jg_x64_memory(RDX, (intptr_t)table), RCX, 1);
}

/* Each of the next three leaves the index into `counts` in RCX. */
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
    jg_x64(code, X64_LOAD_BYTE | X64_32_BITS, RAX, by_counter_and_outcome(next_counters));
    jg_x64(code, X64_STORE_BYTE | X64_32_BITS, RAX, counter);
    jg_x64(code, X64_ADDRESS | X64_32_BITS, RSI, jg_x64_indexed(jg_x64_memory(RDX, 0), RSI, 1));
    jg_x64_constant(code, X64_AND_CONSTANT, jg_x64_register(RSI),
                    (1 << JG_CLASSIC_HISTORY_BITS) - 1);
    jg_x64(code, X64_STORE, RSI, history);
    jg_x64(code, X64_LOAD_BYTE | X64_32_BITS, RCX, by_counter_and_outcome(outcomes));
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
    jg_x64(code, X64_SET_IF | X64_NOT_EQUAL, RAX, jg_x64_register(RCX));
    jg_x64_shift(code, RCX, -1);
}

static void call_model(struct jg_emitter *emitter, jg_branch_function *branch)
{
    struct jg_assembler *code = &emitter->hot;
    const struct jg_block *block = emitter->block;
    jg_x64_push(code, RDI);
    jg_x64_push(code, RDX);
    jg_x64_push(code, R8);
    jg_x64_push(code, R8); /* for alignment */
    if (block->shape.exit == JG_EXIT_BRANCH)
        jg_x64(code, X64_LOAD, R8, jg_x64_register(RDX));
    else
        jg_x64_set(code, R8, true);
    if (jg_is_indirect(block->shape.exit))
        jg_x64(code, X64_LOAD, RCX, jg_x64_register(RDX));
    else
        jg_x64_set(code, RCX, block->shape.target);
    jg_x64_set(code, RDI, (uintptr_t)emitter->machine->branches);
    jg_x64_set(code, RSI, exit_address(block));
    jg_x64_set(code, RDX, jg_block_end(block));
    jg_x64_call_far(code, (uintptr_t)branch);
    jg_x64_pop(code, R8);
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

/* Returns the register with the index into `counts`, or NO_REGISTER if that is 0. */
static enum jg_register predict(struct jg_emitter *emitter)
{
    const struct jg_machine *machine = emitter->machine;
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

/* Adds a register to a word of the tally. If collection can be off, R10 is 0 then and all ones
 * otherwise. */
static void add_to_tally(struct jg_emitter *emitter, unsigned word, enum jg_register amount)
{
    struct jg_assembler *code = &emitter->hot;
    if (jg_has_duty(emitter->plan, JG_DUTY_TOGGLE_COLLECTION))
        jg_x64(code, X64_AND, amount, jg_x64_register(R10));
    jg_x64(code, X64_ADD_TO, amount,
           jg_operand_at(emitter, &emitter->profile->running.tally.words[word]));
    jg_x64_jump(code, X64_NEGATIVE, emitter->cold.next);
    jg_x64_call(&emitter->cold, emitter->routines.spill);
    jg_x64_jump(&emitter->cold, X64_ALWAYS, code->next);
}

static void count(struct jg_emitter *emitter, enum jg_register outcome)
{
    struct jg_assembler *code = &emitter->hot;
    enum jg_exit exit = emitter->block->shape.exit;
    struct jg_operand counter = jg_x64_indexed(
        jg_counters_field(emitter, offsetof(struct jg_counters, counts)), outcome, 3);
    if (jg_has_duty(emitter->plan, JG_DUTY_TOGGLE_COLLECTION)) {
        jg_x64(code, X64_LOAD, R10,
               jg_operand_at(emitter, &emitter->profile->running.collect_mask));
        jg_x64(code, X64_SUBTRACT_FROM, R10, counter);
    } else {
        jg_x64_constant(code, X64_ADD_CONSTANT, counter, 1);
    }
    if (emitter->machine->events & JG_BIT(JG_BC) && jg_pack_exit(exit, false)) {
        uint64_t *packed = packed_exits[exit != JG_EXIT_BRANCH];
        for (unsigned i = 0; i < JG_OUTCOMES; i++)
            packed[i] = jg_pack_exit(exit, i & JG_MISPREDICTED);
        jg_x64(code, X64_LOAD, RAX, jg_x64_indexed(jg_operand_at(emitter, packed), outcome, 3));
        add_to_tally(emitter, JG_BRANCH_WORD, RAX);
    }
    jg_x64_set(code, RAX, emitter->block->packed);
    add_to_tally(emitter, 0, RAX);
}

void jg_emit_counts(struct jg_emitter *emitter)
{
    count(emitter, predict(emitter));
    struct jg_shares *shares = emitter->shares;
    if (shares)
        jg_x64_constant(
            &emitter->hot, X64_ADD_CONSTANT,
            jg_operand_at(emitter, emitter->site.body ? &shares->hot_copies : &shares->in_place),
            (int64_t)jg_instructions_per_run(emitter->block));
}

/* Returns code that leaves this run to the portable recorder. */
static const uint8_t *emit_portable_run(struct jg_emitter *emitter)
{
    const uint8_t *start = emitter->cold.next;
    jg_write_slot_stores(&emitter->cold, emitter->slots_in_registers);
    jg_x64_call(&emitter->cold, emitter->routines.record);
    jg_x64_jump(&emitter->cold, X64_ALWAYS, emitter->site.tail);
    return start;
}

static void load_or_leave(struct jg_assembler *code, struct jg_operand pointer, const uint8_t *exit)
{
    jg_x64(code, X64_LOAD, R8, pointer);
    jg_x64(code, X64_TEST, R8, jg_x64_register(R8));
    jg_x64_jump(code, X64_EQUAL, exit);
}

/* The cost of a skipped function goes to its caller, so its counters depend on the current call.
 * This is the usual case of jg_find_counters. */
static void find_skipped_counters(struct jg_emitter *emitter)
{
    struct jg_assembler *code = &emitter->hot;
    const uint8_t *portable = emit_portable_run(emitter);
    jg_x64(code, X64_LOAD, R8, jg_operand_at(emitter, &emitter->profile->running.stack.top));
    load_or_leave(code, jg_x64_memory(R8, offsetof(struct jg_frame, edge)), portable);
    load_or_leave(code, jg_x64_memory(R8, offsetof(struct jg_edge, skipped)), portable);
    jg_x64(code, X64_COMPARE, RDI, jg_x64_memory(R8, offsetof(struct jg_counters, block)));
    jg_x64_jump(code, X64_NOT_EQUAL, portable);
    jg_x64(code, X64_STORE, R8, jg_x64_memory(RDI, offsetof(struct jg_block, counters)));
}

/* Leaves if the counters in R8 are not those of the context that runs. */
static void test_context(struct jg_emitter *emitter, const uint8_t *exit)
{
    struct jg_assembler *code = &emitter->hot;
    const struct jg_running *running = &emitter->profile->running;
    bool by_callers = jg_has_duty(emitter->plan, JG_DUTY_SEPARATE_CALLERS);
    jg_x64(code, X64_LOAD, RCX, jg_x64_memory(R8, offsetof(struct jg_counters, context)));
    if (jg_has_duty(emitter->plan, JG_DUTY_SEPARATE_THREADS)) {
        jg_x64(code, X64_LOAD, RAX, jg_operand_at(emitter, &running->thread));
        jg_x64(code, X64_LOAD | X64_32_BITS, RAX,
               jg_x64_memory(RAX, offsetof(struct jg_thread, number)));
        jg_x64(code, X64_COMPARE | X64_32_BITS, RAX,
               jg_x64_memory(RCX, offsetof(struct jg_context, thread)));
        jg_x64_jump(code, X64_NOT_EQUAL, exit);
    }
    if (!by_callers)
        return;
    jg_x64(code, X64_LOAD, RAX, jg_operand_at(emitter, &running->stack.top));
    jg_x64(code, X64_LOAD, RAX, jg_x64_memory(RAX, offsetof(struct jg_frame, edge)));
    jg_x64(code, X64_TEST, RAX, jg_x64_register(RAX));
    jg_x64_jump(code, X64_EQUAL, exit);
    jg_x64(code, X64_COMPARE, RCX, jg_x64_memory(RAX, offsetof(struct jg_edge, context)));
    jg_x64_jump(code, X64_NOT_EQUAL, exit);
}

/* A block mostly runs in the context of its last run, and otherwise asks for its counters. */
static void find_counters_by_context(struct jg_emitter *emitter)
{
    struct jg_operand counters = jg_x64_memory(RDI, offsetof(struct jg_block, counters));
    load_or_leave(&emitter->hot, counters, emit_portable_run(emitter));
    test_context(emitter, emitter->cold.next);
    jg_x64_call(&emitter->cold, emitter->routines.find_counters);
    jg_x64(&emitter->cold, X64_LOAD, R8, counters);
    jg_x64_jump(&emitter->cold, X64_ALWAYS, emitter->hot.next);
}

void jg_emit_counters(struct jg_emitter *emitter)
{
    const struct jg_block *block = emitter->block;
    emitter->only_counters = NULL;
    if (!block->jit && block->counters->is_skipped)
        find_skipped_counters(emitter);
    else if (emitter->profile->settings.has_contexts)
        find_counters_by_context(emitter);
    else if (block->jit)
        load_or_leave(&emitter->hot, jg_x64_memory(RDI, offsetof(struct jg_block, counters)),
                      emit_portable_run(emitter));
    else
        emitter->only_counters = block->counters;
    if (emitter->only_counters)
        block->counters->is_pinned = true;
}
