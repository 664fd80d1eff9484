/* A cache behind the first level. Simulating a large cache mostly waits for the host's memory, so
 * where it can, this keeps each set in one line of the host's: as a list of 32-bit words, from the
 * newest line to the oldest. That takes LRU, 4 to 16 ways, a power of two of sets, and tags that
 * fit. Otherwise, and from the first tag that does not fit, the lines are in a struct jg_cache.
 *
 * Lines move within a list, so the functions take and return values, not pointers to entries. */
#ifndef JG_MODEL_CACHE_OUTER_CACHE_H
#define JG_MODEL_CACHE_OUTER_CACHE_H

#include "model/cache/cache.h"

enum {
    JG_LIST_LENGTH = 16,
    /* A word is 0, or a tag plus one above the flags other than JG_LINE_VALID. */
    JG_WORD_FLAGS = JG_LINE_VALID - 1,
    JG_WORD_TAG_UNIT = JG_LINE_VALID,
};

struct jg_outer_cache {
    uint64_t limit; /* lines below it are in the lists; 0 if none are */
    uint32_t (*lists)[JG_LIST_LENGTH];
    uint32_t tag_shift;
    struct jg_cache general; /* has the geometry, and takes no room while it is not used */
    void *allocation;
};

/* Call jg_outer_cache_empty next. */
void jg_outer_cache_init(struct jg_outer_cache *cache, struct jg_geometry geometry,
                         const struct jg_policy *policy);

/* These two also accept a zeroed cache. */
void jg_outer_cache_free(struct jg_outer_cache *cache);
void jg_outer_cache_empty(struct jg_outer_cache *cache);

/* For the functions below: the same on `general`. */
bool jg_general_mark(struct jg_outer_cache *cache, uint64_t line, unsigned flags);
unsigned jg_general_touch(struct jg_outer_cache *cache, uint64_t line);
unsigned jg_general_remove(struct jg_outer_cache *cache, uint64_t line);
uint64_t jg_general_insert(struct jg_outer_cache *cache, uint64_t line, unsigned flags);

JG_INLINE uint32_t *jg_list_of(const struct jg_outer_cache *cache, uint64_t line)
{
    return cache->lists[line >> cache->general.line_shift & cache->general.set_mask];
}

JG_INLINE uint32_t jg_word_of(const struct jg_outer_cache *cache, uint64_t line)
{
    return (uint32_t)((line >> cache->tag_shift) + 1) * JG_WORD_TAG_UNIT;
}

JG_INLINE unsigned jg_flags_of_word(uint32_t word)
{
    return (word & JG_WORD_FLAGS) | JG_LINE_VALID;
}

/* The entry that a word stands for in the set of `line`. */
JG_INLINE uint64_t jg_entry_of_word(const struct jg_outer_cache *cache, uint32_t word,
                                    uint64_t line)
{
    uint64_t tag = word / JG_WORD_TAG_UNIT - 1;
    uint64_t set_bits = line & cache->general.set_mask << cache->general.line_shift;
    return word ? tag << cache->tag_shift | set_bits | jg_flags_of_word(word) : 0;
}

/* Bit i says whether place i has the word's tag. */
JG_INLINE unsigned jg_list_search(const uint32_t *list, uint32_t word)
{
    const jg_words *parts = (const jg_words *)list;
    int32_t wanted = (int32_t)(word | JG_WORD_FLAGS);
    return jg_signs_of_words(
        (parts[0] | JG_WORD_FLAGS) == wanted, (parts[1] | JG_WORD_FLAGS) == wanted,
        (parts[2] | JG_WORD_FLAGS) == wanted, (parts[3] | JG_WORD_FLAGS) == wanted);
}

/* With `to_back`, moves the words before `place` back by one, and else those after it forward.
 * Either overwrites that place. The last two vectors overlap, so as to stay within the list. */
JG_INLINE void jg_list_close_gap(uint32_t *list, unsigned place, bool to_back)
{
    static const int32_t masks[2 * JG_LIST_LENGTH] = {-1, -1, -1, -1, -1, -1, -1, -1,
                                                      -1, -1, -1, -1, -1, -1, -1, -1};
    static const unsigned starts[] = {0, 4, 8, 11};
    const int32_t *is_before = masks + JG_LIST_LENGTH - place;
    jg_words moved[4];
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++) {
        jg_words front = *(jg_words *)&list[starts[i]], back = *(jg_words *)&list[starts[i] + 1];
        moved[i] = back ^ ((front ^ back) & *(const jg_words *)&is_before[starts[i]]);
    }
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++)
        *(jg_words *)&list[starts[i] + to_back] = moved[i];
}

/* Starts loading the line's set into the host's cache. */
JG_INLINE void jg_outer_cache_preload(const struct jg_outer_cache *cache, uint64_t line)
{
    if (JG_LIKELY(cache->limit))
        __builtin_prefetch(jg_list_of(cache, line));
}

/* The line that the next insertion into the set of `line` would evict. It is only a hint. */
JG_INLINE uint64_t jg_outer_cache_next_victim(const struct jg_outer_cache *cache, uint64_t line)
{
    if (JG_UNLIKELY(!cache->limit))
        return 0;
    return jg_entry_of_word(cache, jg_list_of(cache, line)[cache->general.ways - 1], line);
}

/* Returns whether the line is there, and if so adds `flags`. This is no use of the line. */
JG_INLINE bool jg_outer_cache_mark(struct jg_outer_cache *cache, uint64_t line, unsigned flags)
{
    if (JG_UNLIKELY(line >= cache->limit))
        return jg_general_mark(cache, line, flags);
    uint32_t *list = jg_list_of(cache, line);
    unsigned found = jg_list_search(list, jg_word_of(cache, line));
    if (found)
        list[__builtin_ctz(found)] |= flags;
    return found;
}

/* Uses the line, which then is no longer prefetched. Returns its former flags, or 0 if absent. */
JG_INLINE unsigned jg_outer_cache_touch(struct jg_outer_cache *cache, uint64_t line)
{
    if (JG_UNLIKELY(line >= cache->limit))
        return jg_general_touch(cache, line);
    uint32_t *list = jg_list_of(cache, line);
    unsigned found = jg_list_search(list, jg_word_of(cache, line));
    if (!found)
        return 0;
    unsigned place = __builtin_ctz(found);
    uint32_t word = list[place];
    jg_list_close_gap(list, place, true);
    list[0] = word & ~(uint32_t)JG_LINE_PREFETCHED;
    return jg_flags_of_word(word);
}

/* Returns the line's flags, or 0 if it was absent. */
JG_INLINE unsigned jg_outer_cache_remove(struct jg_outer_cache *cache, uint64_t line)
{
    if (JG_UNLIKELY(line >= cache->limit))
        return jg_general_remove(cache, line);
    uint32_t *list = jg_list_of(cache, line);
    unsigned found = jg_list_search(list, jg_word_of(cache, line));
    if (!found)
        return 0;
    unsigned place = __builtin_ctz(found);
    uint32_t word = list[place];
    jg_list_close_gap(list, place, false);
    list[JG_LIST_LENGTH - 1] = 0;
    return jg_flags_of_word(word);
}

/* Adds a line that is absent. Returns the entry of its victim, or 0. */
JG_INLINE uint64_t jg_outer_cache_insert(struct jg_outer_cache *cache, uint64_t line,
                                         unsigned flags)
{
    if (JG_UNLIKELY(line >= cache->limit))
        return jg_general_insert(cache, line, flags);
    uint32_t *list = jg_list_of(cache, line), victim = list[cache->general.ways - 1];
    jg_list_close_gap(list, JG_LIST_LENGTH - 1, true);
    list[cache->general.ways % JG_LIST_LENGTH] = 0;
    list[0] = jg_word_of(cache, line) | (flags & JG_WORD_FLAGS);
    return jg_entry_of_word(cache, victim, line);
}

/* For a cache without flags: returns whether the address's line was there. It is afterwards. */
JG_INLINE bool jg_outer_cache_use(struct jg_outer_cache *cache, uint64_t address)
{
    uint64_t line = address & cache->general.line_mask;
    if (jg_outer_cache_touch(cache, line))
        return true;
    jg_outer_cache_insert(cache, line, 0);
    return false;
}

#endif
