/* Routines that all generated recorders share, mostly to call C functions while keeping the
 * registers that emitter.h lists. On entry the stack is aligned as for a C function. */
#include "model/pipeline/pipeline.h"
#include "profile/counting.h"
#include "tool/fast/amd64/emitter.h"

/* An odd number, for alignment. */
static const uint8_t saved_registers[] = {RDI, RDX, R8, R10, R11};

static void save_registers(struct jg_assembler *code)
{
    for (size_t i = 0; i < JG_COUNT_OF(saved_registers); i++)
        jg_x64_push(code, saved_registers[i]);
}

static void restore_registers(struct jg_assembler *code)
{
    for (size_t i = JG_COUNT_OF(saved_registers); i--;)
        jg_x64_pop(code, saved_registers[i]);
}

/* Passes the guest state as the second argument, and keeps no register. */
static const uint8_t *emit_last_stage(struct jg_assembler *code, uintptr_t function)
{
    const uint8_t *start = code->next;
    jg_x64(code, X64_LOAD, RSI, jg_x64_register(RBP));
    jg_x64_jump_far(code, function);
    return start;
}

/* The same, but keeps the outcome. */
static const uint8_t *emit_stage(struct jg_assembler *code, jg_recorder *stage)
{
    const uint8_t *start = code->next;
    jg_x64_push(code, RDX);
    jg_x64(code, X64_LOAD, RSI, jg_x64_register(RBP));
    jg_x64_call_far(code, (uintptr_t)stage);
    jg_x64_pop(code, RDX);
    jg_x64_return(code);
    return start;
}

static const uint8_t *emit_spill_routine(struct jg_emitter *emitter)
{
    struct jg_assembler *code = &emitter->cold;
    const uint8_t *start = code->next;
    save_registers(code);
    jg_x64_set(code, RDI, (uintptr_t)&emitter->profile->running);
    jg_x64_call_far(code, (uintptr_t)jg_spill);
    restore_registers(code);
    jg_x64_return(code);
    return start;
}

static const uint8_t *emit_find_routine(struct jg_emitter *emitter)
{
    struct jg_assembler *code = &emitter->cold;
    const uint8_t *start = code->next;
    save_registers(code);
    jg_x64(code, X64_LOAD, RSI, jg_x64_register(RDI));
    jg_x64_set(code, RDI, (uintptr_t)emitter->profile);
    jg_x64_call_far(code, (uintptr_t)jg_find_counters);
    restore_registers(code);
    jg_x64_return(code);
    return start;
}

/* For a function that takes RDI, RSI and one more register. */
static const uint8_t *emit_keeping_routine(struct jg_assembler *code, uintptr_t function,
                                           enum jg_register third)
{
    const uint8_t *start = code->next;
    save_registers(code);
    jg_x64(code, X64_LOAD, RDX, jg_x64_register(third));
    jg_x64_call_far(code, function);
    restore_registers(code);
    jg_x64_return(code);
    return start;
}

static const uint8_t *emit_timing_routine(struct jg_assembler *code, uintptr_t function)
{
    const uint8_t *start = code->next;
    save_registers(code);
    jg_x64(code, X64_LOAD, RSI, jg_x64_register(RBP));
    jg_x64_call_far(code, function);
    restore_registers(code);
    jg_x64_return(code);
    return start;
}

static const uint8_t *emit_pipeline_routine(struct jg_emitter *emitter)
{
    struct jg_assembler *code = &emitter->cold;
    const uint8_t *start = code->next;
    jg_x64_push(code, RDI);
    jg_x64_push(code, RDX);
    jg_x64_push(code, R8);
    jg_x64_set(code, RDI, (uintptr_t)emitter->machine->pipeline);
    jg_x64(code, X64_ADDRESS, RDX, jg_x64_memory(RBP, (int64_t)JG_SLOT_OFFSET(0)));
    jg_x64(code, X64_LOAD, R8, jg_x64_register(R9));
    jg_x64_call_far(code, (uintptr_t)jg_pipeline_run);
    jg_x64_pop(code, R8);
    jg_x64_pop(code, RDX);
    jg_x64_pop(code, RDI);
    jg_x64_return(code);
    return start;
}

/* Counts one miss of the first level in the counter at R10 and in the tally. */
static void emit_first_level_miss(struct jg_emitter *emitter, enum jg_access_kind kind)
{
    struct jg_assembler *code = &emitter->cold;
    struct jg_tally_place place = jg_tally_place(jg_first_level_miss(kind));
    jg_x64(code, X64_LOAD, RCX, jg_operand_at(emitter, &emitter->profile->running.collect_mask));
    jg_x64(code, X64_SUBTRACT_FROM, RCX, jg_x64_memory(R10, 0));
    jg_x64_set(code, RAX, place.unit);
    jg_x64(code, X64_AND, RAX, jg_x64_register(RCX));
    jg_x64(code, X64_ADD_TO, RAX,
           jg_operand_at(emitter, &emitter->profile->running.tally.words[place.word]));
    jg_x64_jump(code, X64_NEGATIVE, emitter->routines.spill);
    jg_x64_return(code);
}

/* Counts the events in RAX for the access whose counter is at R10. */
static void emit_other_misses(struct jg_emitter *emitter)
{
    jg_x64(&emitter->cold, X64_LOAD, RSI, jg_x64_register(R10));
    jg_x64_jump(&emitter->cold, X64_ALWAYS, emitter->routines.count_events);
}

static void move_clock(struct jg_assembler *code, unsigned opcode, const uint64_t *clock)
{
    if (!clock)
        return;
    jg_x64_set(code, R9, (uintptr_t)clock);
    jg_x64(code, opcode, R11, jg_x64_memory(R9, 0));
}

static void call_machine(struct jg_emitter *emitter, enum jg_access_kind kind)
{
    struct jg_assembler *code = &emitter->cold;
    const uint64_t *clock = emitter->machine->filters[kind].clock;
    save_registers(code);
    uintptr_t function = (uintptr_t)emitter->machine->access[kind];
    if (jg_has_duty(emitter->plan, JG_DUTY_CHARGE_OBJECTS) && kind != JG_ACCESS_FETCH) {
        function = (uintptr_t)jg_record_data_access;
        jg_x64(code, X64_LOAD, RDX, jg_x64_register(R10));
    } else {
        jg_x64_set(code, RDI, (uintptr_t)emitter->machine->caches);
        jg_x64(code, X64_LOAD, RDX, jg_x64_register(R9));
    }
    move_clock(code, X64_STORE, clock);
    jg_x64_call_far(code, function);
    restore_registers(code);
    move_clock(code, X64_LOAD, clock);
}

static const uint8_t *emit_access_routine(struct jg_emitter *emitter, enum jg_access_kind kind)
{
    struct jg_assembler *code = &emitter->cold;
    const uint8_t *start = code->next;
    call_machine(emitter, kind);
    jg_x64(code, X64_TEST, RAX, jg_x64_register(RAX));
    uint8_t *missed = jg_x64_jump(code, X64_NOT_EQUAL, code->next);
    jg_x64_return(code);
    jg_x64_land(code, missed);
    jg_x64_constant(code, X64_COMPARE_CONSTANT, jg_x64_register(RAX),
                    (int64_t)JG_BIT(jg_first_level_miss(kind)));
    uint8_t *missed_more = jg_x64_jump(code, X64_NOT_EQUAL, code->next);
    emit_first_level_miss(emitter, kind);
    jg_x64_land(code, missed_more);
    emit_other_misses(emitter);
    return start;
}

void jg_emit_routines(struct jg_emitter *emitter)
{
    struct jg_assembler *code = &emitter->cold;
    struct jg_routines *routines = &emitter->routines;
    const struct jg_transfer_recorders *transfers = jg_transfer_recorders();
    routines->record = emit_stage(code, jg_record_portably);
    routines->fixed_call = emit_last_stage(code, (uintptr_t)transfers->fixed_call);
    routines->call = emit_stage(code, transfers->call);
    routines->ret = emit_stage(code, transfers->ret);
    routines->transfer = emit_stage(code, jg_record_transfer);
    routines->spill = emit_spill_routine(emitter);
    routines->find_counters = emit_find_routine(emitter);
    routines->visit = emit_keeping_routine(code, (uintptr_t)jg_record_visit, R9);
    routines->record_timing = emit_timing_routine(code, (uintptr_t)jg_record_timing);
    routines->settle_timing = emit_timing_routine(code, (uintptr_t)jg_settle_timing);
    routines->run_pipeline = emit_pipeline_routine(emitter);
    routines->count_events = emit_keeping_routine(code, (uintptr_t)jg_record_events, RAX);
    for (int kind = 0; kind < JG_ACCESS_KIND_COUNT; kind++)
        routines->access[kind] = emit_access_routine(emitter, kind);
}
