#include "containers/vector.h"

#include "base/text.h"

void *jg_vector_reserve(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (items && needed <= *capacity)
        return items;
    if (needed > SIZE_MAX / 2 / item_size)
        jg_fail("an array has outgrown the address space");
    size_t grown = JG_MAX(JG_MAX(needed, 4), *capacity + *capacity / 2);
    items = jg_reallocate(items, grown * item_size);
    *capacity = grown;
    return items;
}

int jg_compare_keys(const void *left, const void *right)
{
    return JG_ORDER(((const struct jg_keyed *)left)->key, ((const struct jg_keyed *)right)->key);
}

struct sorter {
    size_t item_size;
    int (*compare)(const void *left, const void *right);
    char *scratch;
};

/* Valgrind's memmove, which jg_copy calls, moves single bytes. */
static void move_item(char *to, const char *from, size_t size)
{
    if (size == sizeof(void *))
        __builtin_memcpy(to, from, sizeof(void *));
    else if (size == sizeof(struct jg_keyed))
        __builtin_memcpy(to, from, sizeof(struct jg_keyed));
    else
        __builtin_memcpy(to, from, size);
}

static void merge(const struct sorter *sorter, char *first, const char *second, const char *end)
{
    size_t size = sorter->item_size;
    if (sorter->compare(second - size, second) <= 0)
        return;
    const char *left = sorter->scratch;
    const char *left_end = left + (second - first);
    __builtin_memcpy(sorter->scratch, first, (size_t)(second - first));
    for (; left < left_end; first += size) {
        const char **source = second < end && sorter->compare(second, left) < 0 ? &second : &left;
        move_item(first, *source, size);
        *source += size;
    }
}

void jg_sort(void *items, size_t count, size_t item_size,
             int (*compare)(const void *left, const void *right))
{
    if (count < 2)
        return;
    struct sorter sorter = {item_size, compare, jg_reallocate(NULL, count * item_size)};
    char *bytes = items;
    for (size_t run = 1; run < count; run *= 2)
        for (size_t start = 0; start + run < count; start += 2 * run)
            merge(&sorter, bytes + start * item_size, bytes + (start + run) * item_size,
                  bytes + JG_MIN(start + 2 * run, count) * item_size);
    jg_release(sorter.scratch);
}
