/* Kernels that differ in layout, stride and page spread. */
#include <stdlib.h>
#include <sys/mman.h>

#include "kernels.h"

enum {
    SIDE = 1024 /* of a matrix, which so has STEPS elements */
};

/* Links `first` nodes, `second` bytes apart, into one cycle. */
static void link_nodes(struct work *work, int advice, int shuffles)
{
    char *nodes = map_memory(work->first * work->second, advice);
    for (size_t i = 0; i < work->first; i++)
        *(void **)(nodes + i * work->second) = nodes + i * work->second;
    /* Sattolo's shuffle, which leaves a single cycle. */
    for (size_t i = work->first - 1; i > 0; i--) {
        void **node = (void **)(nodes + i * work->second), *link = *node;
        void **other = (void **)(nodes + (shuffles ? draw_below(i) : 0) * work->second);
        *node = *other;
        *other = link;
    }
    work->data = nodes;
}

static void link_in_order(struct work *work)
{
    link_nodes(work, MADV_NOHUGEPAGE, 0);
}

static void link_at_random(struct work *work)
{
    link_nodes(work, MADV_NOHUGEPAGE, 1);
}

static void link_in_huge_pages(struct work *work)
{
    link_nodes(work, MADV_HUGEPAGE, 1);
}

static uint64_t chase(struct work *work)
{
    void **node = work->data;
    for (size_t step = 0; step < STEPS; step++)
        node = *node;
    work->data = node;
    return (uintptr_t)node;
}

/* `first` bytes, a power of two. */
static void map_array(struct work *work)
{
    work->data = map_memory(work->first, MADV_NOHUGEPAGE);
}

/* Reads words `second` bytes apart. */
static uint64_t scan(struct work *work)
{
    const char *bytes = work->data;
    uint64_t sum = 0;
    size_t position = work->position, mask = work->first - 1, stride = work->second;
    for (size_t step = 0; step < STEPS; step++, position += stride)
        sum += *(const uint64_t *)(bytes + (position & mask));
    work->position = position;
    return sum;
}

static uint64_t fill(struct work *work)
{
    char *bytes = work->data;
    size_t position = work->position, mask = work->first - 1, stride = work->second;
    for (size_t step = 0; step < STEPS; step++, position += stride)
        *(uint64_t *)(bytes + (position & mask)) = step;
    return work->position = position;
}

/* Adds to words at random, as in a hash table. No step waits for the one before. */
static uint64_t scatter(struct work *work)
{
    uint64_t *words = work->data, state = work->position, mask = work->first / sizeof *words - 1;
    for (size_t step = 0; step < STEPS; step++) {
        state = state * 6364136223846793005ULL + 1;
        words[state >> 32 & mask]++;
    }
    return work->position = state;
}

static void map_matrices(struct work *work)
{
    work->data = map_memory(sizeof(uint64_t) * 2 * SIDE * work->first, MADV_NOHUGEPAGE);
}

/* Rows are `first` words apart, and the tiles have a side of `second`. */
static uint64_t transpose(struct work *work)
{
    size_t pitch = work->first, tile = work->second, tiles = SIDE / tile;
    uint64_t *from = work->data, *to = from + SIDE * pitch;
    for (size_t i = 0; i < tiles * tiles; i++) {
        size_t top = i / tiles * tile, left = i % tiles * tile;
        for (size_t row = top; row < top + tile; row++) {
            for (size_t column = left; column < left + tile; column++)
                to[row * pitch + column] = from[column * pitch + row];
        }
    }
    return to[1];
}

const struct kernel memory_kernels[] = {
    {"chase", link_at_random, chase},
    {"chase-in-order", link_in_order, chase},
    {"chase-huge-pages", link_in_huge_pages, chase},
    {"scan", map_array, scan},
    {"fill", map_array, fill},
    {"scatter", map_array, scatter},
    {"transpose", map_matrices, transpose},
    {0},
};
