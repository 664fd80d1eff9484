/* A bounded reader of little-endian bytes. A read past the end gives zero and sets `failed`,
 * which stays set, so a parser checks once per record. */
#ifndef JG_BASE_CURSOR_H
#define JG_BASE_CURSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct jg_cursor {
    const uint8_t *next;
    size_t left;
    bool failed;
};

static inline struct jg_cursor jg_cursor_over(const void *bytes, size_t size)
{
    return (struct jg_cursor){bytes, size, false};
}

/* Steps over `size` bytes and returns their start, or NULL. */
const uint8_t *jg_cursor_take(struct jg_cursor *cursor, uint64_t size);

/* Reads an unsigned integer of 1 to 8 bytes. */
uint64_t jg_cursor_integer(struct jg_cursor *cursor, unsigned size);

/* Steps over a NUL-terminated string and returns it, or "". */
const char *jg_cursor_text(struct jg_cursor *cursor);

#endif
