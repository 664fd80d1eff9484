/* The parts of a generated recorder for --data-objects and --sharing. */
#include "tool/fast/amd64/emitter.h"

/* Overlapping stores cover a size that is no power of two. */
static void mark_bytes(struct jg_assembler *code, struct jg_operand marks, unsigned size)
{
    unsigned step = size >= 8 ? 8 : 1U << (31 - __builtin_clz(size));
    int64_t first = marks.displacement;
    for (unsigned done = 0; done < size; done += step) {
        marks.displacement = first + JG_MIN(done, size - step);
        jg_x64_store_sized(code, marks, step, UINT32_MAX);
    }
}

static bool repeats_earlier(const struct jg_access *accesses, unsigned index)
{
    for (unsigned i = 0; i < index; i++)
        if (accesses[i].displacement == accesses[index].displacement &&
            accesses[i].size >= accesses[index].size)
            return true;
    return false;
}

void jg_emit_marks(const struct jg_emitter *emitter, struct jg_assembler *code,
                   const struct jg_access *accesses, unsigned count)
{
    if (!jg_has_duty(emitter->plan, JG_DUTY_CHARGE_OBJECTS) || accesses->kind == JG_ACCESS_FETCH)
        return;
    const struct jg_line_use *use = &emitter->data->misses.use;
    struct jg_operand marks = jg_operand_at(emitter, use->marks);
    int64_t first = accesses->displacement;
    for (unsigned i = 1; i < count; i++)
        first = JG_MIN(first, accesses[i].displacement);
    if (accesses->slot == JG_SLOT_NONE) {
        uint64_t address = emitter->block->shape.address + (uint64_t)first;
        marks.displacement += (int64_t)(address & use->address_mask);
    } else {
        jg_x64(code, X64_ADDRESS | X64_32_BITS, RCX, jg_x64_memory(RSI, first));
        jg_x64_constant(code, X64_AND_CONSTANT | X64_32_BITS, jg_x64_register(RCX),
                        (int64_t)use->address_mask);
        marks = jg_x64_indexed(marks, RCX, 0);
    }
    for (unsigned i = 0; i < count; i++) {
        struct jg_operand own = marks;
        own.displacement += accesses[i].displacement - first;
        if (!repeats_earlier(accesses, i))
            mark_bytes(code, own, accesses[i].size);
    }
}

static void load_address(const struct jg_emitter *emitter, struct jg_assembler *code,
                         const struct jg_access *access)
{
    if (access->slot == JG_SLOT_NONE) {
        jg_x64_set(code, RSI, emitter->block->shape.address + (uint64_t)access->displacement);
        return;
    }
    jg_x64(code, X64_LOAD, RSI, jg_x64_memory(RBP, (int64_t)JG_SLOT_OFFSET(access->slot)));
    if (access->displacement)
        jg_x64_constant(code, X64_ADD_CONSTANT, jg_x64_register(RSI), access->displacement);
}

/* Of the visit at R9 bytes into the table. */
static struct jg_operand visit_field(const struct jg_emitter *emitter, size_t offset)
{
    const char *slots = (const char *)emitter->data->sharing.visits.slots;
    return jg_x64_indexed(jg_operand_at(emitter, slots + offset), R9, 0);
}

#define VISIT_FIELD(emitter, name) visit_field(emitter, offsetof(struct jg_open_visit, name))

/* Sets R9 to the first slot for the line at RSI, and compares that with the line of the access's
 * last byte. So an access that is in two lines never finds its visit. */
static void find_visit(struct jg_emitter *emitter, const struct jg_access *access)
{
    _Static_assert(sizeof(struct jg_open_visit) == 64, "its index is scaled by a shift");
    struct jg_assembler *code = &emitter->hot;
    jg_x64(code, X64_LOAD | X64_32_BITS, R9, jg_x64_register(RSI));
    jg_x64_constant(code, X64_OR_CONSTANT, jg_x64_register(R9), JG_SHARED_LINE_SIZE - 1);
    jg_x64_multiply(code, X64_32_BITS, R9, R9, JG_VISIT_HASH_FACTOR);
    jg_x64_shift(code, R9, 32 - JG_VISIT_SLOT_BITS);
    jg_x64_shift(code, R9, -__builtin_ctz(sizeof(struct jg_open_visit)));
    jg_x64(code, X64_ADDRESS, RAX, jg_x64_memory(RSI, access->size - 1));
    jg_x64_constant(code, X64_OR_CONSTANT, jg_x64_register(RAX), JG_SHARED_LINE_SIZE - 1);
    jg_x64(code, X64_COMPARE, RAX, VISIT_FIELD(emitter, last_byte));
}

/* What jg_visit does if the visit is in its first slot and no sample is due. R11 has the clock. */
static void emit_visit(struct jg_emitter *emitter, const struct jg_access *access)
{
    struct jg_assembler *hot = &emitter->hot, *cold = &emitter->cold;
    bool writes = access->kind == JG_ACCESS_WRITE;
    struct jg_operand left = writes ? VISIT_FIELD(emitter, left[1]) : VISIT_FIELD(emitter, left[0]);
    load_address(emitter, hot, access);
    find_visit(emitter, access);
    jg_x64_jump(hot, X64_NOT_EQUAL, cold->next);
    jg_x64_constant(hot, X64_COMPARE_CONSTANT | X64_32_BITS, left, 0);
    jg_x64_jump(hot, X64_EQUAL, cold->next);
    jg_x64_constant(hot, X64_ADD_CONSTANT | X64_32_BITS, left, -1);
    jg_x64(hot, X64_LOAD | X64_32_BITS, RCX, jg_x64_register(RSI));
    jg_x64_set(hot, RAX, UINT64_MAX >> (64 - JG_MIN(access->size, 64)));
    jg_x64_shift_by(hot, X64_LEFT, RAX, X64_BY_RCX);
    jg_x64(hot, X64_OR_INTO, RAX,
           writes ? VISIT_FIELD(emitter, accesses.bytes[1])
                  : VISIT_FIELD(emitter, accesses.bytes[0]));
    jg_x64(hot, X64_STORE, R11, VISIT_FIELD(emitter, last_use));

    jg_x64_set(cold, R9, (uint64_t)(access - emitter->block->accesses));
    jg_x64_call(cold, emitter->routines.visit);
    /* That may have ended the turn. */
    jg_x64(cold, X64_LOAD, R11, jg_operand_at(emitter, &emitter->data->sharing.visits.clock));
    jg_x64_jump(cold, X64_ALWAYS, hot->next);
}

void jg_emit_visits(struct jg_emitter *emitter)
{
    if (!jg_has_duty(emitter->plan, JG_DUTY_FIND_SHARING))
        return;
    struct jg_assembler *code = &emitter->hot;
    const struct jg_sharing *sharing = &emitter->data->sharing;
    struct jg_operand clock = jg_operand_at(emitter, &sharing->visits.clock);
    jg_x64_compare_byte(code, jg_operand_at(emitter, &sharing->is_watching), false);
    uint8_t *unwatched = jg_x64_jump(code, X64_EQUAL, code->next), *uncollected = NULL;
    jg_x64(code, X64_LOAD, R11, clock);
    jg_x64_increment(code, R11);
    jg_x64(code, X64_STORE, R11, clock);
    if (jg_has_duty(emitter->plan, JG_DUTY_TOGGLE_COLLECTION)) {
        jg_x64_compare_byte(code, jg_operand_at(emitter, &emitter->profile->running.collect_mask),
                            0);
        uncollected = jg_x64_jump(code, X64_EQUAL, code->next);
    }
    for (unsigned i = 0; i < emitter->block->shape.access_count; i++)
        if (emitter->block->accesses[i].kind != JG_ACCESS_FETCH)
            emit_visit(emitter, &emitter->block->accesses[i]);
    jg_x64_land(code, unwatched);
    if (uncollected)
        jg_x64_land(code, uncollected);
}
