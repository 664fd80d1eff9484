/* A large working set: a hash join on a table of 128 MB, which no cache holds.
 * Usage: join THOUSANDS_OF_ROWS */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SLOT_COUNT = 1 << 23,
    KEY_COUNT = SLOT_COUNT / 2
};

static struct slot {
    uint64_t key, count;
} slots[SLOT_COUNT];

static uint64_t scramble(uint64_t value)
{
    value *= 0x9e3779b97f4a7c15;
    value ^= value >> 32;
    return value * 0x9e3779b97f4a7c15 >> 32;
}

static struct slot *slot_for_row(uint64_t row)
{
    uint64_t key = 1 + scramble(row) % KEY_COUNT;
    uint64_t index = scramble(key) % SLOT_COUNT;
    while (slots[index].key && slots[index].key != key)
        index = (index + 1) % SLOT_COUNT;
    slots[index].key = key;
    return &slots[index];
}

int main(int argc, char **argv)
{
    uint64_t rows = 1000 * (argc > 1 ? atol(argv[1]) : 1), matches = 0;
    for (uint64_t row = 0; row < rows; row++)
        slot_for_row(row)->count++;
    for (uint64_t row = rows; row < 2 * rows; row++)
        matches += slot_for_row(row)->count;
    printf("%" PRIu64 "\n", matches);
    return 0;
}
