/* Callgrind's hierarchy: two independent LRU levels and nothing else. With no flags or owners to
 * keep, a set is only a list of lines, the newest first. It takes the place of a jg_memory. */
#ifndef JG_MODEL_PLAIN_LEVELS_H
#define JG_MODEL_PLAIN_LEVELS_H

#include "model/settings.h"

struct jg_line_lists {
    uint64_t *lines;
    uint32_t set_count, ways;
    uint32_t stride; /* from one set's list to the next */
    uint32_t line_shift;
    /* Added to each line. With 1, zero is no line, and a set takes no memory until it is used. */
    uint32_t mark;
    void *allocation;
};

struct jg_plain_levels {
    struct jg_line_lists code, data, last;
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
