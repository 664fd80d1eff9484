/* Finding the block for a piece of code, and the ledger for a run of it. */
#ifndef JG_PROFILE_LEDGERS_H
#define JG_PROFILE_LEDGERS_H

#include "profile/profile.h"

/* Returns the block with this shape and, for JIT code, with the bytes now at its address. */
struct jg_block *jg_intern_block(struct jg_profile *profile, const struct jg_shape *shape,
                                 const struct jg_access *accesses,
                                 const struct jg_instruction *instructions);

/* A ledger that stands for the code at `address` as the source of an edge or of events. */
struct jg_ledger *jg_site_at(struct jg_profile *profile, uint64_t address);

struct jg_ledger *jg_open_ledger(struct jg_profile *profile, struct jg_block *block);

/* The ledger that counts a run of `block` that starts now. */
static inline struct jg_ledger *jg_ledger_for(struct jg_profile *profile, struct jg_block *block)
{
    struct jg_ledger *ledger = block->ledger;
    if (ledger && !ledger->is_skipped && !profile->has_contexts)
        return ledger;
    return jg_open_ledger(profile, block);
}

/* The block's next run gets another ledger. */
void jg_close_ledgers(struct jg_block *block);

/* Works out which of a ledger's exits may leave its function. */
void jg_find_home(struct jg_profile *profile, struct jg_ledger *ledger);

/* The JIT block that was last seen to start at `address`, or NULL. */
struct jg_block *jg_jit_block_at(const struct jg_profile *profile, uint64_t address);

/* Takes a block whose bytes are gone out of the index. */
void jg_forget_block(struct jg_profile *profile, struct jg_block *block);

/* The JIT blocks that overlap [start, end), in order. `previous` is NULL for the first. */
struct jg_block *jg_next_jit_block(const struct jg_profile *profile, uint64_t start, uint64_t end,
                                   const struct jg_block *previous);

/* Whether `bytes` are a JIT block's code, but for a jump or call that was patched. */
bool jg_is_same_code(const struct jg_block *block, const uint8_t *bytes, size_t size);

#endif
