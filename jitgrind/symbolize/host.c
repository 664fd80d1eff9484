/* The core's host in the symbolizer. Failure ends one worker, and costs one object. */
#include "base/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *jg_reallocate(void *memory, size_t size)
{
    void *resized = realloc(memory, size ? size : 1);
    if (!resized)
        jg_fail("out of memory");
    return resized;
}

void *jg_allocate(size_t size)
{
    return memset(jg_reallocate(NULL, size), 0, size);
}

void jg_release(void *memory)
{
    free(memory);
}

void jg_fail(const char *reason)
{
    fprintf(stderr, "jitgrind-symbolize: %s\n", reason);
    abort();
}
