/* VEX takes long over every statement that a tool adds, and saves registers around every call, even
 * one that is not made. So a translation gets a single call, and what that leads to is ours. */
#include "tool/compiler.h"

#include "profile/costs.h"
#include "tool/emitter.h"
#include "tool/options.h"
#include "tool/run.h"
#include "tool/valgrind_private.h"

enum {
    AREA_SIZE = 1 << 20,
    /* More than a recorder can take in either area. */
    BYTES_PER_ACCESS = 256,
    BYTES_PER_BLOCK = 1024,
    RECORDER_ALIGNMENT = 16,
};

static struct {
    struct jg_emitter emitter;
    const uint8_t *hot_end;
    const uint8_t *cold_end;
} compiler;

static void save_registers(struct jg_assembler *code)
{
    jg_x64_push(code, RDI);
    jg_x64_push(code, RDX);
    jg_x64_push(code, R8);
    jg_x64_push(code, R10);
}

static void restore_registers(struct jg_assembler *code)
{
    jg_x64_pop(code, R10);
    jg_x64_pop(code, R8);
    jg_x64_pop(code, RDX);
    jg_x64_pop(code, RDI);
}

static const uint8_t *emit_jump_routine(struct jg_assembler *code, jg_recorder *stage)
{
    const uint8_t *start = code->next;
    jg_x64(code, X64_LOAD, RSI, jg_x64_register(RBP));
    jg_x64_jump_far(code, (uintptr_t)stage);
    return start;
}

static const uint8_t *emit_spill_routine(struct jg_assembler *code)
{
    const uint8_t *start = code->next;
    save_registers(code);
    jg_x64_set(code, RDI, (uintptr_t)&jg_run.profile);
    jg_x64_call_far(code, (uintptr_t)jg_spill);
    restore_registers(code);
    jg_x64_return(code);
    return start;
}

static const uint8_t *emit_count_routine(struct jg_assembler *code)
{
    const uint8_t *start = code->next;
    save_registers(code);
    jg_x64(code, X64_LOAD, RDX, jg_x64_register(RAX));
    jg_x64_call_far(code, (uintptr_t)jg_record_events);
    restore_registers(code);
    jg_x64_return(code);
    return start;
}

/* Counts one miss of the first level in the counter at R10 and in the tally. */
static void emit_first_level_miss(struct jg_emitter *emitter, enum jg_access_kind kind)
{
    struct jg_assembler *code = &emitter->cold;
    struct jg_tally_place place = jg_tally_place(jg_first_level_miss(kind));
    jg_x64(code, X64_LOAD, RCX, jg_operand_at(emitter, &jg_run.profile.collect_mask));
    jg_x64(code, X64_SUBTRACT_FROM, RCX, jg_x64_memory(R10, 0));
    jg_x64_set(code, RAX, place.unit);
    jg_x64(code, X64_AND, RAX, jg_x64_register(RCX));
    jg_x64(code, X64_ADD_TO, RAX, jg_operand_at(emitter, &jg_run.profile.tally.words[place.word]));
    jg_x64_jump(code, X64_NEGATIVE, emitter->routines.spill);
    jg_x64_return(code);
}

static const uint8_t *emit_access_routine(struct jg_emitter *emitter, enum jg_access_kind kind)
{
    struct jg_assembler *code = &emitter->cold;
    const uint8_t *start = code->next;
    save_registers(code);
    jg_x64_set(code, RDI, (uintptr_t)jg_run.machine);
    jg_x64(code, X64_LOAD, RDX, jg_x64_register(R9));
    jg_x64_call_far(code, (uintptr_t)jg_run.machine->access[kind]);
    restore_registers(code);
    jg_x64(code, X64_TEST, RAX, jg_x64_register(RAX));
    uint8_t *missed = jg_x64_jump(code, X64_NOT_EQUAL, code->next);
    jg_x64_return(code);
    jg_x64_land(code, missed);
    jg_x64_constant(code, X64_COMPARE_CONSTANT, jg_x64_register(RAX),
                    (int64_t)JG_BIT(jg_first_level_miss(kind)));
    uint8_t *missed_more = jg_x64_jump(code, X64_NOT_EQUAL, code->next);
    emit_first_level_miss(emitter, kind);
    jg_x64_land(code, missed_more);
    jg_x64(code, X64_LOAD, RSI, jg_x64_register(R10));
    jg_x64_jump(code, X64_ALWAYS, emitter->routines.count_events);
    return start;
}

static void emit_routines(struct jg_emitter *emitter)
{
    struct jg_assembler *code = &emitter->cold;
    struct jg_routines *routines = &emitter->routines;
    routines->record = emit_jump_routine(code, jg_record);
    routines->transfer = emit_jump_routine(code, jg_record_transfer);
    routines->spill = emit_spill_routine(code);
    routines->count_events = emit_count_routine(code);
    for (int kind = 0; kind < JG_ACCESS_KIND_COUNT; kind++)
        routines->access[kind] = emit_access_routine(emitter, kind);
}

static bool make_room(struct jg_assembler *code, const uint8_t **end, size_t size)
{
    if ((size_t)(*end - code->next) >= size)
        return true;
    SysRes area = VG_(am_mmap_anon_float_valgrind)(AREA_SIZE);
    if (sr_isError(area))
        return false;
    code->next = (uint8_t *)sr_Res(area);
    *end = code->next + AREA_SIZE;
    return true;
}

static void leave_if_null(struct jg_emitter *emitter)
{
    jg_x64(&emitter->hot, X64_TEST, R8, jg_x64_register(R8));
    jg_x64_jump(&emitter->hot, X64_EQUAL, emitter->routines.record);
}

/* Skipped code counts in the ledger of the call that it runs for, as in jg_open_ledger. */
static void find_skipped_ledger(struct jg_emitter *emitter)
{
    struct jg_assembler *code = &emitter->hot;
    jg_x64(code, X64_LOAD, R8, jg_operand_at(emitter, &jg_run.profile.stack.top));
    jg_x64(code, X64_LOAD, R8, jg_x64_memory(R8, offsetof(struct jg_frame, edge)));
    leave_if_null(emitter);
    jg_x64(code, X64_LOAD, R8, jg_x64_memory(R8, offsetof(struct jg_edge, skipped)));
    leave_if_null(emitter);
    jg_x64(code, X64_COMPARE, RDI, jg_x64_memory(R8, offsetof(struct jg_ledger, block)));
    jg_x64_jump(code, X64_NOT_EQUAL, emitter->routines.record);
    jg_x64(code, X64_STORE, R8, jg_x64_memory(RDI, offsetof(struct jg_block, ledger)));
}

static void find_ledger(struct jg_emitter *emitter)
{
    const struct jg_block *block = emitter->block;
    emitter->only_ledger = NULL;
    if (block->jit) {
        jg_x64(&emitter->hot, X64_LOAD, R8, jg_x64_memory(RDI, offsetof(struct jg_block, ledger)));
        leave_if_null(emitter);
    } else if (block->ledger->is_skipped) {
        find_skipped_ledger(emitter);
    } else {
        emitter->only_ledger = block->ledger;
    }
}

static void *compile(const struct jg_block *block)
{
    struct jg_emitter *emitter = &compiler.emitter;
    size_t size = BYTES_PER_BLOCK + (size_t)block->shape.access_count * BYTES_PER_ACCESS;
    if (!make_room(&emitter->hot, &compiler.hot_end, size) ||
        !make_room(&emitter->cold, &compiler.cold_end, 2 * size))
        return NULL;
    if (!emitter->routines.record)
        emit_routines(emitter);
    uint8_t *start = emitter->hot.next += -(uintptr_t)emitter->hot.next % RECORDER_ALIGNMENT;
    emitter->hot.has_failed = emitter->cold.has_failed = false;
    emitter->block = block;
    find_ledger(emitter);
    jg_emit_accesses(emitter);
    jg_emit_exit(emitter);
    return emitter->hot.has_failed || emitter->cold.has_failed ? NULL : start;
}

/* VEX calls a helper through R11. Should it ever do otherwise, the call stays as it is. */
static void redirect(uint8_t *return_address, const uint8_t *recorder)
{
    static const uint8_t padding[] = {0x0f, 0x1f, 0x44, 0x00, 0x00};
    uint8_t expected[] = {0x49, 0xc7, 0xc3, 0, 0, 0, 0, 0x41, 0xff, 0xd3};
    uint32_t helper = (uint32_t)(uintptr_t)jg_record;
    jg_copy(expected + 3, &helper, sizeof helper);
    uint8_t *start = return_address - sizeof expected;
    int64_t distance = (int64_t)((uintptr_t)recorder - (uintptr_t)return_address);
    if (distance != (int32_t)distance || !jg_bytes_equal(start, expected, sizeof expected))
        return;
    jg_copy(start, padding, sizeof padding);
    jg_x64_call(&(struct jg_assembler){start + sizeof padding, false}, recorder);
}

/* These need a look at the stack or at each store, which only jg_record takes. */
static bool needs_portable_recorder(const struct jg_block *block)
{
    return !jg_options.compile_recorders || jg_options.count_code_stores ||
           jg_run.profile.has_contexts || (block->jit && jg_options.skips_functions);
}

void jg_compile_recorder(struct jg_block *block, void *return_address)
{
    if (block->warmth == JG_RUNS_BEFORE_COMPILING && !needs_portable_recorder(block)) {
        compiler.emitter.asks_if_collecting = jg_options.toggles_collection;
        block->recorder = compile(block);
    }
    block->warmth = JG_RUNS_BEFORE_COMPILING + 1;
    if (block->recorder)
        redirect(return_address, block->recorder);
}

void jg_forget_recorders(void)
{
    JG_EACH (block, &jg_run.profile.blocks) {
        (*block)->recorder = NULL;
        (*block)->warmth = 0;
    }
}
