#include "model/machine.h"

#include "model/core.h"

enum {
    USUAL_LINE_SIZE = 64
};

struct jg_machine *jg_machine_create(const struct jg_machine_settings *settings,
                                     jg_host_file_reader *read_host_file, struct jg_sink *problem)
{
    struct jg_core *core = jg_allocate(sizeof *core);
    struct jg_machine *machine = &core->machine;
    core->settings = *settings;
    settings = &core->settings;
    if (!jg_settings_resolve(&core->settings, read_host_file, problem)) {
        jg_release(core);
        return NULL;
    }
    machine->events = JG_BIT(JG_IR);
    machine->fetch_line_size = machine->smallest_line_size = USUAL_LINE_SIZE;
    if (jg_setting(settings, JG_PART_CACHE_SIM) && jg_levels_are_plain(settings))
        jg_plain_levels_init(&core->plain_levels, settings, machine);
    else if (jg_setting(settings, JG_PART_CACHE_SIM))
        jg_memory_init(&core->memory, settings, machine);
    if (jg_setting(settings, JG_PART_BRANCH_SIM))
        jg_branches_init(&core->branches, settings, machine);
    if (jg_setting(settings, JG_PART_CYCLES)) {
        /* The costs that the user gave may also be those of events that the tool counts. */
        JG_EACH_EVENT (event, machine->events | settings->costs.given)
            machine->centicycles[event] = settings->costs.centicycles[event];
        machine->events |= JG_BIT(JG_CYCLES);
    }
    jg_machine_reset(machine);
    return machine;
}

void jg_machine_destroy(struct jg_machine *machine)
{
    jg_plain_levels_free(&jg_core_of(machine)->plain_levels);
    jg_memory_free(&jg_core_of(machine)->memory);
    jg_branches_free(jg_branches_of(machine));
    jg_release(machine);
}

void jg_machine_reset(struct jg_machine *machine)
{
    jg_plain_levels_empty(&jg_core_of(machine)->plain_levels);
    jg_memory_empty(&jg_core_of(machine)->memory);
    jg_branches_empty(jg_branches_of(machine));
}

void jg_machine_visit_evictions(const struct jg_machine *machine, jg_eviction_visitor *visit,
                                void *context)
{
    const struct jg_evictions *evictions = &((const struct jg_core *)machine)->memory.evictions;
    for (size_t i = 0; i < evictions->pairs.count; i++) {
        const struct jg_eviction_pair *pair = evictions->pairs.items[i];
        visit(context, pair->evictor, pair->victim, pair->count);
    }
}

void jg_machine_zero_evictions(struct jg_machine *machine)
{
    jg_evictions_clear(&jg_core_of(machine)->memory.evictions);
}
