/* The start and the end of a hot copy, which take the place of VEX's. */
#include "tool/fast/amd64/emitter.h"

void jg_emit_copy_start(struct jg_emitter *emitter)
{
    struct jg_assembler *code = &emitter->hot;
    const struct jg_call_site *site = &emitter->site;
    if (!site->is_own)
        jg_x64_store_constant(code, jg_guest_field(JG_GUEST_OFFSET(RIP)),
                              emitter->block->shape.address);
    jg_copy_body(code, site);
    if (!site->is_own)
        return;
    jg_x64_set(code, RDI, (uintptr_t)emitter->block);
    /* Only the tests of the filters know of slots in registers. */
    if (emitter->machine->pipeline || emitter->data)
        jg_write_slot_stores(code, site->slots_in_registers);
    else
        emitter->slots_in_registers = site->slots_in_registers;
}

uint8_t *jg_emit_copy_entrance(struct jg_emitter *emitter, const uint8_t *copy)
{
    struct jg_assembler *code = &emitter->cold;
    uint8_t *start = code->next;
    uint64_t address = emitter->block->shape.address;
    const struct jg_cached_copy *slot = jg_cache_slot(address);
    jg_x64_store_constant(code, jg_x64_absolute(&slot->address), address);
    jg_x64_store_constant(code, jg_x64_absolute(&slot->code), (uintptr_t)copy);
    jg_x64_jump(code, X64_ALWAYS, copy);
    return start;
}

/* Valgrind switches threads and delivers signals when a counter runs out, which translations count
 * down as they are entered. A jump between copies skips that, so it counts here. Returns code that
 * undoes this step and leaves through VEX's own exit, which then takes it again. */
static const uint8_t *check_time(struct jg_emitter *emitter)
{
    struct jg_operand left = jg_guest_field(offsetof(VexGuestArchState, host_EvC_COUNTER));
    const uint8_t *undo = emitter->cold.next;
    jg_x64_constant(&emitter->hot, X64_ADD_CONSTANT | X64_32_BITS, left, -1);
    jg_x64_jump(&emitter->hot, X64_NEGATIVE, undo);
    jg_x64_constant(&emitter->cold, X64_ADD_CONSTANT | X64_32_BITS, left, 1);
    jg_x64_jump(&emitter->cold, X64_ALWAYS, emitter->site.tail);
    return undo;
}

static void leave_directly(struct jg_emitter *emitter, bool taken, enum jg_condition condition)
{
    const uint8_t *fallback =
        jg_exit_is_timed(emitter->block, taken) ? check_time(emitter) : emitter->site.tail;
    emitter->exits[emitter->exit_count++] = (struct jg_exit_jump){
        .target = jg_block_successor(emitter->block, taken),
        .end = jg_x64_jump(&emitter->hot, condition, fallback),
        .fallback = fallback,
        .is_conditional = condition != X64_ALWAYS,
    };
}

/* The usual way comes last: its target tends to be copied next, and then needs no jump. */
static void leave_by_branch(struct jg_emitter *emitter)
{
    const uint64_t *counts = emitter->block->counters->counts;
    uint64_t taken = counts[JG_TAKEN] + counts[JG_TAKEN | JG_MISPREDICTED];
    bool takes_last = jg_exit_is_timed(emitter->block, true) ||
                      2 * taken > jg_run_count(emitter->block->counters);
    jg_x64(&emitter->hot, X64_TEST | X64_32_BITS, RDX, jg_x64_register(RDX));
    leave_directly(emitter, !takes_last, takes_last ? X64_EQUAL : X64_NOT_EQUAL);
    leave_directly(emitter, takes_last, X64_ALWAYS);
}

/* Each exit has its own jump, which the host predicts better than Valgrind's single one. */
static void leave_indirectly(struct jg_emitter *emitter)
{
    const int slot_shift = __builtin_ctz(sizeof *jg_copy_cache);
    struct jg_assembler *code = &emitter->hot;
    jg_x64_multiply(code, X64_32_BITS, RCX, RDX, JG_COPY_CACHE_FACTOR);
    jg_x64_shift(code, RCX, 32 - JG_COPY_CACHE_BITS);
    jg_x64_shift(code, RCX, -slot_shift);
    jg_x64(code, X64_COMPARE, RDX, jg_x64_memory(RCX, (intptr_t)&jg_copy_cache->address));
    jg_x64_jump(code, X64_NOT_EQUAL, emitter->site.tail);
    check_time(emitter);
    jg_x64_jump_through(code, jg_x64_memory(RCX, (intptr_t)&jg_copy_cache->code));
}

void jg_emit_copy_end(struct jg_emitter *emitter)
{
    enum jg_exit exit = emitter->block->shape.exit;
    if (jg_is_indirect(exit))
        leave_indirectly(emitter);
    else if (exit == JG_EXIT_BRANCH)
        leave_by_branch(emitter);
    else
        leave_directly(emitter, false, X64_ALWAYS);
}
