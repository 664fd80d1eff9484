/* The core's host for native tests: libc's allocator, with failures on demand. */
#ifndef JG_TESTS_NATIVE_HOST_H
#define JG_TESTS_NATIVE_HOST_H

#include <stddef.h>

/* The warnings since the last call, one a line. */
const char *take_warnings(void);

/* Runs `scenario` with its first allocation failing, then its second, and so on, until it gets
 * through. Each failure must end in jg_fail. Returns the number of failures. */
size_t sweep_allocation_failures(void (*scenario)(void));

#endif
