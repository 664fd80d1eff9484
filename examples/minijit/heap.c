#include "heap.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    HEAP_SIZE = 64 << 20
};

void heap_open(struct code_heap *heap, size_t alignment)
{
    void *start = mmap(NULL, HEAP_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        err(EXIT_FAILURE, "cannot map the code heap");
    *heap = (struct code_heap){.start = start, .alignment = alignment};
}

void heap_close(struct code_heap *heap)
{
    while (heap->blocks)
        heap_remove(heap, heap->blocks);
    munmap(heap->start, HEAP_SIZE);
}

static void protect(const struct code_block *block, int protection)
{
    size_t into_page = (uintptr_t)block->start % HEAP_PAGE_SIZE;
    if (mprotect(block->start - into_page, into_page + block->size, protection) != 0)
        err(EXIT_FAILURE, "cannot protect the code heap");
}

struct code_block *heap_add(struct code_heap *heap, const uint8_t *bytes, size_t size)
{
    uint8_t *gap = heap->start;
    struct code_block **link = &heap->blocks;
    for (; *link && gap + size > (*link)->start; link = &(*link)->next)
        gap = (*link)->start + (((*link)->size + heap->alignment - 1) & -heap->alignment);

    struct code_block *block = malloc(sizeof *block);
    if (!block || gap + size > heap->start + HEAP_SIZE)
        errx(EXIT_FAILURE, "out of memory for code");
    *block = (struct code_block){gap, size, *link};
    *link = block;

    protect(block, PROT_READ | PROT_WRITE);
    memcpy(block->start, bytes, size);
    protect(block, PROT_READ | PROT_EXEC);
    return block;
}

void heap_remove(struct code_heap *heap, struct code_block *block)
{
    struct code_block **link = &heap->blocks;
    while (*link != block)
        link = &(*link)->next;
    *link = block->next;
    free(block);
}
