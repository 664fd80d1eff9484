/* What the core needs from the program around it. The tool and the tests each link their own. */
#ifndef JG_BASE_HOST_H
#define JG_BASE_HOST_H

#include <stddef.h>

enum {
    JG_CHUNK_SIZE = 1 << 18 /* most memory is asked for in pieces of this size */
};

/* Returns zeroed memory. Never returns NULL: without memory it calls jg_fail. */
void *jg_allocate(size_t size);

/* Resizes memory from jg_allocate, or allocates for NULL. Added bytes are not zeroed. */
void *jg_reallocate(void *memory, size_t size);

/* Zeroes part of such memory. Its pages may take no room until they are written again. */
void jg_clear(void *memory, size_t size);

/* Accepts NULL. */
void jg_release(void *memory);

/* Tells the user one line. Formats are limited to %s, %d, %u, %llu and %llx. */
void jg_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

_Noreturn void jg_fail(const char *reason);

#endif
