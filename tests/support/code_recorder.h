/* A code listener that writes down each event as a line of text, and aborts on one that breaks
 * the contract in code/events.h. */
#ifndef JG_TESTS_CODE_RECORDER_H
#define JG_TESTS_CODE_RECORDER_H

#include "code/events.h"

/* The recorder says that no code is at this address. */
#define NO_CODE 0xdead

extern const struct jg_code_listener code_recorder;

/* The events since the last call. Addresses, sizes and offsets are hexadecimal:
 *
 *     load 1000+20 name module=m tier=t key=1 time=2 object=3 bytes=90c3 TABLE
 *     move 1000+20 2000 time=2
 *     unload 1000+20 object=3
 *     lines 1000 TABLE
 *     rename 1000 name
 *
 * A TABLE is sites as {function file:line:column ^parent}, then rows as [offset file:line:column
 * ^site]. What is 0 or NULL is left out. */
const char *take_events(void);

#endif
