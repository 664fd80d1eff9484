/* A branch target buffer: eight ways of 16-bit tags in each set, replaced first in, first out. */
#ifndef JG_MODEL_BTB_H
#define JG_MODEL_BTB_H

#include "base/event.h"
#include "model/lanes.h"

enum {
    JG_BTB_WAYS = 8
};

typedef uint16_t jg_btb_set __attribute__((vector_size(16), aligned(8)));

struct jg_btb {
    jg_btb_set *sets;
    uint32_t set_count; /* 0 without a BTB */
};

/* `hash` stands for a taken branch. */
JG_INLINE jg_event_set jg_btb_use(struct jg_btb *btb, uint32_t hash)
{
    if (!btb->set_count)
        return 0;
    jg_btb_set *set = &btb->sets[(uint64_t)hash * btb->set_count >> 32], tags = *set;
    uint16_t tag = hash | 1;
    if (JG_LIKELY(jg_signs((jg_bytes)(tags == tag))))
        return 0;
    *set = (jg_btb_set){tag, tags[0], tags[1], tags[2], tags[3], tags[4], tags[5], tags[6]};
    return JG_BIT(JG_BTB_MISSES);
}

#endif
