/* Callgrind's hierarchy: two independent LRU levels and nothing else. With no flags or owners to
 * keep, a set is only a list of lines, the newest first. It takes the place of a jg_memory. */
#ifndef JG_MODEL_PLAIN_LEVELS_H
#define JG_MODEL_PLAIN_LEVELS_H

#include "model/compact_cache.h"
#include "model/settings.h"

struct jg_line_lists {
    uint64_t *lines;
    uint32_t set_count, ways;
    uint32_t stride; /* from one set's list to the next; a power of two, as a filter needs */
    uint32_t line_shift;
    void *allocation;
};

struct jg_plain_levels {
    struct jg_line_lists code, data;
    struct jg_compact_cache last;
};

/* Whether resolved settings describe such a hierarchy. */
bool jg_levels_are_plain(const struct jg_machine_settings *settings);

/* Builds it, and enters it in `machine`. Call jg_plain_levels_empty next. */
void jg_plain_levels_init(struct jg_plain_levels *levels,
                          const struct jg_machine_settings *settings, struct jg_machine *machine);

/* These two also accept zeroed levels. */
void jg_plain_levels_free(struct jg_plain_levels *levels);
void jg_plain_levels_empty(struct jg_plain_levels *levels);

#endif
