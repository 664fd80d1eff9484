/* Replaces jg_record, for a hot block, by machine code made for that block. */
#ifndef JG_TOOL_COMPILER_H
#define JG_TOOL_COMPILER_H

#include "profile/block.h"

static inline void jg_consider_compiling(struct jg_block *block, void *return_address)
{
    (void)block, (void)return_address;
}

#endif
