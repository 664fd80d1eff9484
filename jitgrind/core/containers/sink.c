#include "containers/sink.h"

#include "base/text.h"
#include "base/unicode.h"

enum {
    DRAIN_SIZE = 1 << 16,
    MOST_DIGITS = 20,
};

static void drain(struct jg_sink *sink)
{
    if (sink->drain && sink->buffer.count)
        sink->drain(sink->context, sink->buffer.items, sink->buffer.count);
    sink->buffer.count = 0;
}

JG_NOINLINE void make_room(struct jg_sink *sink, size_t size)
{
    if (sink->drain && sink->buffer.count >= DRAIN_SIZE)
        drain(sink);
    JG_RESERVE(&sink->buffer, size + 1);
}

JG_INLINE char *extend(struct jg_sink *sink, size_t size)
{
    if (size >= sink->buffer.capacity - sink->buffer.count)
        make_room(sink, size);
    sink->buffer.count += size;
    return sink->buffer.items + sink->buffer.count - size;
}

void jg_put_bytes(struct jg_sink *sink, const void *bytes, size_t size)
{
    jg_copy(extend(sink, size), bytes, size);
}

void jg_put_char(struct jg_sink *sink, char character)
{
    *extend(sink, 1) = character;
}

void jg_put_text(struct jg_sink *sink, const char *text)
{
    jg_put_bytes(sink, text, jg_text_length(text));
}

/* Returns the end of the digits. */
JG_INLINE char *write_digits(char *start, uint64_t value, unsigned base, unsigned width)
{
    unsigned digits = 1;
    for (uint64_t rest = value; rest >= base; rest /= base)
        digits++;
    char *end = start + JG_MAX(digits, width);
    for (char *next = end; next != start; value /= base)
        *--next = "0123456789abcdef"[value % base];
    return end;
}

JG_INLINE void put_digits(struct jg_sink *sink, uint64_t value, unsigned base, unsigned width)
{
    char *end = write_digits(extend(sink, MOST_DIGITS + width), value, base, width);
    sink->buffer.count = (size_t)(end - sink->buffer.items);
}

void jg_put_decimal(struct jg_sink *sink, uint64_t value)
{
    put_digits(sink, value, 10, 1);
}

void jg_put_decimals(struct jg_sink *sink, const uint64_t *values, size_t count)
{
    char *next = extend(sink, count * (1 + MOST_DIGITS));
    for (const uint64_t *value = values; value != values + count; value++) {
        *next++ = ' ';
        if (*value < 10) /* as most are */
            *next++ = (char)('0' + *value);
        else
            next = write_digits(next, *value, 10, 1);
    }
    sink->buffer.count = (size_t)(next - sink->buffer.items);
}

void jg_put_hex(struct jg_sink *sink, uint64_t value, unsigned width)
{
    put_digits(sink, value, 16, width);
}

void jg_put_integer(struct jg_sink *sink, uint64_t value, unsigned size)
{
    for (char *next = extend(sink, size); size; size--, value >>= 8)
        *next++ = (char)value;
}

void jg_put_printable(struct jg_sink *sink, const char *text)
{
    while (*text) {
        uint32_t character = 0;
        for (size_t size = jg_read_character(text, &character); size; size--, text++) {
            if (jg_is_control(character)) {
                jg_put_text(sink, "\\x");
                jg_put_hex(sink, (uint8_t)*text, 2);
            } else {
                jg_put_char(sink, *text);
            }
        }
    }
}

const char *jg_sink_text(struct jg_sink *sink)
{
    *extend(sink, 0) = '\0';
    return sink->buffer.items;
}

void jg_sink_close(struct jg_sink *sink)
{
    drain(sink);
    JG_VECTOR_FREE(&sink->buffer);
}
