/* The classic hierarchy's last level. Nearly every use is a hit, but to reorder the set we would
 * wait for the host's memory. So a small table knows many of the lines that are present. A use of
 * one of those is put off until the order matters, by when the caller has preloaded its set. */
#ifndef JG_MODEL_CLASSIC_LAST_LEVEL_H
#define JG_MODEL_CLASSIC_LAST_LEVEL_H

#include "model/cache/outer_cache.h"

enum {
    JG_GROUP_LINES = 64,
    JG_KNOWN_GROUPS = 2048,
    JG_MOST_PUT_OFF = 32,
};

/* Neighbouring lines, with a bit for each that is known to be present. */
struct jg_line_group {
    uint64_t number, present;
};

struct jg_last_level {
    struct jg_outer_cache cache;
    size_t put_off_count;
    uint64_t put_off[JG_MOST_PUT_OFF];
    struct jg_line_group known[JG_KNOWN_GROUPS];
};

void jg_last_level_empty(struct jg_last_level *level);

/* For jg_last_level_use. */
bool jg_last_level_use_now(struct jg_last_level *level, uint64_t line);

JG_INLINE struct jg_line_group jg_group_of_line(const struct jg_last_level *level, uint64_t line)
{
    uint64_t number = line >> level->cache.general.line_shift;
    return (struct jg_line_group){number / JG_GROUP_LINES, 1ULL << number % JG_GROUP_LINES};
}

/* Returns whether the address's line was there. It is afterwards. */
JG_INLINE bool jg_last_level_use(struct jg_last_level *level, uint64_t address)
{
    uint64_t line = address & level->cache.general.line_mask;
    struct jg_line_group group = jg_group_of_line(level, line);
    const struct jg_line_group *known = &level->known[group.number % JG_KNOWN_GROUPS];
    if (JG_UNLIKELY(known->number != group.number || !(known->present & group.present) ||
                    level->put_off_count == JG_MOST_PUT_OFF))
        return jg_last_level_use_now(level, line);
    level->put_off[level->put_off_count++] = line;
    return true;
}

#endif
