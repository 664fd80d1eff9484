#include "support/arena.h"

#include <stdint.h>
#include <stdio.h>

#include "base/text.h"

enum {
    CHUNK_SIZE = 1 << 16
};

static char *add_chunk(struct arena *arena, size_t size)
{
    JG_PUSH(&arena->chunks, jg_allocate(size));
    return JG_LAST(&arena->chunks);
}

void *arena_allocate(struct arena *arena, size_t size)
{
    size = (size + sizeof(int64_t) - 1) & ~(sizeof(int64_t) - 1);
    if (size > CHUNK_SIZE / 8)
        return add_chunk(arena, size);
    if (size >= arena->left) {
        arena->next = add_chunk(arena, CHUNK_SIZE);
        arena->left = CHUNK_SIZE;
    }
    arena->next += size;
    arena->left -= size;
    return arena->next - size;
}

char *arena_copy(struct arena *arena, const char *bytes, size_t length)
{
    char *copy = arena_allocate(arena, length + 1);
    jg_copy(copy, bytes, length);
    return copy;
}

char *arena_format_list(struct arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0)
        jg_fail("a text is too long to print");
    char *text = arena_allocate(arena, (size_t)length + 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(struct arena *arena)
{
    JG_EACH (chunk, &arena->chunks)
        jg_release(*chunk);
    JG_VECTOR_FREE(&arena->chunks);
    *arena = (struct arena){0};
}
