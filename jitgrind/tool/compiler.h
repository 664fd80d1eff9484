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

/* Due before collection is first switched off, as recorders until then do not ask. Not for use
 * inside generated code. */
void jg_expect_toggling(void);

#else

static inline void jg_compile_recorder(struct jg_block *block, void *return_address)
{
    (void)block, (void)return_address;
}

static inline void jg_expect_toggling(void)
{
}

#endif
#endif
