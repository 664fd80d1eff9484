/* The loop predictor of tage.c. It expects a branch to keep its direction, but for an exit after
 * the same run twice in a row. A branch is calm until that is wrong, and again once it has been
 * right JG_LOOP_PATIENCE times running. A zeroed state is calm and expects "not taken". */
#ifndef JG_MODEL_LOOP_H
#define JG_MODEL_LOOP_H

#include <stdbool.h>

#include "model/lanes.h"

enum {
    JG_LOOP_PATIENCE = 128,
    JG_LONGEST_LOOP = 1023,
};

struct jg_loop {
    uint16_t run, last_run;
    uint8_t unrest; /* 0 when calm */
    bool direction : 1;
    bool run_repeats : 1;
};

JG_INLINE bool jg_loop_predict(const struct jg_loop *loop)
{
    return loop->direction ^ (loop->run_repeats & (loop->run == loop->last_run));
}

/* A shortcut: if a calm branch goes on as expected, trains with that and returns true. */
JG_INLINE bool jg_loop_goes_on(struct jg_loop *loop, bool taken)
{
    if (loop->unrest || loop->direction != taken || loop->run == loop->last_run)
        return false;
    loop->run++;
    return true;
}

JG_INLINE void jg_loop_train(struct jg_loop *loop, bool taken)
{
    bool is_right = jg_loop_predict(loop) == taken;
    bool is_new = !loop->unrest && !loop->run && !loop->last_run;
    loop->unrest = is_right || is_new ? loop->unrest - (loop->unrest > 0) : JG_LOOP_PATIENCE;
    if (taken == loop->direction) {
        loop->run_repeats &= is_right;
        loop->run++;
    } else if (loop->run) {
        loop->run_repeats = (loop->run == loop->last_run) & (loop->run <= JG_LONGEST_LOOP);
        loop->last_run = loop->run;
        loop->run = 0;
    } else {
        /* Two exits in a row: the loop goes the other way. */
        loop->direction = taken;
        loop->run_repeats = false;
        loop->run = 1;
    }
}

#endif
