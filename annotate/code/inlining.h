/* Inline stacks: from the image for JIT code, and from DWARF for native code. */
#ifndef ANNOTATE_INLINING_H
#define ANNOTATE_INLINING_H

#include "job.h"
#include "profile/binary.h"

/* Returns the innermost function that was inlined at the address, or NULL. */
const struct inlining *inlining_at(struct job *job, const struct binary *binary, uint64_t address);

#endif
