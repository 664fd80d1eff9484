#include "containers/table.h"

#include "base/host.h"
#include "base/text.h"

static void place(struct jg_table *table, uint32_t hash, void *item)
{
    size_t mask = table->capacity - 1;
    size_t slot = hash & mask;
    while (table->items[slot])
        slot = (slot + 1) & mask;
    table->items[slot] = item;
    table->hashes[slot] = hash;
    table->count++;
}

static void grow(struct jg_table *table)
{
    struct jg_table grown = {.capacity = table->capacity ? table->capacity * 2 : 16};
    grown.items = jg_allocate(grown.capacity * (sizeof(void *) + sizeof(uint32_t)));
    grown.hashes = (uint32_t *)(grown.items + grown.capacity);
    for (size_t slot = 0; slot < table->capacity; slot++)
        if (table->items[slot])
            place(&grown, table->hashes[slot], table->items[slot]);
    jg_release(table->items);
    *table = grown;
}

void jg_table_add(struct jg_table *table, uint64_t hash, void *item)
{
    if (table->count >= table->capacity / 4 * 3)
        grow(table);
    place(table, (uint32_t)hash, item);
}

/* Moves later items of the cluster back, so that no probe stops at the hole too early. */
static void close_hole(struct jg_table *table, size_t hole)
{
    size_t mask = table->capacity - 1;
    for (size_t slot = (hole + 1) & mask; table->items[slot]; slot = (slot + 1) & mask) {
        if (((slot - table->hashes[slot]) & mask) >= ((slot - hole) & mask)) {
            table->items[hole] = table->items[slot];
            table->hashes[hole] = table->hashes[slot];
            hole = slot;
        }
    }
    table->items[hole] = NULL;
    table->count--;
}

void jg_table_remove(struct jg_table *table, uint64_t hash, const void *item)
{
    struct jg_probe probe = jg_table_probe(table, hash);
    for (const void *found; (found = jg_probe_next(&probe));) {
        if (found == item) {
            close_hole(table, (probe.slot - 1) & (table->capacity - 1));
            return;
        }
    }
}

void jg_table_empty(struct jg_table *table)
{
    jg_fill(table->items, 0, table->capacity * sizeof(void *));
    table->count = 0;
}

void jg_table_free(struct jg_table *table)
{
    jg_release(table->items);
    *table = (struct jg_table){0};
}
