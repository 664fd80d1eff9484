/* The loop predictor of tage.c. It expects a branch to keep its direction, but for an exit after
 * the same run twice in a row. A branch is calm until that is wrong, and again once it has been
 * right JG_LOOP_PATIENCE times running. A zeroed state is calm and expects "not taken". */
#ifndef JG_MODEL_LOOP_H
#define JG_MODEL_LOOP_H

#include <stdbool.h>

#include "model/lanes.h"

enum {
    JG_LOOP_PATIENCE = 127,
    JG_LONGEST_LOOP = 1023,
};

struct jg_loop {
    uint16_t run, last_run;
    uint8_t mood; /* the direction, plus twice the right predictions still needed to be calm */
    bool run_repeats;
};

JG_INLINE bool jg_loop_is_calm(const struct jg_loop *loop)
{
    return loop->mood < 2;
}

JG_INLINE bool jg_loop_predict(const struct jg_loop *loop)
{
    return (loop->mood & 1) ^ (loop->run_repeats & (loop->run == loop->last_run));
}

/* A shortcut: if a calm branch goes on as expected, trains with that and returns true. */
JG_INLINE bool jg_loop_goes_on(struct jg_loop *loop, bool taken)
{
    if (JG_UNLIKELY(loop->mood != taken || loop->run == loop->last_run))
        return false;
    loop->run++;
    return true;
}

/* In masks, as the host cannot foresee any of these conditions. */
JG_INLINE void jg_loop_train(struct jg_loop *loop, bool taken, bool is_calm)
{
    unsigned run = loop->run, last_run = loop->last_run, mood = loop->mood;
    unsigned exits = (mood ^ taken) & 1, wrong = jg_loop_predict(loop) != taken;
    unsigned turns = exits & !run; /* two exits in a row: the loop goes the other way */
    unsigned is_loop = (run == last_run) & (run - 1 < JG_LONGEST_LOOP);
    unsigned upset = is_calm && !run && !last_run ? 0 : wrong; /* a first outcome is no surprise */
    mood = jg_select(upset, 2 * JG_LOOP_PATIENCE | (mood & 1), is_calm ? mood : mood - 2);
    loop->mood = mood ^ turns;
    loop->run_repeats = jg_select(exits, is_loop, loop->run_repeats & !wrong);
    loop->last_run = jg_select(exits ^ turns, run, last_run);
    loop->run = jg_select(exits, turns, run + 1);
}

#endif
