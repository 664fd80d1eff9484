#include "tool/run.h"

#include "pub_tool_libcproc.h"
#include "pub_tool_vki.h"

#include "profile/threads.h"
#include "tool/discards.h"
#include "tool/options.h"

struct jg_run_state jg_run;

void jg_note_instrumentation(bool on)
{
    jg_run.is_instrumenting = on;
    jg_options.start_at_jit = false;
    jg_reset_stacks(&jg_run.profile);
    if (on)
        jg_machine_reset(jg_run.machine);
}

void jg_set_instrumentation(bool on)
{
    if (on == jg_run.is_instrumenting)
        return;
    jg_note_instrumentation(on);
    jg_discard_translations();
}

void jg_zero(void)
{
    jg_profile_zero(&jg_run.profile);
    jg_machine_zero_evictions(jg_run.machine);
}

uint64_t jg_clock(int clock)
{
    struct vki_timespec now;
    VG_(clock_gettime)(&now, clock);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
