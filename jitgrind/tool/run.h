/* The state of the run, which the parts of the tool share. */
#ifndef JG_TOOL_RUN_H
#define JG_TOOL_RUN_H

#include "pub_tool_basics.h"

#include "model/machine.h"
#include "profile/profile.h"

struct jg_run_state {
    struct jg_profile profile;
    struct jg_machine *machine;
    bool is_instrumenting;
    bool handles_faults; /* the client has a handler, so translations keep exact state at faults */
    uint64_t blocks_run;
};

/* A global at a fixed address, so that generated code can reach it without a register. */
extern struct jg_run_state jg_run;

/* Switches instrumentation on or off. Not for use inside a translation. */
void jg_set_instrumentation(bool on);

/* The same from inside a translation, which must then discard all the others. */
void jg_note_instrumentation(bool on);

void jg_zero(void);

/* In nanoseconds. */
uint64_t jg_clock(int clock);

#endif
