/* A hash table of pointers. The caller supplies each hash and decides what is equal, so one table
 * serves every key type. A zeroed table is empty.
 *
 *     struct jg_probe probe = jg_table_probe(&table, hash);
 *     while ((item = jg_probe_next(&probe)))
 *         if (is_wanted(item))
 *             return item;
 */
#ifndef JG_CONTAINERS_TABLE_H
#define JG_CONTAINERS_TABLE_H

#include <stddef.h>
#include <stdint.h>

/* Two arrays, as a pair of hash and pointer would be a quarter padding. */
struct jg_table {
    void **items; /* `capacity` slots; NULL where empty */
    uint32_t *hashes;
    size_t capacity;
    size_t count;
};

/* Valid until the table changes. */
struct jg_probe {
    const struct jg_table *table;
    uint32_t hash;
    size_t slot;
};

static inline struct jg_probe jg_table_probe(const struct jg_table *table, uint64_t hash)
{
    return (struct jg_probe){table, (uint32_t)hash, (uint32_t)hash};
}

/* Returns the next item that may have the hash, or NULL. */
static inline void *jg_probe_next(struct jg_probe *probe)
{
    const struct jg_table *table = probe->table;
    while (table->capacity) {
        size_t slot = probe->slot++ & (table->capacity - 1);
        if (!table->items[slot] || table->hashes[slot] == probe->hash)
            return table->items[slot];
    }
    return NULL;
}

void jg_table_add(struct jg_table *table, uint64_t hash, void *item);

/* Does nothing if the item was not added with this hash. */
void jg_table_remove(struct jg_table *table, uint64_t hash, const void *item);

/* Removes all items, and keeps the room for as many. */
void jg_table_empty(struct jg_table *table);

/* Frees the table, not its items, and leaves it empty. */
void jg_table_free(struct jg_table *table);

#endif
