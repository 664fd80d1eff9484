#include "tool/translate/recorder.h"

#include "model/pipeline/pipeline.h"
#include "profile/counting.h"
#include "profile/transfers.h"
#include "tool/translate/translate.h"
#include "tool/translate/traps.h"

struct jg_recording jg_recording;

static Addr stack_pointer_of(const UChar *guest)
{
    return *(const Addr *)(guest + JG_ARCH_STACK_POINTER);
}

static const UWord *slots_of(const UChar *guest)
{
    return (const UWord *)(guest + JG_SLOT_OFFSET(0));
}

static inline void simulate(struct jg_counters *counters, const struct jg_access *access,
                            Addr address)
{
    struct jg_machine *machine = jg_recording.machine;
    if (jg_filter_skips(&machine->filters[access->kind], address, access->size))
        return;
    uint64_t origin = access->kind == JG_ACCESS_FETCH
                          ? (uintptr_t)counters
                          : jg_instruction_address(counters->block, access->instruction);
    jg_event_set events =
        machine->access[access->kind](machine->caches, address, access->size, origin);
    if (events)
        jg_count_events(&jg_recording.profile, counters, access->instruction, events);
}

static void simulate_with_objects(struct jg_counters *counters, const struct jg_access *access,
                                  Addr address)
{
    struct jg_data_misses *misses = &jg_recording.data->misses;
    jg_event_set events = 0;
    if (jg_filter_skips(&jg_recording.machine->filters[access->kind], address, access->size))
        jg_mark_used(&misses->use, address, access->size);
    else
        events = jg_access_data(misses, counters, access, address,
                                jg_recording.profile.running.collect_mask);
    if (events)
        jg_count_events(&jg_recording.profile, counters, access->instruction, events);
}

jg_event_set jg_record_data_access(struct jg_block *block, Addr address, const uint64_t *counter)
{
    return jg_access_data(&jg_recording.data->misses, block->counters,
                          &block->accesses[counter - block->counters->misses], address,
                          jg_recording.profile.running.collect_mask);
}

static Addr address_of(const struct jg_block *block, const struct jg_access *access,
                       const UWord *slots)
{
    Addr base = access->slot == JG_SLOT_NONE ? (Addr)block->shape.address : slots[access->slot];
    return base + (Addr)(Word)access->displacement;
}

static void note_store(struct jg_counters *counters, const struct jg_access *access, Addr address)
{
    if (access->kind == JG_ACCESS_WRITE &&
        jg_next_jit_block(&jg_recording.profile.blocks, address, (uint64_t)address + access->size,
                          NULL))
        jg_count_events(&jg_recording.profile, counters, access->instruction,
                        JG_BIT(JG_CODE_STORES));
}

static void count_reference(struct jg_counters *counters, const struct jg_access *access)
{
    if (access->kind != JG_ACCESS_FETCH && jg_recording.machine->events & JG_BIT(JG_DR))
        jg_count_events(&jg_recording.profile, counters, access->instruction,
                        JG_BIT(access->kind == JG_ACCESS_READ ? JG_DR : JG_DW));
}

/* Dr and Dw usually follow from the number of the block's runs. They do not for an optional access,
 * or in a run that is `cut_short`. */
static inline void run_access(struct jg_counters *counters, const struct jg_access *access,
                              const UWord *slots, bool cut_short)
{
    bool is_optional = access->displacement == JG_OPTIONAL_ACCESS;
    Addr address = is_optional ? slots[access->slot] : address_of(counters->block, access, slots);
    if (is_optional && address == (Addr)&jg_masked_lane)
        return;
    if (is_optional || cut_short)
        count_reference(counters, access);
    if (jg_has_duty(&jg_recording.plan, JG_DUTY_CHARGE_OBJECTS) && access->kind != JG_ACCESS_FETCH)
        simulate_with_objects(counters, access, address);
    else if (jg_recording.machine->access[JG_ACCESS_FETCH])
        simulate(counters, access, address);
    if (jg_recording.plan.events & JG_BIT(JG_CODE_STORES))
        note_store(counters, access, address);
}

void jg_record_visit(struct jg_block *block, Addr address, UWord index)
{
    jg_watch_access(&jg_recording.data->sharing, block->counters, &block->accesses[index], address);
}

static void record_visits(struct jg_block *block, const UChar *guest)
{
    jg_recording.data->sharing.visits.clock++;
    for (unsigned i = 0; i < block->shape.access_count; i++) {
        const struct jg_access *access = &block->accesses[i];
        Addr address = access->displacement == JG_OPTIONAL_ACCESS
                           ? slots_of(guest)[access->slot]
                           : address_of(block, access, slots_of(guest));
        if (access->kind != JG_ACCESS_FETCH && address != (Addr)&jg_masked_lane &&
            jg_recording.profile.running.collect_mask)
            jg_record_visit(block, address, i);
    }
}

void jg_record_events(struct jg_block *block, const uint64_t *counter, jg_event_set events)
{
    unsigned instruction = counter ? block->accesses[counter - block->counters->misses].instruction
                                   : jg_last_instruction(block);
    jg_count_events(&jg_recording.profile, block->counters, instruction, events);
}

static inline uint64_t target_of(const struct jg_block *block, UWord outcome)
{
    return jg_is_indirect(block->shape.exit) ? outcome : block->shape.target;
}

JG_INLINE void record_call(struct jg_block *block, const UChar *guest, UWord target,
                           struct jg_form form)
{
    jg_call(&jg_recording.profile, block->counters, target,
            stack_pointer_of(guest) + JG_ARCH_PUSHED_BY_CALL, jg_block_end(block), form);
}

JG_INLINE void record_return(struct jg_block *block, const UChar *guest, UWord target,
                             struct jg_form form)
{
    if (!jg_usual_return(&jg_recording.profile, target, stack_pointer_of(guest), form))
        jg_unusual_return(&jg_recording.profile, block->counters, target, stack_pointer_of(guest));
}

JG_INLINE void record_fixed_call(struct jg_block *block, const UChar *guest, struct jg_edge *edge,
                                 Addr return_address, const struct jg_function *caller,
                                 struct jg_form form)
{
    struct jg_profile *profile = &jg_recording.profile;
    Addr stack_pointer = stack_pointer_of(guest) + JG_ARCH_PUSHED_BY_CALL;
    if (__builtin_expect(jg_is_usual_call(&profile->running, caller), true))
        jg_push_plain(&profile->running, edge, stack_pointer, return_address, 0, form);
    else
        jg_unusual_call(profile, block->counters, edge->target, stack_pointer, return_address);
}

#define TRANSFER_RECORDERS(name, ...)                                                              \
    static void name##_call(struct jg_block *block, const UChar *guest, UWord target)              \
    {                                                                                              \
        record_call(block, guest, target, (struct jg_form){__VA_ARGS__});                          \
    }                                                                                              \
    static void name##_return(struct jg_block *block, const UChar *guest, UWord target)            \
    {                                                                                              \
        record_return(block, guest, target, (struct jg_form){__VA_ARGS__});                        \
    }                                                                                              \
    static void name##_fixed_call(struct jg_block *block, const UChar *guest,                      \
                                  struct jg_edge *edge, Addr return_address,                       \
                                  const struct jg_function *caller)                                \
    {                                                                                              \
        record_fixed_call(block, guest, edge, return_address, caller,                              \
                          (struct jg_form){__VA_ARGS__});                                          \
    }                                                                                              \
    static const struct jg_transfer_recorders name = {name##_call, name##_return, name##_fixed_call}

TRANSFER_RECORDERS(full, JG_TALLY_WORDS, false);
TRANSFER_RECORDERS(bare, 1, false);
TRANSFER_RECORDERS(full_with_paths, JG_TALLY_WORDS, true);
TRANSFER_RECORDERS(bare_with_paths, 1, true);

const struct jg_transfer_recorders *jg_transfer_recorders(void)
{
    bool is_bare = jg_recording.machine->events == JG_BIT(JG_IR);
    if (jg_recording.profile.running.tree)
        return is_bare ? &bare_with_paths : &full_with_paths;
    return is_bare ? &bare : &full;
}

void jg_record_transfer(struct jg_block *block, const UChar *guest, UWord outcome)
{
    struct jg_profile *profile = &jg_recording.profile;
    struct jg_counters *counters = block->counters;
    Addr stack_pointer = stack_pointer_of(guest);
    if (block->shape.moves_stack)
        jg_stack_moved(profile, slots_of(guest)[JG_SLOT_OLD_STACK_POINTER], stack_pointer);
    switch (block->shape.exit) {
    case JG_EXIT_CALL:
    case JG_EXIT_INDIRECT_CALL:
        record_call(block, guest, target_of(block, outcome), jg_general_form(&profile->running));
        break;
    case JG_EXIT_RETURN:
        record_return(block, guest, outcome, jg_general_form(&profile->running));
        break;
    case JG_EXIT_INDIRECT_JUMP:
        if (outcome - counters->home_start >= counters->home_size || counters->watched[JG_TAKEN])
            jg_indirect_jump(profile, counters, outcome, stack_pointer);
        break;
    default: {
        bool taken = block->shape.exit == JG_EXIT_BRANCH && outcome;
        if (counters->watched[taken])
            jg_direct_jump(profile, counters, taken, stack_pointer);
    }
    }
}

static inline jg_event_set predict(const struct jg_block *block, UWord outcome)
{
    enum jg_exit exit = block->shape.exit;
    jg_branch_function *branch = jg_branch_function_for(jg_recording.machine, exit);
    if (!branch)
        return 0;
    return branch(jg_recording.machine->branches,
                  jg_instruction_address(block, jg_last_instruction(block)), jg_block_end(block),
                  target_of(block, outcome), exit != JG_EXIT_BRANCH || outcome);
}

/* Whether jg_record_transfer has anything to do. */
static inline bool may_leave_function(const struct jg_block *block, UWord outcome)
{
    const struct jg_counters *counters = block->counters;
    if (block->shape.moves_stack || jg_is_call_or_return(block->shape.exit))
        return true;
    if (block->shape.exit == JG_EXIT_INDIRECT_JUMP &&
        outcome - counters->home_start >= counters->home_size)
        return true;
    return counters->watched[0] || counters->watched[JG_TAKEN];
}

void jg_record_timing(struct jg_block *block, const UChar *guest, UWord outcome)
{
    static uint64_t not_collected[JG_TIMED_COUNT * UINT8_MAX];
    enum jg_exit exit = block->shape.exit;
    jg_pipeline_run(jg_recording.machine->pipeline, jg_timing_of_block(block),
                    (const uintptr_t *)slots_of(guest),
                    jg_exit_has_outcome(exit) ? outcome : exit != JG_EXIT_FALL_THROUGH,
                    jg_recording.profile.running.collect_mask ? jg_timed_counts(block->counters)
                                                              : not_collected);
    if (may_leave_function(block, outcome))
        jg_settle_timing();
}

void jg_settle_timing(void)
{
    struct jg_running *running = &jg_recording.profile.running;
    if (jg_recording.machine->pipeline)
        jg_count_timed(running, jg_pipeline_sums(jg_recording.machine->pipeline));
}

static inline void record_exit(struct jg_block *block, const UChar *guest, UWord outcome)
{
    const jg_event_set mispredictions = JG_BIT(JG_BCM) | JG_BIT(JG_BIM);
    struct jg_profile *profile = &jg_recording.profile;
    struct jg_counters *counters = block->counters;
    enum jg_exit exit = block->shape.exit;
    jg_event_set events = predict(block, outcome);
    bool missed = events & mispredictions;
    bool taken = exit == JG_EXIT_BRANCH && outcome;
    counters->counts[taken * JG_TAKEN + missed * JG_MISPREDICTED] -= profile->running.collect_mask;
    jg_tally_add(&profile->running, 0, block->packed & profile->running.collect_mask);
    if (jg_recording.machine->events & JG_BIT(JG_BC))
        jg_tally_add(&profile->running, JG_BRANCH_WORD,
                     jg_pack_exit(exit, missed) & profile->running.collect_mask);
    if (events & ~mispredictions)
        jg_record_events(block, NULL, events & ~mispredictions);
    if (jg_recording.machine->pipeline)
        jg_record_timing(block, guest, outcome);
    jg_record_transfer(block, guest, outcome);
}

void jg_record_portably(struct jg_block *block, const UChar *guest, UWord outcome)
{
    struct jg_counters *counters = jg_counters_for(&jg_recording.profile, block);
    jg_recording.shares.portable += jg_instructions_per_run(block);
    if (jg_recording.data && jg_recording.data->sharing.is_watching)
        record_visits(block, guest);
    for (const struct jg_access *access = block->accesses;
         access != block->accesses + block->shape.access_count; access++)
        run_access(counters, access, slots_of(guest), false);
    record_exit(block, guest, outcome);
}

/* Returns NULL, or what keeps the block with the portable recorder. */
static const char *try_fast_path(struct jg_block *block, void *return_address)
{
    const struct jg_fast_path *fast = jg_recording.fast_path;
    if (!fast)
        return jg_recording.obstacle;
    const char *unsupported = jg_find_unsupported(&jg_recording.plan, block, &fast->supported);
    if (unsupported)
        return unsupported;
    jg_counters_for(&jg_recording.profile, block);
    return fast->compile(block, return_address);
}

UWord jg_record(struct jg_block *block, const UChar *guest, UWord outcome)
{
    if (++block->warmth == JG_RUNS_BEFORE_COMPILING) {
        const char *obstacle = try_fast_path(block, __builtin_return_address(0));
        if (obstacle)
            jg_note_obstacle(&jg_recording.shares, obstacle,
                             block->warmth * jg_instructions_per_run(block));
        block->warmth = 0;
    }
    jg_record_portably(block, guest, outcome);
    return outcome;
}

void jg_record_bus_lock(struct jg_block *block, UWord instruction)
{
    jg_count_events(&jg_recording.profile, jg_counters_for(&jg_recording.profile, block),
                    instruction, JG_BIT(JG_BUS_LOCKS));
}

void jg_record_fault(ThreadId thread)
{
    UWord slots[JG_SLOT_COUNT];
    const UWord none = 0;
    VG_(get_shadow_regs_area)(thread, (UChar *)slots, 1, 0, sizeof slots);
    VG_(set_shadow_regs_area)(thread, 1, 0, sizeof none, (const UChar *)&none);
    UWord number = slots[JG_SLOT_RUNNING_BLOCK] - 1;
    struct jg_block *block = number < jg_recording.profile.blocks.all.count
                                 ? jg_recording.profile.blocks.all.items[number]
                                 : NULL;
    uint64_t offset = block ? jg_next_instruction(thread) - block->shape.address : 0;
    if (!offset || offset >= block->shape.size)
        return;
    struct jg_counters *counters = jg_counters_for(&jg_recording.profile, block);
    const struct jg_instruction *instructions = jg_instructions(block);
    for (unsigned i = block->shape.continues; i < block->shape.instruction_count; i++)
        if (instructions[i].offset < offset)
            jg_count_events(&jg_recording.profile, counters, i, JG_BIT(JG_IR));
    for (const struct jg_access *access = block->accesses;
         access != block->accesses + block->shape.access_count; access++)
        if (instructions[access->instruction].offset < offset)
            run_access(counters, access, slots, true);
}
