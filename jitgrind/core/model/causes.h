/* Says why a cache would miss a line, by the three Cs: it was never used, it would also miss in a
 * fully associative LRU cache of the same size, or it would not. */
#ifndef JG_MODEL_CAUSES_H
#define JG_MODEL_CAUSES_H

#include <stddef.h>
#include <stdint.h>

/* In the order of their events. */
enum jg_cause {
    JG_CAUSE_COMPULSORY,
    JG_CAUSE_CAPACITY,
    JG_CAUSE_CONFLICT
};

struct jg_causes;

struct jg_causes *jg_causes_create(size_t line_count);

/* These two accept NULL. */
void jg_causes_destroy(struct jg_causes *causes);
void jg_causes_empty(struct jg_causes *causes);

/* Must see every use, hits too. `line_number` is the address divided by the line size. */
enum jg_cause jg_causes_use(struct jg_causes *causes, uint64_t line_number);

#endif
