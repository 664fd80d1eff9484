/* Finds where the functions and instructions are in the text of a module. LLVM's parser keeps no
 * positions, so they are matched with its result by their order. */
#ifndef JG_AGENTS_LLVM_IR_SCAN_H
#define JG_AGENTS_LLVM_IR_SCAN_H

#include <llvm-c/Core.h>

#define IR_DEFINITION ((LLVMOpcode)0)

struct ir_position {
    LLVMOpcode opcode; /* or IR_DEFINITION, where a function starts */
    unsigned line;
    unsigned column;
};

struct ir_positions {
    struct ir_position *items;
    size_t count;
};

/* `text` ends with NUL. Calls of llvm.dbg.* are left out, as they are from a stripped module. */
struct ir_positions ir_scan(const char *text);

#endif
