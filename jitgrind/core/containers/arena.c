#include "containers/arena.h"

#include "base/host.h"
#include "base/text.h"

enum {
    ALIGNMENT = 8,
    FIRST_CHUNK_SIZE = 1 << 12,
};

struct jg_arena_chunk {
    struct jg_arena_chunk *older;
    size_t size;
    _Alignas(ALIGNMENT) char bytes[];
};

static void add_chunk(struct jg_arena *arena, size_t needed)
{
    arena->chunk_size = JG_MIN(JG_MAX(arena->chunk_size * 2, FIRST_CHUNK_SIZE), JG_CHUNK_SIZE);
    size_t size = JG_MAX(arena->chunk_size - sizeof(struct jg_arena_chunk), needed);
    struct jg_arena_chunk *chunk = jg_allocate(sizeof *chunk + size);
    chunk->older = arena->chunks;
    chunk->size = size;
    arena->chunks = chunk;
    arena->next = chunk->bytes;
    arena->left = size;
}

void *jg_arena_take(struct jg_arena *arena, size_t size)
{
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size >= arena->left)
        add_chunk(arena, size);
    arena->next += size;
    arena->left -= size;
    return arena->next - size;
}

void *jg_arena_copy(struct jg_arena *arena, const void *bytes, size_t size)
{
    void *copy = jg_arena_take(arena, size);
    return size ? __builtin_memcpy(copy, bytes, size) : copy;
}

static void release_chunks(struct jg_arena_chunk *chunk)
{
    while (chunk) {
        struct jg_arena_chunk *older = chunk->older;
        jg_release(chunk);
        chunk = older;
    }
}

void jg_arena_reuse(struct jg_arena *arena)
{
    struct jg_arena_chunk *kept = arena->chunks;
    if (!kept)
        return;
    release_chunks(kept->older);
    kept->older = NULL;
    size_t used = (size_t)(arena->next - kept->bytes);
    jg_fill(kept->bytes, 0, used);
    arena->next = kept->bytes;
    arena->left += used;
}

void jg_arena_free_before(struct jg_arena *arena, const void *record)
{
    struct jg_arena_chunk *chunk = arena->chunks;
    while ((uintptr_t)record - (uintptr_t)chunk->bytes >= chunk->size)
        chunk = chunk->older;
    release_chunks(chunk->older);
    chunk->older = NULL;
}

void jg_arena_free(struct jg_arena *arena)
{
    release_chunks(arena->chunks);
    *arena = (struct jg_arena){0};
}
