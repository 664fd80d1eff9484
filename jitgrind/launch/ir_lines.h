/* --ir-lines: gives lli copies of its .ll files whose debug information names the originals. */
#ifndef JG_LAUNCH_IR_LINES_H
#define JG_LAUNCH_IR_LINES_H

#include "program.h"

/* Writes the copies to `scratch`, unless `dry_run`, and returns lli's arguments with their names.
 * Fails if there is no .ll file, or one cannot be read. */
struct words ir_lines_prepare(const struct program *lli, const char *scratch, bool dry_run);

#endif
