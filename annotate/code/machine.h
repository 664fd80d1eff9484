/* Disassembly: all that depends on the architecture. */
#ifndef ANNOTATE_MACHINE_H
#define ANNOTATE_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

#include "support/arena.h"

enum flow {
    FLOW_NEXT,
    FLOW_CALL,
    FLOW_RETURN,
    FLOW_JUMP,
    FLOW_BRANCH, /* conditional */
};

struct decoded {
    size_t size; /* 0 if it could not be decoded */
    const char *mnemonic, *operands;
    enum flow flow;
    bool is_indirect;
};

/* Returns NULL if there is no disassembler for this e_machine. */
struct machine *machine_get(uint16_t elf_machine);

/* Decodes the first instruction as if it were at `address`. */
struct decoded machine_decode(struct machine *machine, struct arena *arena, const uint8_t *bytes,
                              size_t size, uint64_t address);

#endif
