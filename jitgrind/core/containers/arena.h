/* Memory for many small records that live until the arena is freed. A zeroed arena is empty. */
#ifndef JG_CONTAINERS_ARENA_H
#define JG_CONTAINERS_ARENA_H

#include <stddef.h>

struct jg_arena {
    struct jg_arena_chunk *chunks;
    char *next;
    size_t left;
    size_t chunk_size;
};

#define JG_NEW(arena, type) ((type *)jg_arena_take(arena, sizeof(type)))

/* Returns zeroed memory, aligned to 8 bytes. */
void *jg_arena_take(struct jg_arena *arena, size_t size);
void *jg_arena_copy(struct jg_arena *arena, const void *bytes, size_t size);

/* Forgets all records, and keeps some memory for new ones. */
void jg_arena_reuse(struct jg_arena *arena);

/* Frees most of the records that were taken before this one, and no others. */
void jg_arena_free_before(struct jg_arena *arena, const void *record);
void jg_arena_free(struct jg_arena *arena);

#endif
