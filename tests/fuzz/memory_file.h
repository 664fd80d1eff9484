/* For targets whose code under test reads files. */
#ifndef JG_TESTS_MEMORY_FILE_H
#define JG_TESTS_MEMORY_FILE_H

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Returns a descriptor, at the start of the bytes. */
static inline int memory_file(const uint8_t *bytes, size_t size)
{
    int descriptor = memfd_create("input", 0);
    if (pwrite(descriptor, bytes, size, 0) != (ssize_t)size)
        abort();
    return descriptor;
}

#endif
