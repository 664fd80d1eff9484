/* What the tool knows of the x86-64 code of translations. A block in one has a body, then the call
 * of jg_record, and then the tail, which is whatever follows.
 *
 * Each assumption about VEX's code is checked against the bytes, so that with another VEX a block
 * at worst keeps the portable recorder.
 *
 * The tool's own back end leaves the first slots in registers, and stores them only after the body.
 * Its tail needs nothing but the outcome in RDX. Its side exits come last, each after two bytes
 * that say where the jump to the one before it is. */
#ifndef JG_TOOL_FAST_AMD64_VEX_CODE_H
#define JG_TOOL_FAST_AMD64_VEX_CODE_H

#include "profile/blocks/block.h"
#include "tool/fast/amd64/x64.h"

enum {
    JG_SLOT_REGISTER_COUNT = 5,
};

/* A C function keeps these. */
static const uint8_t jg_slot_registers[JG_SLOT_REGISTER_COUNT] = {RBX, R14, R15, R13, R12};

struct jg_call_site {
    /* The client's instructions. NULL unless the block is the whole translation and the tail does
     * nothing but leave it. */
    uint8_t *body;
    uint8_t *body_end;
    uint8_t *call;
    uint8_t *tail;
    /* The rest is 0 in VEX's code. */
    bool is_own;
    unsigned slots_in_registers;
    unsigned last_side_jump; /* where it ends, from the translation's start */
};

/* All translations have the address of the guest state in RBP. */
static inline struct jg_operand jg_guest_field(size_t offset)
{
    return jg_x64_memory(RBP, (int64_t)offset);
}

/* Returns false if `return_address` does not follow the expected call. */
bool jg_find_call_site(const struct jg_block *block, uint8_t *return_address,
                       struct jg_call_site *site);

/* Writes the site's body once more. Its side exits stay where they are. */
void jg_copy_body(struct jg_assembler *code, const struct jg_call_site *site);

void jg_write_slot_stores(struct jg_assembler *code, unsigned count);

/* For the back end: what comes before a body, and what comes between it and the tail. */
void jg_write_time_check(struct jg_assembler *code);
void jg_write_recorder_call(struct jg_assembler *code, const struct jg_block *block,
                            unsigned slots_in_registers, uint16_t last_side_jump);

/* Whether VEX counts this direct exit against the thread's time slice, as it does indirect ones. */
static inline bool jg_exit_is_timed(const struct jg_block *block, bool taken)
{
    return jg_block_successor(block, taken) < jg_block_end(block);
}

#endif
