/* The recording plan: all that this run must record, worked out once from the options.
 *
 * The portable recorder can do everything. Any other recorder declares what it supports, and is not
 * given a block that needs more. So a new event or duty is right as soon as the portable recorder
 * has it, and can be made fast later. */
#ifndef JG_TOOL_TRANSLATE_PLAN_H
#define JG_TOOL_TRANSLATE_PLAN_H

#include "data/data.h"
#include "model/machine.h"
#include "profile/profile.h"

/* What the options say. Recorders see only the plan that is made of it. */
struct jg_recording_settings {
    bool instruments_at_start;
    bool starts_at_jit;
    bool collects_bus_locks;
    bool counts_code_stores;
    bool toggles_collection;
    bool skips_functions;
    struct jg_data_settings data;
};

/* What a recorder may have to do, apart from counting events. */
enum jg_duty {
    JG_DUTY_COUNT_JUMPS,
    JG_DUTY_TOGGLE_COLLECTION, /* a client request may add this one later */
    JG_DUTY_SEPARATE_THREADS,
    JG_DUTY_SEPARATE_CALLERS,
    JG_DUTY_CHARGE_OBJECTS,
    JG_DUTY_FIND_SHARING,
    /* These two apply only to some blocks. */
    JG_DUTY_SKIP_JIT_FUNCTIONS,
    JG_DUTY_OPTIONAL_ACCESSES,
    JG_DUTY_COUNT
};

struct jg_plan {
    jg_event_set events;
    uint64_t duties; /* JG_BIT of each */
};

struct jg_plan jg_make_plan(const struct jg_recording_settings *settings,
                            const struct jg_profile_settings *profile);

static inline bool jg_has_duty(const struct jg_plan *plan, enum jg_duty duty)
{
    return plan->duties & JG_BIT(duty);
}

/* As an access's displacement: its slot has the whole address, or that of jg_masked_lane in a run
 * that does not make it. Such an access is not among its instruction's fixed reads and writes. */
enum {
    JG_OPTIONAL_ACCESS = INT32_MIN
};

/* Names something that `plan` asks for in `block` and that is not `supported`; or returns NULL. */
const char *jg_find_unsupported(const struct jg_plan *plan, const struct jg_block *block,
                                const struct jg_plan *supported);

/* For --stats=yes: how many instructions each recorder has run, collected or not. */
struct jg_obstacle {
    const char *name;
    uint64_t instructions;
};

struct jg_shares {
    uint64_t hot_copies;
    uint64_t in_place;
    uint64_t portable;
    uint64_t own_translations;               /* whose code the tool's back end has made */
    JG_VECTOR(struct jg_obstacle) obstacles; /* what has kept hot blocks with the portable one */
};

void jg_note_obstacle(struct jg_shares *shares, const char *name, uint64_t instructions);

/* Also says which of the faster models the machine could not use, and why. */
void jg_print_shares(const struct jg_shares *shares, const struct jg_machine *machine);

#endif
