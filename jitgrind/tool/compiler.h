/* Replaces jg_record, for a hot block, by machine code made for that block. Only amd64 has it.
 *
 * A block that is a whole translation is copied, with its recorder and exits, into a "hot copy".
 * Copies lie close together and jump to each other. Any other block's recorder is reached from the
 * place of its call. */
#ifndef JG_TOOL_COMPILER_H
#define JG_TOOL_COMPILER_H

#include "profile/block.h"

enum {
    JG_RUNS_BEFORE_COMPILING = 48
};

#if defined(VGA_amd64)

/* `return_address` is that of the call to jg_record. The block must have an open ledger. */
void jg_compile_recorder(struct jg_block *block, void *return_address);

/* A recorder lives as long as its translation. */
void jg_compiler_note_translation(void);
void jg_compiler_note_discard(uint64_t address);

/* The memory of dead recorders is won back only by discarding all translations. The first tells
 * when that pays, and the second is due whenever it has happened. */
bool jg_compiler_wants_fresh_start(void);
void jg_compiler_start_afresh(void);

#else

static inline void jg_compile_recorder(struct jg_block *block, void *return_address)
{
    (void)block, (void)return_address;
}

static inline void jg_compiler_note_translation(void)
{
}

static inline void jg_compiler_note_discard(uint64_t address)
{
    (void)address;
}

static inline bool jg_compiler_wants_fresh_start(void)
{
    return false;
}

static inline void jg_compiler_start_afresh(void)
{
}

#endif
#endif
