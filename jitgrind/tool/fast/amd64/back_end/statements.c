/* Turns the statements of flat IR into steps. Writes to the guest state that only a fault or a side
 * exit would reveal are put off until one may come. */
#include "tool/fast/amd64/back_end/body.h"
#include "tool/fast/amd64/back_end/expressions.h"
#include "tool/fast/amd64/vex_code.h"
#include "tool/translate/recorder.h"

/* VEX does not keep the flags, but the latest operation that has set them and three operands. These
 * are its numbers for operations, four to a kind. */
enum {
    FIRST_ADDITION = 1, /* subtractions follow */
    LAST_SUBTRACTION = 8,
    FIRST_LOGIC = 17,
    LAST_LOGIC = 20,
    FIRST_SHIFT = 29,
    LAST_SHIFT = 36,
};

struct reader {
    struct jg_body *body;
    struct jg_values values;
    const IRTypeEnv *types;
    uint64_t counter;         /* the program counter, as a fault has to find it */
    uint64_t written_counter; /* 0 while it is not known */
    uint64_t flags_operation; /* of the current instruction, or 0 */
    uint64_t discarded[2];
    struct jg_host_step *slots[JG_SLOT_REGISTER_COUNT];
    unsigned finished_slots; /* of the instructions before the current one */
    unsigned written_slots;
    bool counts_faults;
};

static void write_state(struct reader *reader, size_t offset, unsigned size,
                        struct jg_host_step *value)
{
    struct jg_host_steps *steps = reader->values.steps;
    jg_step_store(steps, steps->state, (int32_t)offset, size, value);
}

/* jg_record_fault reads the addresses of the instructions that have finished. */
static void write_slots(struct reader *reader)
{
    for (; reader->counts_faults && reader->written_slots < reader->finished_slots;
         reader->written_slots++)
        write_state(reader, JG_SLOT_OFFSET(JG_SLOT_FIRST_ADDRESS + reader->written_slots), 8,
                    reader->slots[reader->written_slots]);
}

static void prepare_for_fault(struct reader *reader)
{
    write_slots(reader);
    uint64_t changed = reader->counter ^ reader->written_counter;
    if (changed)
        write_state(reader, JG_GUEST_OFFSET(RIP), reader->written_counter && changed < 256 ? 1 : 8,
                    jg_step_constant(reader->values.steps, reader->counter));
    reader->written_counter = reader->counter;
}

/* VEX clears the operands that an operation lacks, only for Memcheck's sake. */
static bool is_unused_flags_operand(uint64_t operation, size_t offset)
{
    bool is_logic = operation >= FIRST_LOGIC && operation <= LAST_LOGIC;
    if (offset == JG_GUEST_OFFSET(CC_DEP2))
        return is_logic;
    return offset == JG_GUEST_OFFSET(CC_NDEP) &&
           (is_logic || (operation >= FIRST_ADDITION && operation <= LAST_SUBTRACTION) ||
            (operation >= FIRST_SHIFT && operation <= LAST_SHIFT));
}

/* Returns whether the write is dealt with. */
static bool put_off_constant(struct reader *reader, size_t offset, uint64_t value)
{
    switch (offset) {
    case JG_GUEST_OFFSET(RIP):
        reader->counter = value;
        return true;
    case JG_GUEST_OFFSET(CMSTART):
    case JG_GUEST_OFFSET(CMLEN):
        reader->discarded[offset == JG_GUEST_OFFSET(CMLEN)] = value;
        return true;
    case JG_GUEST_OFFSET(CC_OP):
        reader->flags_operation = value;
        return false;
    default:
        return is_unused_flags_operand(reader->flags_operation, offset);
    }
}

static unsigned size_of(const struct reader *reader, const IRExpr *atom)
{
    return jg_size_in_memory(&reader->values, atom->tag == Iex_RdTmp
                                                  ? reader->types->types[atom->Iex.RdTmp.tmp]
                                                  : typeOfIRConst(atom->Iex.Const.con));
}

static void read_put(struct reader *reader, size_t offset, const IRExpr *atom)
{
    struct jg_body *body = reader->body;
    if (atom->tag == Iex_Const && atom->Iex.Const.con->tag == Ico_U64 &&
        put_off_constant(reader, offset, atom->Iex.Const.con->Ico.U64))
        return;
    struct jg_host_step *value = jg_value_of_atom(&reader->values, atom);
    unsigned slot = body->slots_in_registers;
    if (offset == JG_SLOT_OFFSET(JG_SLOT_FIRST_ADDRESS + slot) && slot < JG_SLOT_REGISTER_COUNT)
        reader->slots[body->slots_in_registers++] =
            jg_step_pin(&body->steps, value, jg_slot_registers[slot]);
    else
        write_state(reader, offset, size_of(reader, atom), value);
    reader->counts_faults |= offset == JG_SLOT_OFFSET(JG_SLOT_RUNNING_BLOCK);
    body->steps.has_failed |= offset == JG_GUEST_OFFSET(RIP);
}

static void read_store(struct reader *reader, const IRExpr *address, const IRExpr *atom)
{
    prepare_for_fault(reader);
    jg_step_store(reader->values.steps, jg_value_of_atom(&reader->values, address), 0,
                  size_of(reader, atom), jg_value_of_atom(&reader->values, atom));
}

static void read_exit(struct reader *reader, const IRStmt *statement)
{
    struct jg_body *body = reader->body;
    body->steps.has_failed |= body->exit_count == JG_MAX_SIDE_EXITS;
    if (body->steps.has_failed)
        return;
    write_slots(reader);
    body->exits[body->exit_count] =
        (struct jg_side_exit){statement, {reader->discarded[0], reader->discarded[1]}, NULL};
    jg_step_exit(&body->steps, jg_value_of_atom(&reader->values, statement->Ist.Exit.guard),
                 body->exit_count++);
}

static void read_assignment(struct reader *reader, const IRStmt *statement)
{
    const IRExpr *value = statement->Ist.WrTmp.data;
    if (value->tag == Iex_Load)
        prepare_for_fault(reader);
    reader->values.of_temporary[statement->Ist.WrTmp.tmp] = jg_value_of(&reader->values, value);
}

static void read_statement(struct reader *reader, const IRStmt *statement)
{
    switch (statement->tag) {
    case Ist_NoOp:
    case Ist_AbiHint:
        break;
    case Ist_IMark:
        reader->flags_operation = 0;
        reader->finished_slots = reader->body->slots_in_registers;
        break;
    case Ist_WrTmp:
        read_assignment(reader, statement);
        break;
    case Ist_Put:
        read_put(reader, (size_t)statement->Ist.Put.offset, statement->Ist.Put.data);
        break;
    case Ist_Store:
        read_store(reader, statement->Ist.Store.addr, statement->Ist.Store.data);
        break;
    case Ist_Exit:
        read_exit(reader, statement);
        break;
    default:
        reader->body->steps.has_failed = true;
    }
}

bool jg_make_body(struct jg_body *body, const IRSB *block, Int count, Addr address,
                  const IRExpr *outcome)
{
    size_t size = (size_t)block->tyenv->types_used * sizeof(struct jg_host_step *);
    struct reader reader = {.body = body,
                            .values = {&body->steps, LibVEX_Alloc(size)},
                            .types = block->tyenv,
                            .counter = address};
    jg_start_steps(&body->steps);
    body->exit_count = body->slots_in_registers = 0;
    for (Int i = 0; i < count && !body->steps.has_failed; i++)
        read_statement(&reader, block->stmts[i]);
    if (outcome && !body->steps.has_failed)
        jg_step_pin(&body->steps, jg_value_of_atom(&reader.values, outcome), RDX);
    return !body->steps.has_failed;
}
