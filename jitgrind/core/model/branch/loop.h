/* The loop predictor, which is the first stage of tage.c. It expects a branch to keep its usual
 * direction. The other direction is an exit, and the outcomes between two exits are a run. After
 * two runs of one length it expects the exit at that length.
 *
 * A branch is steady, and needs no other stage, until this is wrong, and again once it has been
 * right JG_LOOP_PATIENCE times in a row. A zeroed state is steady and expects "not taken". */
#ifndef JG_MODEL_BRANCH_LOOP_H
#define JG_MODEL_BRANCH_LOOP_H

#include <stdbool.h>

#include "model/common/lanes.h"

enum {
    JG_LOOP_PATIENCE = 127,
    JG_LONGEST_LOOP = 1023,
};

_Static_assert(JG_LOOP_PATIENCE == UINT8_MAX / 2, "a surprise only has to set bits of the state");

struct jg_loop {
    uint16_t run, last_run;
    uint8_t state; /* the direction, plus twice the right predictions still needed to be steady */
    uint8_t run_repeats; /* 0 or 1 */
};

JG_INLINE bool jg_loop_is_steady(const struct jg_loop *loop)
{
    return loop->state < 2;
}

JG_INLINE bool jg_loop_predict(const struct jg_loop *loop)
{
    return (loop->state & 1) ^ (loop->run_repeats & (loop->run == loop->last_run));
}

/* A shortcut: if a steady branch goes on as expected, trains with that and returns true. */
JG_INLINE bool jg_loop_goes_on(struct jg_loop *loop, bool taken)
{
    if (JG_UNLIKELY(loop->state != taken || loop->run == loop->last_run))
        return false;
    loop->run++;
    return true;
}

/* Written without branches, since the host would often mispredict them. */
JG_INLINE void jg_loop_train(struct jg_loop *loop, bool taken, bool is_steady)
{
    unsigned run = loop->run, last_run = loop->last_run, state = loop->state;
    unsigned exits = (state ^ taken) & 1, is_due = run == last_run, repeats = loop->run_repeats;
    unsigned ends = exits & (run != 0); /* after two exits in a row the loop goes the other way */
    unsigned surprised = exits ^ (is_due & repeats);
    if (is_steady && !run && !last_run)
        surprised = 0; /* a first outcome is no surprise */
    loop->run = (run + 1) & (ends - 1);
    loop->last_run = jg_select(ends, run, last_run);
    loop->state =
        ((is_steady ? state : state - 2) | (-surprised & 2 * JG_LOOP_PATIENCE)) ^ exits ^ ends;
    loop->run_repeats = (is_due & ends & (run <= JG_LONGEST_LOOP)) | (repeats & ~(is_due | exits));
}

#endif
