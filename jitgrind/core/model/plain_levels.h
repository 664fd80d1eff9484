/* Callgrind's hierarchy: two independent LRU levels and nothing else. With no flags or owners to
 * keep, both can be quicker than those of a jg_memory, whose place it takes. */
#ifndef JG_MODEL_PLAIN_LEVELS_H
#define JG_MODEL_PLAIN_LEVELS_H

#include "model/compact_cache.h"
#include "model/settings.h"
#include "model/stamped_cache.h"

struct jg_plain_levels {
    uint64_t clock;
    struct jg_stamped_cache code, data;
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
