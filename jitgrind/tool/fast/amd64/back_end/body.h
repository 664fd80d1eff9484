/* The body of a block, which is all that comes before its call of the recorder, as steps. */
#ifndef JG_TOOL_FAST_AMD64_BACK_END_BODY_H
#define JG_TOOL_FAST_AMD64_BACK_END_BODY_H

#include "tool/fast/amd64/back_end/steps.h"
#include "tool/translate/ir.h"

enum {
    JG_MAX_SIDE_EXITS = 32
};

struct jg_side_exit {
    const IRStmt *statement;
    uint64_t discarded[2]; /* the start and the size, for Ijk_InvalICache */
    uint8_t *jump;         /* the end of the one that leads there, once it has been written */
};

struct jg_body {
    struct jg_host_steps steps;
    struct jg_side_exit exits[JG_MAX_SIDE_EXITS];
    unsigned exit_count;
    unsigned slots_in_registers;
};

/* From the first `count` statements of the block at `address`. The recorder's `outcome`, which may
 * be NULL, ends up in RDX. Returns false if the block has to be left to VEX. */
bool jg_make_body(struct jg_body *body, const IRSB *block, Int count, Addr address,
                  const IRExpr *outcome);

/* Gives the steps their registers and writes their code. Returns false if there are too few. */
bool jg_write_body(struct jg_body *body, struct jg_assembler *code);

#endif
