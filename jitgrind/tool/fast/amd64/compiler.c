/* We write the machine code ourselves, because the same work as IR would be slow twice over: VEX
 * takes long to compile each statement, and saves registers around every call, even one that is not
 * made. */
#include "tool/fast/amd64/compiler.h"

#include "pub_tool_options.h"

#include "tool/fast/amd64/emitter.h"
#include "tool/valgrind/discards.h"
#include "tool/valgrind/private.h"

enum {
    AREA_SIZE = 1 << 20,
    /* More than a recorder can take in either area. */
    BYTES_PER_ACCESS = 512,
    BYTES_PER_BLOCK = 4096,
    /* Up to this many recorders of discarded code, their memory is not worth winning back. */
    TOLERATED_GARBAGE = 1000,
};

/* Executable memory. It is kept and used again once all translations are gone. */
struct areas {
    JG_VECTOR(uint8_t *) all;
    size_t used;
    const uint8_t *end; /* of the latest */
};

static struct {
    struct jg_emitter emitter;
    struct areas hot, cold;
    /* Since all translations were last discarded. */
    size_t translations, discards, recorders;
} compiler;

static bool make_room(struct jg_assembler *code, struct areas *areas, size_t size)
{
    if (areas->used && (size_t)(areas->end - code->next) >= size)
        return true;
    if (areas->used == areas->all.count) {
        SysRes area = VG_(am_mmap_anon_float_valgrind)(AREA_SIZE);
        if (sr_isError(area))
            return false;
        JG_PUSH(&areas->all, (uint8_t *)sr_Res(area));
    }
    code->next = areas->all.items[areas->used++];
    areas->end = code->next + AREA_SIZE;
    return true;
}

static bool prepare(struct jg_emitter *emitter)
{
    const struct jg_call_site *site = &emitter->site;
    size_t body_size = site->body ? (size_t)(site->call - site->body) : 0;
    size_t size = BYTES_PER_BLOCK + (size_t)emitter->block->shape.access_count * BYTES_PER_ACCESS;
    if (!make_room(&emitter->hot, &compiler.hot, size + body_size) ||
        !make_room(&emitter->cold, &compiler.cold, 2 * size))
        return false;
    if (!emitter->routines.record) {
        jg_emit_routines(emitter);
        jg_reset_links();
    }
    emitter->hot.has_failed = emitter->cold.has_failed = false;
    emitter->exit_count = emitter->slots_in_registers = 0;
    return true;
}

static void emit_recorder(struct jg_emitter *emitter)
{
    jg_emit_counters(emitter);
    jg_emit_visits(emitter);
    jg_emit_timing_preloads(emitter);
    jg_emit_accesses(emitter);
    jg_emit_counts(emitter);
    jg_emit_timing(emitter);
    jg_emit_transfer(emitter);
}

/* Overwrites VEX's code at `place` with a jump, if all went well. */
static bool divert(const struct jg_emitter *emitter, uint8_t *place, const uint8_t *target)
{
    if (emitter->hot.has_failed || emitter->cold.has_failed || !jg_x64_reaches(place, target))
        return false;
    jg_x64_jump(&(struct jg_assembler){place, false}, X64_ALWAYS, target);
    return true;
}

static bool compile_in_place(struct jg_emitter *emitter)
{
    const uint8_t *start = emitter->hot.next;
    emit_recorder(emitter);
    jg_x64_jump(&emitter->hot, X64_ALWAYS, emitter->site.tail);
    return divert(emitter, emitter->site.call, start);
}

static bool compile_copy(struct jg_emitter *emitter)
{
    const uint8_t *start = emitter->hot.next;
    jg_emit_copy_start(emitter);
    emit_recorder(emitter);
    jg_emit_copy_end(emitter);
    uint8_t *entrance = jg_emit_copy_entrance(emitter, start);
    if (!divert(emitter, emitter->site.body, entrance))
        return false;
    jg_add_copy(emitter->block->shape.address, start, entrance, emitter->exits,
                emitter->exit_count);
    return true;
}

/* `return_address` is that of the call to jg_record. The block must have open counters. */
static const char *compile(struct jg_block *block, void *return_address)
{
    struct jg_emitter *emitter = &compiler.emitter;
    emitter->block = block;
    if (!block->cannot_be_compiled) {
        if (!jg_find_call_site(block, return_address, &emitter->site))
            return "code from VEX that is not as expected";
        if (!prepare(emitter))
            return "a lack of memory";
        block->cannot_be_compiled =
            !(emitter->site.body ? compile_copy : compile_in_place)(emitter);
        compiler.recorders++;
    }
    return block->cannot_be_compiled ? "addresses that are too far apart" : NULL;
}

/* Whatever is not listed here stays with the portable recorder. */
static const struct jg_fast_path fast_path = {
    .supported.events = JG_BIT(JG_IR) | JG_BIT(JG_DR) | JG_BIT(JG_DW) | JG_BIT(JG_I1MR) |
                        JG_BIT(JG_D1MR) | JG_BIT(JG_D1MW) | JG_BIT(JG_ILMR) | JG_BIT(JG_DLMR) |
                        JG_BIT(JG_DLMW) | JG_BIT(JG_BC) | JG_BIT(JG_BCM) | JG_BIT(JG_BI) |
                        JG_BIT(JG_BIM) | JG_BIT(JG_BUS_LOCKS) | JG_BIT(JG_SYSTEM_CALLS) |
                        JG_BIT(JG_SYSTEM_TIME) | JG_BIT(JG_SYSTEM_CPU_TIME) | JG_BIT(JG_IMMR) |
                        JG_BIT(JG_DMMR) | JG_BIT(JG_DMMW) | JG_BIT(JG_ILDMR) | JG_BIT(JG_DLDMR) |
                        JG_BIT(JG_DLDMW) | JG_BIT(JG_MEMORY_PREFETCHES) | JG_BIT(JG_ITLB_MISSES) |
                        JG_BIT(JG_ITLB_WALKS) | JG_BIT(JG_DTLB_MISSES) | JG_BIT(JG_DTLB_WALKS) |
                        JG_BIT(JG_I1_COMPULSORY) | JG_BIT(JG_I1_CAPACITY) | JG_BIT(JG_I1_CONFLICT) |
                        JG_BIT(JG_D1_COMPULSORY) | JG_BIT(JG_D1_CAPACITY) | JG_BIT(JG_D1_CONFLICT) |
                        JG_BIT(JG_BTB_MISSES) | JG_BIT(JG_RETURNS) | JG_BIT(JG_RETURN_MISSES) |
                        JG_BIT(JG_CYCLES) | JG_TIMED_EVENTS,
    .supported.duties = JG_BIT(JG_DUTY_COUNT_JUMPS) | JG_BIT(JG_DUTY_TOGGLE_COLLECTION) |
                        JG_BIT(JG_DUTY_SEPARATE_THREADS) | JG_BIT(JG_DUTY_SEPARATE_CALLERS) |
                        JG_BIT(JG_DUTY_CHARGE_OBJECTS) | JG_BIT(JG_DUTY_FIND_SHARING),
    .compile = compile,
};

static void note_translation(void)
{
    compiler.translations++;
}

static void note_discard(uint64_t address)
{
    compiler.discards++;
    jg_remove_copy(address);
}

/* The memory of dead recorders is won back only by discarding all translations. Recorders that were
 * compiled in place are not followed, so the number of dead ones is a bound. */
static bool wants_fresh_start(void)
{
    size_t garbage = JG_MIN(compiler.discards, compiler.recorders - jg_count_copies());
    return garbage > TOLERATED_GARBAGE + 2 * (compiler.translations - compiler.discards);
}

static void start_afresh(void)
{
    compiler.hot.used = compiler.cold.used = 0;
    compiler.translations = compiler.discards = compiler.recorders = 0;
    compiler.emitter.routines.record = NULL;
}

void jg_compiler_start(struct jg_recording *recording)
{
    static const struct jg_translation_watcher watcher = {note_translation, note_discard,
                                                          wants_fresh_start, start_afresh};
    compiler.emitter.plan = &recording->plan;
    compiler.emitter.shares = VG_(clo_stats) ? &recording->shares : NULL;
    compiler.emitter.profile = &recording->profile;
    compiler.emitter.machine = recording->machine;
    compiler.emitter.data = recording->data;
    recording->fast_path = &fast_path;
    jg_watch_translations(&watcher);
}
