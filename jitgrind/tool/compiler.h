/* Replaces jg_record, for a hot block, by machine code made for that block. Only amd64 has it. */
#ifndef JG_TOOL_COMPILER_H
#define JG_TOOL_COMPILER_H

#include "profile/block.h"

enum {
    JG_RUNS_BEFORE_COMPILING = 24
};

#if defined(VGA_amd64)

/* `return_address` is that of the call to jg_record, which is redirected. */
void jg_compile_recorder(struct jg_block *block, void *return_address);

/* Drops all recorders, when what they took for granted no longer holds. The caller must discard
 * all translations. */
void jg_forget_recorders(void);

#else

static inline void jg_compile_recorder(struct jg_block *block, void *return_address)
{
    (void)block, (void)return_address;
}

static inline void jg_forget_recorders(void)
{
}

#endif
#endif
