/* The memory that generated code runs from. It is never writable and executable at once. */
#ifndef MINIJIT_HEAP_H
#define MINIJIT_HEAP_H

#include <stddef.h>
#include <stdint.h>

enum {
    HEAP_PAGE_SIZE = 4096
};

struct code_block {
    uint8_t *start;
    size_t size;
    struct code_block *next;
};

struct code_heap {
    uint8_t *start;
    size_t alignment;
    struct code_block *blocks; /* those in use, by address */
};

/* Every block starts at a multiple of `alignment`, which is a power of two. */
void heap_open(struct code_heap *heap, size_t alignment);
void heap_close(struct code_heap *heap);

/* Copies code into the first gap that holds it. */
struct code_block *heap_add(struct code_heap *heap, const uint8_t *bytes, size_t size);
void heap_remove(struct code_heap *heap, struct code_block *block);

#endif
