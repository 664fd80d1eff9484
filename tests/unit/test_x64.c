/* The encoder of generated code, read back by Capstone. Operands are compared as fields, since
 * Capstone's versions print them differently. */
#include <capstone/capstone.h>

#include "tool/fast/amd64/x64.h"
#include "unit.h"

static const x86_reg wide_names[] = {
    X86_REG_RAX,
    X86_REG_RCX,
    X86_REG_RDX,
    X86_REG_RBX,
    X86_REG_RSP,
    X86_REG_RBP,
    X86_REG_RSI,
    X86_REG_RDI,
    X86_REG_R8,
    X86_REG_R9,
    X86_REG_R10,
    X86_REG_R11,
    X86_REG_R12,
    X86_REG_R13,
    X86_REG_R14,
    X86_REG_R15,
    [NO_REGISTER] = X86_REG_INVALID,
};
static const x86_reg narrow_names[] = {
    X86_REG_EAX,  X86_REG_ECX,  X86_REG_EDX,  X86_REG_EBX,  X86_REG_ESP,  X86_REG_EBP,
    X86_REG_ESI,  X86_REG_EDI,  X86_REG_R8D,  X86_REG_R9D,  X86_REG_R10D, X86_REG_R11D,
    X86_REG_R12D, X86_REG_R13D, X86_REG_R14D, X86_REG_R15D,
};
static const int64_t numbers[] = {0, 1, -1, 127, 128, -128, -129, 70000, INT32_MAX, INT32_MIN};

static uint8_t buffer[64];
static struct jg_assembler code = {buffer, false};
static const uint8_t *unread = buffer;
static csh capstone;
static cs_insn *decoded;

/* Decodes the next instruction. After the last one, the buffer is used again. */
static const cs_x86_op *expect(x86_insn name)
{
    size_t left = (size_t)(code.next - unread);
    uint64_t address = (uintptr_t)unread;
    assert_false(code.has_failed);
    assert_true(cs_disasm_iter(capstone, &unread, &left, &address, decoded));
    assert_int_equal(decoded->id, name);
    if (!left)
        unread = code.next = buffer;
    return decoded->detail->x86.operands;
}

static const cs_x86_op *expect_last(x86_insn name)
{
    const cs_x86_op *operands = expect(name);
    assert_ptr_equal(code.next, buffer);
    return operands;
}

static void assert_operand(const cs_x86_op *found, struct jg_operand operand, bool is_narrow)
{
    assert_int_equal(found->type, operand.is_memory ? X86_OP_MEM : X86_OP_REG);
    if (!operand.is_memory) {
        assert_int_equal(found->reg, (is_narrow ? narrow_names : wide_names)[operand.base]);
        return;
    }
    assert_int_equal(found->mem.base, wide_names[operand.base]);
    assert_int_equal(found->mem.disp, operand.displacement);
    if (operand.index == NO_REGISTER) {
        assert_true(found->mem.index == X86_REG_INVALID || found->mem.index == X86_REG_RIZ);
        return;
    }
    assert_int_equal(found->mem.index, wide_names[operand.index]);
    assert_int_equal(found->mem.scale, 1 << operand.scale);
}

static void assert_register(const cs_x86_op *found, enum jg_register which, bool is_narrow)
{
    assert_operand(found, jg_x64_register(which), is_narrow);
}

static int64_t random_number(uint64_t *seed)
{
    return numbers[random_below(seed, sizeof numbers / sizeof *numbers)];
}

static struct jg_operand random_memory(uint64_t *seed)
{
    enum jg_register base = random_below(seed, 8) ? random_below(seed, R15 + 1) : NO_REGISTER;
    enum jg_register index = random_below(seed, R15 + 1);
    struct jg_operand memory = jg_x64_memory(base, random_number(seed));
    return index == RSP ? memory : jg_x64_indexed(memory, index, random_below(seed, 4));
}

static struct jg_operand random_operand(uint64_t *seed)
{
    return random_below(seed, 4) ? random_memory(seed)
                                 : jg_x64_register(random_below(seed, R15 + 1));
}

TEST(each_opcode_takes_any_register_and_operand)
{
    static const struct {
        enum jg_opcode opcode;
        x86_insn name;
        bool register_is_source;
    } rows[] = {
        {X64_ADD_TO, X86_INS_ADD, true},        {X64_AND, X86_INS_AND, false},
        {X64_SUBTRACT_FROM, X86_INS_SUB, true}, {X64_SUBTRACT, X86_INS_SUB, false},
        {X64_XOR, X86_INS_XOR, false},          {X64_COMPARE, X86_INS_CMP, false},
        {X64_TEST, X86_INS_TEST, true},         {X64_STORE, X86_INS_MOV, true},
        {X64_LOAD, X86_INS_MOV, false},         {X64_ADDRESS, X86_INS_LEA, false},
        {X64_ADD, X86_INS_ADD, false},          {X64_OR, X86_INS_OR, false},
        {X64_MULTIPLY, X86_INS_IMUL, false},    {X64_MOVE_IF | X64_LESS, X86_INS_CMOVL, false},
    };
    for (uint64_t seed = 1, i = 0; i < 20000; i++) {
        size_t row = i % (sizeof rows / sizeof *rows);
        bool is_narrow = random_below(&seed, 2);
        enum jg_register first = random_below(&seed, R15 + 1);
        struct jg_operand second =
            rows[row].opcode == X64_ADDRESS ? random_memory(&seed) : random_operand(&seed);
        jg_x64(&code, rows[row].opcode | (is_narrow ? X64_32_BITS : 0), first, second);
        const cs_x86_op *operands = expect_last(rows[row].name);
        assert_register(&operands[rows[row].register_is_source], first, is_narrow);
        assert_operand(&operands[!rows[row].register_is_source], second, is_narrow);
    }
}

TEST(constants_keep_their_sign_in_either_length)
{
    static const x86_insn names[] = {[X64_ADD_CONSTANT] = X86_INS_ADD,
                                     [X64_AND_CONSTANT] = X86_INS_AND,
                                     [X64_COMPARE_CONSTANT] = X86_INS_CMP};
    for (uint64_t seed = 1, i = 0; i < 8000; i++) {
        unsigned operation = i % 8;
        bool is_narrow = random_below(&seed, 2);
        struct jg_operand operand = random_operand(&seed);
        int64_t value = random_number(&seed);
        if (!names[operation])
            continue;
        jg_x64_constant(&code, operation | (is_narrow ? X64_32_BITS : 0), operand, value);
        const cs_x86_op *operands = expect_last(names[operation]);
        assert_operand(&operands[0], operand, is_narrow);
        assert_int_equal(operands[0].size, is_narrow ? 4 : 8);
        assert_int_equal(is_narrow ? (int32_t)operands[1].imm : operands[1].imm, value);
    }
}

TEST(byte_operations_touch_one_byte)
{
    struct jg_operand memory = jg_x64_indexed(jg_x64_memory(R8, 300), RDX, 0);
    jg_x64_compare_byte(&code, memory, 5);
    const cs_x86_op *operands = expect_last(X86_INS_CMP);
    assert_operand(&operands[0], memory, false);
    assert_true(operands[0].size == 1 && operands[1].imm == 5);
    jg_x64(&code, X64_STORE_BYTE | X64_32_BITS, RAX, memory);
    assert_int_equal(expect_last(X86_INS_MOV)[1].reg, X86_REG_AL);
    jg_x64(&code, X64_LOAD_BYTE | X64_32_BITS, RCX, memory);
    assert_int_equal(expect_last(X86_INS_MOVZX)[1].size, 1);
    jg_x64(&code, X64_SET_IF | X64_NOT_EQUAL, RAX, jg_x64_register(RCX));
    assert_int_equal(expect_last(X86_INS_SETNE)[0].reg, X86_REG_CL);
    jg_x64(&code, jg_x64_storing(1), RSI, jg_x64_memory(RAX, 0));
    assert_int_equal(expect_last(X86_INS_MOV)[1].reg, X86_REG_SIL);
    jg_x64(&code, jg_x64_widening(1, false), RAX, jg_x64_register(RDI));
    assert_int_equal(expect_last(X86_INS_MOVZX)[1].reg, X86_REG_DIL);
}

static void expect_set(enum jg_register which, uint64_t value)
{
    const cs_x86_op *operands = expect(value >> 32 ? X86_INS_MOVABS : X86_INS_MOV);
    assert_register(&operands[0], which, !(value >> 32));
    assert_int_equal(value >> 32 ? operands[1].imm : (uint32_t)operands[1].imm, value);
}

TEST(operations_on_a_register_take_any)
{
    for (enum jg_register which = RAX; which <= R15; which++) {
        for (uint64_t value = 1; value; value <<= 1) {
            jg_x64_set(&code, which, value);
            expect_set(which, value);
        }
        jg_x64_push(&code, which);
        assert_register(expect_last(X86_INS_PUSH), which, false);
        jg_x64_pop(&code, which);
        assert_register(expect_last(X86_INS_POP), which, false);
        jg_x64_increment(&code, which);
        assert_register(expect_last(X86_INS_INC), which, false);
        jg_x64_shift(&code, which, 0);
        jg_x64_shift(&code, which, 19);
        assert_int_equal(expect_last(X86_INS_SHR)[1].imm, 19);
        jg_x64_shift(&code, which, -4);
        assert_register(expect_last(X86_INS_SHL), which, false);
        jg_x64_multiply(&code, X64_32_BITS, which, R15 - which, 0x61c88647);
        const cs_x86_op *operands = expect_last(X86_INS_IMUL);
        assert_register(&operands[0], which, true);
        assert_register(&operands[1], R15 - which, true);
        assert_int_equal(operands[2].imm, 0x61c88647);
    }
}

TEST(a_constant_that_would_become_negative_is_stored_through_a_register)
{
    struct jg_operand memory = jg_x64_memory(RBP, 184);
    jg_x64_store_constant(&code, memory, INT32_MAX);
    const cs_x86_op *operands = expect_last(X86_INS_MOV);
    assert_true(operands[0].size == 8 && operands[1].imm == INT32_MAX);
    jg_x64_store_constant(&code, memory, INT32_MAX + 1U);
    expect_set(RAX, INT32_MAX + 1U);
    operands = expect_last(X86_INS_MOV);
    assert_operand(&operands[0], memory, false);
    assert_register(&operands[1], RAX, false);
}

static const uint8_t *away(int64_t distance)
{
    return (const uint8_t *)((uintptr_t)buffer + (uint64_t)distance);
}

TEST(jumps_and_calls_lead_to_their_targets)
{
    static const x86_insn names[] = {[X64_NOT_BELOW] = X86_INS_JAE,
                                     [X64_EQUAL] = X86_INS_JE,
                                     [X64_NOT_EQUAL] = X86_INS_JNE,
                                     [X64_NEGATIVE] = X86_INS_JS,
                                     [X64_ALWAYS] = X86_INS_JMP};
    for (enum jg_condition condition = 0; condition <= X64_ALWAYS; condition++) {
        if (!names[condition])
            continue;
        jg_x64_jump(&code, condition, away(-1000));
        assert_ptr_equal(expect_last(names[condition])->imm, away(-1000));
        jg_x64_retarget(jg_x64_jump(&code, condition, buffer), condition != X64_ALWAYS, away(99));
        assert_ptr_equal(expect_last(names[condition])->imm, away(99));
        uint8_t *jump = jg_x64_jump(&code, condition, buffer);
        jg_x64_return(&code);
        jg_x64_land(&code, jump);
        assert_ptr_equal(expect(names[condition])->imm, jump + 1);
        expect_last(X86_INS_RET);
    }
    jg_x64_call(&code, away(1000));
    assert_ptr_equal(expect_last(X86_INS_CALL)->imm, away(1000));
    jg_x64_jump_through(&code, jg_x64_memory(RCX, 8));
    assert_operand(expect_last(X86_INS_JMP), jg_x64_memory(RCX, 8), false);
    jg_x64_call_far(&code, 0x58001234);
    jg_x64_jump_far(&code, 0x58005678);
    expect_set(RAX, 0x58001234);
    assert_register(expect(X86_INS_CALL), RAX, false);
    expect_set(RAX, 0x58005678);
    assert_register(expect_last(X86_INS_JMP), RAX, false);
}

TEST(a_jump_to_the_next_instruction_becomes_one_nop)
{
    uint8_t *jump = jg_x64_jump(&code, X64_ALWAYS, buffer);
    jg_x64_retarget(jump, false, jump);
    expect_last(X86_INS_NOP);
}

TEST(what_does_not_fit_in_32_bits_fails)
{
    for (int64_t edge = INT32_MIN; edge <= INT32_MAX; edge += UINT32_MAX) {
        for (int64_t distance = edge - 16; distance <= edge + 16; distance++) {
            struct jg_assembler jump = {buffer, false}, load = jump, compare = jump;
            jg_x64_jump(&jump, X64_ALWAYS, away(distance + 5));
            jg_x64(&load, X64_LOAD, RAX, jg_x64_memory(RDI, distance));
            jg_x64_constant(&compare, X64_COMPARE_CONSTANT, jg_x64_register(RAX), distance);
            bool fits = distance >= INT32_MIN && distance <= INT32_MAX;
            assert_int_equal(jump.has_failed + load.has_failed + compare.has_failed, fits ? 0 : 3);
            assert_true(fits || !jg_x64_reaches(buffer, away(distance + 5)));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_opcode_takes_any_register_and_operand),
        cmocka_unit_test(constants_keep_their_sign_in_either_length),
        cmocka_unit_test(byte_operations_touch_one_byte),
        cmocka_unit_test(operations_on_a_register_take_any),
        cmocka_unit_test(a_constant_that_would_become_negative_is_stored_through_a_register),
        cmocka_unit_test(jumps_and_calls_lead_to_their_targets),
        cmocka_unit_test(a_jump_to_the_next_instruction_becomes_one_nop),
        cmocka_unit_test(what_does_not_fit_in_32_bits_fails),
    };
    if (cs_open(CS_ARCH_X86, CS_MODE_64, &capstone) != CS_ERR_OK)
        return 1;
    cs_option(capstone, CS_OPT_DETAIL, CS_OPT_ON);
    decoded = cs_malloc(capstone);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cs_free(decoded, 1);
    cs_close(&capstone);
    return failures;
}
