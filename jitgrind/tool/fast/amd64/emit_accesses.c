/* The part of a generated recorder that feeds the caches. It looks each access up in the model's
 * filter (model/common/filter.h), and calls the model only if the line is not there.
 *
 * Two kinds of slot meet here: the block saves addresses in its own, and a filter's hold lines. */
#include "tool/fast/amd64/emitter.h"

/* Bytes at constant distances from a slot's value, or from the block's address. */
struct span {
    uint8_t slot;
    uint8_t kind;
    int64_t first;
    int64_t last;
};

/* The jumps that failing tests take. */
struct failures {
    uint8_t *jumps[2];
    unsigned count;
};

static const struct jg_filter *filter_of(const struct jg_emitter *emitter, unsigned kind)
{
    return &emitter->machine->filters[kind];
}

static struct span span_of(const struct jg_access *access)
{
    return (struct span){access->slot, access->kind, access->displacement,
                         access->displacement + access->size - 1};
}

static void finish_test(struct jg_assembler *code, const struct jg_filter *filter,
                        struct jg_operand slot, struct failures *failures)
{
    failures->jumps[failures->count++] = jg_x64_jump(code, X64_NOT_EQUAL, code->next);
    if (!filter->clock)
        return;
    slot.displacement += sizeof *filter->slots;
    jg_x64(code, X64_STORE, R11, slot);
}

/* These two compare a filter's slot with a line's address, and return the slot. */
static struct jg_operand compare_constant(const struct jg_emitter *emitter,
                                          struct jg_assembler *code, const struct jg_filter *filter,
                                          uint64_t address)
{
    uint64_t line = address >> filter->shift << filter->shift;
    struct jg_operand slot = jg_operand_at(emitter, jg_filter_slot(filter, address));
    if (line <= INT32_MAX) {
        jg_x64_constant(code, X64_COMPARE_CONSTANT, slot, (int64_t)line);
    } else {
        jg_x64_set(code, RAX, line);
        jg_x64(code, X64_COMPARE, RAX, slot);
    }
    return slot;
}

/* The register with a slot's value, once load_slot has put it there. */
static enum jg_register base_of(const struct jg_emitter *emitter, uint8_t slot)
{
    unsigned index = (unsigned)slot - JG_SLOT_FIRST_ADDRESS;
    return index < emitter->slots_in_registers ? jg_slot_registers[index] : RSI;
}

/* Takes the slot of the byte at `base` + `set_offset`, and the line of the byte at `base` +
 * `line_offset`. Given the two ends of an access, one comparison thus also fails if they are in
 * different lines. */
static struct jg_operand compare_variable(const struct jg_emitter *emitter,
                                          struct jg_assembler *code, const struct jg_filter *filter,
                                          enum jg_register base, int64_t set_offset,
                                          int64_t line_offset)
{
    int slot_shift = __builtin_ctz(sizeof *filter->slots) + (int)jg_filter_spread(filter);
    struct jg_operand slot = jg_x64_indexed(jg_operand_at(emitter, filter->slots), RCX, 0);
    jg_x64(code, X64_ADDRESS | X64_32_BITS, RCX, jg_x64_memory(base, set_offset));
    jg_x64_shift(code, RCX, filter->shift - slot_shift);
    jg_x64_constant(code, X64_AND_CONSTANT | X64_32_BITS, jg_x64_register(RCX),
                    (int64_t)(filter->mask << slot_shift));
    code->has_failed |= filter->mask << filter->shift > UINT32_MAX;
    jg_x64(code, X64_ADDRESS, RAX, jg_x64_memory(base, line_offset));
    jg_x64_constant(code, X64_AND_CONSTANT, jg_x64_register(RAX), -((int64_t)1 << filter->shift));
    jg_x64(code, X64_COMPARE, RAX, slot);
    return slot;
}

/* With `likely_straddles`, a span that is in two lines may pass too. */
static void test_span(const struct jg_emitter *emitter, struct jg_assembler *code,
                      const struct span *span, bool likely_straddles, struct failures *failures)
{
    const struct jg_filter *filter = filter_of(emitter, span->kind);
    int64_t first = span->first, last = span->last;
    if (span->slot == JG_SLOT_NONE) {
        uint64_t base = emitter->block->shape.address;
        if (((base + first) ^ (base + last)) >> filter->shift)
            finish_test(code, filter, compare_constant(emitter, code, filter, base + first),
                        failures);
        finish_test(code, filter, compare_constant(emitter, code, filter, base + last), failures);
        return;
    }
    enum jg_register base = base_of(emitter, span->slot);
    if (likely_straddles || !filter->mask) {
        finish_test(code, filter, compare_variable(emitter, code, filter, base, first, first),
                    failures);
        first = last;
    }
    finish_test(code, filter, compare_variable(emitter, code, filter, base, first, last), failures);
}

static void land(struct jg_assembler *code, const struct failures *failures)
{
    for (unsigned i = 0; i < failures->count; i++)
        jg_x64_land(code, failures->jumps[i]);
}

static void load_slot(const struct jg_emitter *emitter, struct jg_assembler *code, uint8_t slot)
{
    if (slot != JG_SLOT_NONE && base_of(emitter, slot) == RSI)
        jg_x64(code, X64_LOAD, RSI, jg_x64_memory(RBP, (int64_t)JG_SLOT_OFFSET(slot)));
}

static void set_origin(struct jg_assembler *code, const struct jg_block *block,
                       const struct jg_access *access)
{
    if (access->kind == JG_ACCESS_FETCH)
        jg_x64(code, X64_LOAD, RCX, jg_x64_memory(RDI, offsetof(struct jg_block, counters)));
    else
        jg_x64_set(code, RCX, jg_instruction_address(block, access->instruction));
}

static void simulate(const struct jg_emitter *emitter, struct jg_assembler *code,
                     const struct jg_access *access)
{
    const struct jg_block *block = emitter->block;
    if (access->slot == JG_SLOT_NONE)
        jg_x64_set(code, RSI, block->shape.address + (uint64_t)(int64_t)access->displacement);
    else
        jg_x64(code, X64_ADDRESS, RSI,
               jg_x64_memory(base_of(emitter, access->slot), access->displacement));
    if (!filter_of(emitter, access->kind)->clock)
        set_origin(code, block, access);
    jg_x64_set(code, R9, access->size);
    jg_x64(code, X64_ADDRESS, R10,
           jg_counters_field(emitter, offsetof(struct jg_counters, misses) +
                                          (size_t)(access - block->accesses) * sizeof(uint64_t)));
    jg_x64_call(code, emitter->routines.access[access->kind]);
}

static void simulate_if_needed(struct jg_emitter *emitter, const struct jg_access *access)
{
    struct jg_assembler *code = &emitter->cold;
    struct span span = span_of(access);
    struct failures failures = {0};
    load_slot(emitter, code, access->slot);
    test_span(emitter, code, &span, false, &failures);
    jg_emit_marks(emitter, code, access, 1);
    uint8_t *passed = jg_x64_jump(code, X64_ALWAYS, code->next);
    land(code, &failures);
    simulate(emitter, code, access);
    jg_x64_land(code, passed);
}

/* Widens the span over the accesses that follow, as long as it is at most a line long. Then each of
 * them is in the line of one of its ends, and testing those tests them all. Returns their number.
 */
static unsigned gather(const struct jg_emitter *emitter, const struct jg_access *accesses,
                       unsigned left, struct span *span)
{
    int64_t line_size = emitter->machine->smallest_line_size;
    unsigned count = 1;
    for (; count < left && span->kind != JG_ACCESS_FETCH; count++) {
        struct span next = span_of(&accesses[count]);
        next.first = JG_MIN(next.first, span->first);
        next.last = JG_MAX(next.last, span->last);
        if (next.slot != span->slot || next.last - next.first > line_size ||
            filter_of(emitter, next.kind)->slots != filter_of(emitter, span->kind)->slots)
            break;
        *span = next;
    }
    return count;
}

/* Returns how many accesses it has dealt with. */
static unsigned emit_group(struct jg_emitter *emitter, const struct jg_access *accesses,
                           unsigned left)
{
    struct span span = span_of(accesses);
    load_slot(emitter, &emitter->hot, span.slot);
    if (!filter_of(emitter, span.kind)->slots) {
        simulate(emitter, &emitter->hot, accesses);
        return 1;
    }
    unsigned count = gather(emitter, accesses, left, &span);
    struct failures failures = {0};
    test_span(emitter, &emitter->hot, &span, span.last - span.first >= JG_MAX(accesses->size, 8),
              &failures);
    jg_emit_marks(emitter, &emitter->hot, accesses, count);
    land(&emitter->cold, &failures);
    if (count == 1)
        simulate(emitter, &emitter->cold, accesses);
    for (unsigned i = 0; count > 1 && i < count; i++)
        simulate_if_needed(emitter, &accesses[i]);
    jg_x64_jump(&emitter->cold, X64_ALWAYS, emitter->hot.next);
    return count;
}

/* Up to three neighbouring lines may share a time on the filters' clock. A group of data accesses
 * has at most two lines, and two fetches in a row have at most three. The first group may also
 * share the time of the last fetch, which is in another filter. */
static bool needs_new_stamp(const struct jg_access *accesses, unsigned index)
{
    if (accesses[index].kind == JG_ACCESS_FETCH)
        return index % 2 == 0;
    return !index || accesses[index - 1].kind != JG_ACCESS_FETCH;
}

void jg_emit_accesses(struct jg_emitter *emitter)
{
    const struct jg_block *block = emitter->block;
    const uint64_t *clock =
        block->shape.access_count ? filter_of(emitter, JG_ACCESS_FETCH)->clock : NULL;
    if (clock)
        jg_x64(&emitter->hot, X64_LOAD, R11, jg_operand_at(emitter, clock));
    for (unsigned done = 0; done < block->shape.access_count;) {
        if (clock && needs_new_stamp(block->accesses, done))
            jg_x64_increment(&emitter->hot, R11);
        done += emit_group(emitter, block->accesses + done, block->shape.access_count - done);
    }
    if (clock)
        jg_x64(&emitter->hot, X64_STORE, R11, jg_operand_at(emitter, clock));
}
