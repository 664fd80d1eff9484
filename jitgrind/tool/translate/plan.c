#include "tool/translate/plan.h"

#include "base/host.h"
#include "base/text.h"

static const char *const duty_names[] = {
    [JG_DUTY_COUNT_JUMPS] = "--collect-jumps",
    [JG_DUTY_TOGGLE_COLLECTION] = "--toggle-collect",
    [JG_DUTY_SEPARATE_THREADS] = "--separate-threads",
    [JG_DUTY_SEPARATE_CALLERS] = "--separate-callers",
    [JG_DUTY_CHARGE_OBJECTS] = "--data-objects",
    [JG_DUTY_FIND_SHARING] = "--sharing",
    [JG_DUTY_SKIP_JIT_FUNCTIONS] = "--fn-skip in JIT code",
    [JG_DUTY_OPTIONAL_ACCESSES] = "masked accesses",
};
_Static_assert(JG_COUNT_OF(duty_names) == JG_DUTY_COUNT, "each duty has a name");

static uint64_t duty_if(bool is_asked_for, enum jg_duty duty)
{
    return is_asked_for ? JG_BIT(duty) : 0;
}

struct jg_plan jg_make_plan(const struct jg_recording_settings *settings,
                            const struct jg_profile_settings *profile)
{
    return (struct jg_plan){
        .events = profile->events,
        .duties = duty_if(profile->collects_jumps, JG_DUTY_COUNT_JUMPS) |
                  duty_if(settings->toggles_collection, JG_DUTY_TOGGLE_COLLECTION) |
                  duty_if(profile->separates_threads, JG_DUTY_SEPARATE_THREADS) |
                  duty_if(profile->separate_callers, JG_DUTY_SEPARATE_CALLERS) |
                  duty_if(settings->data.charges_objects, JG_DUTY_CHARGE_OBJECTS) |
                  duty_if(settings->data.finds_sharing, JG_DUTY_FIND_SHARING) |
                  duty_if(settings->skips_functions, JG_DUTY_SKIP_JIT_FUNCTIONS),
    };
}

static uint64_t duties_in(const struct jg_plan *plan, const struct jg_block *block)
{
    uint64_t duties = plan->duties & ~duty_if(!block->jit, JG_DUTY_SKIP_JIT_FUNCTIONS);
    for (unsigned i = 0; i < block->shape.access_count; i++)
        duties |= duty_if(block->accesses[i].displacement == JG_OPTIONAL_ACCESS,
                          JG_DUTY_OPTIONAL_ACCESSES);
    return duties;
}

const char *jg_find_unsupported(const struct jg_plan *plan, const struct jg_block *block,
                                const struct jg_plan *supported)
{
    jg_event_set events = plan->events & ~supported->events;
    uint64_t duties = duties_in(plan, block) & ~supported->duties;
    if (events)
        return jg_event_names[__builtin_ctzll(events)].name;
    return duties ? duty_names[__builtin_ctzll(duties)] : NULL;
}

void jg_note_obstacle(struct jg_shares *shares, const char *name, uint64_t instructions)
{
    JG_EACH (obstacle, &shares->obstacles) {
        if (obstacle->name == name) {
            obstacle->instructions += instructions;
            return;
        }
    }
    JG_PUSH(&shares->obstacles, (struct jg_obstacle){name, instructions});
}

static void print_share(const struct jg_shares *shares, uint64_t instructions, const char *recorder,
                        const char *reason)
{
    uint64_t total = shares->hot_copies + shares->in_place + shares->portable;
    unsigned permille = total ? (unsigned)((instructions * 1000 + total / 2) / total) : 0;
    jg_warn("%14llu instructions (%3u.%u%%) %s%s", (unsigned long long)instructions, permille / 10,
            permille % 10, recorder, reason);
}

static void print_ruled_out(const char *what, const char *option)
{
    if (option)
        jg_warn("no %s, because of %s", what, option);
}

void jg_print_shares(const struct jg_shares *shares, const struct jg_machine *machine)
{
    uint64_t cold = shares->portable;
    print_share(shares, shares->hot_copies, "in hot copies", "");
    print_share(shares, shares->in_place, "by recorders generated in place", "");
    JG_EACH (obstacle, &shares->obstacles) {
        print_share(shares, obstacle->instructions, "by the portable recorder, because of ",
                    obstacle->name);
        cold -= JG_MIN(cold, obstacle->instructions);
    }
    print_share(shares, cold, "by the portable recorder, while their code was cold", "");
    jg_warn("%14llu translations by the tool's own back end",
            (unsigned long long)shares->own_translations);
    print_ruled_out("fast classic caches", machine->ruled_out_by.classic_caches);
    print_ruled_out("inline test for cache hits", machine->ruled_out_by.filters);
    print_ruled_out("inline branch predictor", machine->ruled_out_by.classic_predictor);
}
