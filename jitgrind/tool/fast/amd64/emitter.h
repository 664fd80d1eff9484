/* What the files that generate a recorder share. Each writes one part of it, as listed at the end.
 * The usual path goes to the `hot` area. What is seldom needed goes to the `cold` one, out of the
 * way of the host's instruction cache.
 *
 * A generated recorder starts where VEX would call jg_record, and uses registers as follows:
 *   RDI  the block
 *   RDX  the outcome of its exit
 *   RBP  the guest state, as everywhere in VEX's code
 *   R8   the block's counters, unless they never change and so have a fixed address
 *   R11  the filters' clock (model/common/filter.h), while accesses are tested
 * Like a C function it leaves RBX and R12 to R15 alone, since they hold slots, or what VEX's code
 * needs after the call.
 */
#ifndef JG_TOOL_FAST_AMD64_EMITTER_H
#define JG_TOOL_FAST_AMD64_EMITTER_H

#include "tool/fast/amd64/links.h"
#include "tool/fast/amd64/vex_code.h"
#include "tool/fast/amd64/x64.h"
#include "tool/translate/recorder.h"

/* Code that all recorders call. */
struct jg_routines {
    const uint8_t *fixed_call; /* may overwrite any register that a C function may */
    /* These four keep RDX. */
    const uint8_t *record; /* jg_record_portably */
    const uint8_t *call;
    const uint8_t *ret;
    const uint8_t *transfer; /* jg_record_transfer */
    /* jg_pipeline_run for RSI, RCX and the counts at R9. It keeps RDI, RDX and R8. */
    const uint8_t *run_pipeline;
    /* The rest keep RDI, RDX, R8, R10 and the clock. */
    const uint8_t *find_counters; /* jg_find_counters */
    const uint8_t *visit;         /* jg_record_visit for RSI and R9 */
    const uint8_t *spill;         /* empties a tally that is nearly full */
    const uint8_t *record_timing; /* jg_record_timing */
    const uint8_t *settle_timing; /* jg_settle_timing */
    const uint8_t *count_events;  /* jg_record_events for RSI and RAX */
    /* Simulates an access of R9 bytes at RSI, for the code that RCX identifies. R10 points to the
     * access's miss counter. */
    const uint8_t *access[JG_ACCESS_KIND_COUNT];
};

struct jg_emitter {
    struct jg_profile *profile;
    struct jg_machine *machine;
    struct jg_data *data;
    const struct jg_plan *plan;
    struct jg_shares *shares; /* NULL unless --stats asks for them */
    struct jg_assembler hot;
    struct jg_assembler cold;
    struct jg_routines routines;
    const struct jg_block *block;
    struct jg_call_site site;
    unsigned slots_in_registers;             /* and not in memory */
    const struct jg_counters *only_counters; /* or NULL */
    struct jg_exit_jump exits[2];
    unsigned exit_count;
};

/* The tool's own data is at low addresses, and its heap is close to the block. */
static inline struct jg_operand jg_operand_at(const struct jg_emitter *emitter, const void *address)
{
    if ((uintptr_t)address <= INT32_MAX)
        return jg_x64_absolute(address);
    return jg_x64_memory(RDI, (int64_t)((uintptr_t)address - (uintptr_t)emitter->block));
}

static inline struct jg_operand jg_counters_field(const struct jg_emitter *emitter, size_t offset)
{
    if (emitter->only_counters)
        return jg_operand_at(emitter, (const char *)emitter->only_counters + offset);
    return jg_x64_memory(R8, (int64_t)offset);
}

void jg_emit_routines(struct jg_emitter *emitter);

/* A recorder's parts, in their order: finding the counters; sharing; asking the host for the
 * pipeline's data; the caches and TLBs; the predictors and the counts; the pipeline; the call
 * graph. */
void jg_emit_counters(struct jg_emitter *emitter);
void jg_emit_visits(struct jg_emitter *emitter);
void jg_emit_timing_preloads(struct jg_emitter *emitter);
void jg_emit_accesses(struct jg_emitter *emitter);
void jg_emit_counts(struct jg_emitter *emitter);
void jg_emit_timing(struct jg_emitter *emitter);
void jg_emit_transfer(struct jg_emitter *emitter);

/* If objects are charged, marks the bytes of accesses that have passed the filter as used. They
 * have one slot, whose value is in RSI, and lie within a line's length of each other. */
void jg_emit_marks(const struct jg_emitter *emitter, struct jg_assembler *code,
                   const struct jg_access *accesses, unsigned count);

/* What a hot copy has before and after those. The second fills in `exits`. */
void jg_emit_copy_start(struct jg_emitter *emitter);
void jg_emit_copy_end(struct jg_emitter *emitter);

/* Returns the code by which the translation leads to its copy. */
uint8_t *jg_emit_copy_entrance(struct jg_emitter *emitter, const uint8_t *copy);

#endif
