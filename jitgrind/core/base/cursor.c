#include "base/cursor.h"

const uint8_t *jg_cursor_take(struct jg_cursor *cursor, uint64_t size)
{
    if (cursor->failed || size > cursor->left) {
        cursor->failed = true;
        return NULL;
    }
    const uint8_t *start = cursor->next;
    if (size) {
        cursor->next += size;
        cursor->left -= size;
    }
    return start;
}

uint64_t jg_cursor_integer(struct jg_cursor *cursor, unsigned size)
{
    const uint8_t *bytes = jg_cursor_take(cursor, size);
    uint64_t value = 0;
    while (bytes && size)
        value = value << 8 | bytes[--size];
    return value;
}

const char *jg_cursor_text(struct jg_cursor *cursor)
{
    size_t length = 0;
    while (length < cursor->left && cursor->next[length])
        length++;
    const uint8_t *text = jg_cursor_take(cursor, (uint64_t)length + 1);
    return text ? (const char *)text : "";
}
