/* The state that the parts of the recorder compiler share.
 *
 * A generated recorder is called like jg_record. RDI stays the block and RDX the outcome. RBP is
 * the guest state, as everywhere in VEX's code. R8 is the ledger, unless the block has only one.
 * What is seldom needed goes to a second area, out of the way of the host's instruction cache. */
#ifndef JG_TOOL_EMITTER_H
#define JG_TOOL_EMITTER_H

#include "tool/recorder.h"
#include "tool/x64.h"

/* Code that all recorders use. The ones that are called keep RDI, RDX, R8 and R10. */
struct jg_routines {
    const uint8_t *record;   /* jumps to jg_record */
    const uint8_t *transfer; /* jumps to jg_record_transfer */
    const uint8_t *spill;
    const uint8_t *count_events; /* jg_record_events for RSI and RAX */
    /* Simulates R9 bytes at RSI, from origin RCX. R10 points to the access's miss counter. */
    const uint8_t *access[JG_ACCESS_KIND_COUNT];
};

struct jg_emitter {
    struct jg_assembler hot;
    struct jg_assembler cold;
    struct jg_routines routines;
    bool asks_if_collecting;
    const struct jg_block *block;
    const struct jg_ledger *only_ledger; /* or NULL */
};

/* The tool's own data is at low addresses, and its heap is close to the block. */
static inline struct jg_operand jg_operand_at(const struct jg_emitter *emitter, const void *address)
{
    if ((uintptr_t)address <= INT32_MAX)
        return jg_x64_memory(NO_REGISTER, (int64_t)(uintptr_t)address);
    return jg_x64_memory(RDI, (int64_t)((uintptr_t)address - (uintptr_t)emitter->block));
}

static inline struct jg_operand jg_ledger_field(const struct jg_emitter *emitter, size_t offset)
{
    if (emitter->only_ledger)
        return jg_operand_at(emitter, (const char *)emitter->only_ledger + offset);
    return jg_x64_memory(R8, (int64_t)offset);
}

/* The caches and TLBs. */
void jg_emit_accesses(struct jg_emitter *emitter);

/* The predictors, the counts and the exit. */
void jg_emit_exit(struct jg_emitter *emitter);

#endif
