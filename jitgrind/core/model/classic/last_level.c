#include "model/classic/last_level.h"

#include "base/text.h"

void jg_last_level_empty(struct jg_last_level *level)
{
    jg_outer_cache_empty(&level->cache);
    level->put_off_count = 0;
    jg_fill(level->known, 0, sizeof level->known);
}

static void remember(struct jg_last_level *level, uint64_t line)
{
    struct jg_line_group group = jg_group_of_line(level, line);
    struct jg_line_group *known = &level->known[group.number % JG_KNOWN_GROUPS];
    group.present |= known->number == group.number ? known->present : 0;
    *known = group;
}

/* If another group has the place, this forgets a line of that, which does no harm. */
static void forget(struct jg_last_level *level, uint64_t line)
{
    struct jg_line_group group = jg_group_of_line(level, line);
    level->known[group.number % JG_KNOWN_GROUPS].present &= ~group.present;
}

bool jg_last_level_use_now(struct jg_last_level *level, uint64_t line)
{
    for (size_t i = 0; i < level->put_off_count; i++)
        jg_outer_cache_touch(&level->cache, level->put_off[i]);
    level->put_off_count = 0;
    bool hits = jg_outer_cache_touch(&level->cache, line);
    uint64_t victim = hits ? 0 : jg_outer_cache_insert(&level->cache, line, 0);
    if (victim)
        forget(level, victim);
    remember(level, line);
    return hits;
}
