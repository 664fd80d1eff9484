#include "tool/fast/amd64/vex_code.h"

#include "tool/translate/recorder.h"
#include "tool/valgrind/private.h"

enum {
    CALL_SIZE = 10,
    /* The parts of what jg_write_recorder_call writes after the slots. */
    OWN_ARGUMENTS_SIZE = 13,
    OWN_CALL_SIZE = 7,
    OWN_AFTER_CALL_SIZE = 8,
    SLOT_STORE_SIZE = 7,
    LONGEST_PLAIN_TAIL = 32,
    LONGEST_TRANSLATION = 1 << 16,
};

/* Each translation starts by counting down the time slice: decl 8(%rbp); jns body; jmp *(%rbp) */
static const uint8_t time_check[] = {0xff, 0x4d, 0x08, 0x79, 0x03, 0xff, 0x65, 0x00};

static bool starts_translation(const uint8_t *code)
{
    return code[0] == time_check[0] && jg_bytes_equal(code, time_check, sizeof time_check);
}

/* mov $jg_record, %r11; call *%r11 */
static bool calls_recorder(const uint8_t *code)
{
    uint32_t helper = (uint32_t)(uintptr_t)jg_record;
    return code[0] == 0x49 && jg_bytes_equal(code + 1, "\xc7\xc3", 2) &&
           jg_bytes_equal(code + 3, &helper, sizeof helper) &&
           jg_bytes_equal(code + 7, "\x41\xff\xd3", 3);
}

/* Whether an indirect exit's first use of %r11 as a target is a jump. To step through such an exit,
 * Valgrind's gdbserver adds a call. */
static bool only_jumps(const uint8_t *tail)
{
    for (unsigned i = 0; i < LONGEST_PLAIN_TAIL; i++)
        if (tail[i] == 0x41 && tail[i + 1] == 0xff)
            return tail[i + 2] == 0xe3;
    return false;
}

/* mov $jg_record, %eax; call *%rax */
static bool is_own_call(const uint8_t *code)
{
    uint32_t helper = (uint32_t)(uintptr_t)jg_record;
    return code[0] == 0xb8 && jg_bytes_equal(code + 1, &helper, sizeof helper) &&
           jg_bytes_equal(code + 5, "\xff\xd0", 2);
}

static uint8_t *find_body(const struct jg_block *block, const struct jg_call_site *site)
{
    Addr start = 0;
    const uint8_t *call = site->call;
    bool may_be_stepped =
        !site->is_own && jg_is_indirect(block->shape.exit) && !only_jumps(site->tail);
    if (!block->is_whole_translation || may_be_stepped ||
        !VG_(search_transtab)(&start, NULL, NULL, block->shape.address, False) ||
        (Addr)call - start >= LONGEST_TRANSLATION || !starts_translation((const uint8_t *)start))
        return NULL;
    /* The block may also be a later part of a translation that lies just behind this one. */
    uint8_t *body = (uint8_t *)start + sizeof time_check;
    for (const uint8_t *code = body; code < call; code++)
        if (calls_recorder(code) || starts_translation(code))
            return NULL;
    return body;
}

void jg_write_time_check(struct jg_assembler *code)
{
    jg_x64_bytes(code, time_check, sizeof time_check);
}

void jg_write_slot_stores(struct jg_assembler *code, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        jg_x64(code, X64_STORE, jg_slot_registers[i],
               jg_guest_field(JG_SLOT_OFFSET(JG_SLOT_FIRST_ADDRESS + i)));
}

/* The constant that goes to ECX is only there to be read by find_own_call. */
void jg_write_recorder_call(struct jg_assembler *code, const struct jg_block *block,
                            unsigned slots_in_registers, uint16_t last_side_jump)
{
    uint64_t address = (uintptr_t)block;
    jg_write_slot_stores(code, slots_in_registers);
    jg_x64_bytes(code, "\x48\xbf", 2); /* movabs $block, %rdi */
    jg_x64_bytes(code, &address, sizeof address);
    jg_x64(code, X64_LOAD, RSI, jg_x64_register(RBP));
    jg_x64_call_far(code, (uintptr_t)jg_record);
    jg_x64_set(code, RCX, slots_in_registers << 16 | last_side_jump);
    jg_x64(code, X64_LOAD, RDX, jg_x64_register(RAX));
}

static bool find_own_call(uint8_t *return_address, struct jg_call_site *site)
{
    uint32_t facts = 0;
    uint8_t *call = return_address - OWN_CALL_SIZE;
    if (!is_own_call(call))
        return false;
    jg_copy(&facts, return_address + 1, sizeof facts);
    *site = (struct jg_call_site){.call = call,
                                  .tail = return_address + OWN_AFTER_CALL_SIZE,
                                  .is_own = true,
                                  .slots_in_registers = facts >> 16,
                                  .last_side_jump = facts & UINT16_MAX};
    site->body_end = call - OWN_ARGUMENTS_SIZE - (size_t)site->slots_in_registers * SLOT_STORE_SIZE;
    return true;
}

bool jg_find_call_site(const struct jg_block *block, uint8_t *return_address,
                       struct jg_call_site *site)
{
    uint8_t *call = return_address - CALL_SIZE;
    if (calls_recorder(call))
        *site = (struct jg_call_site){.body_end = call, .call = call, .tail = return_address};
    else if (!find_own_call(return_address, site))
        return false;
    site->body = find_body(block, site);
    return true;
}

void jg_copy_body(struct jg_assembler *code, const struct jg_call_site *site)
{
    const uint8_t *start = site->body - sizeof time_check;
    uint8_t *new_start = code->next - sizeof time_check;
    jg_x64_bytes(code, site->body, (size_t)(site->body_end - site->body));
    for (uint16_t jump = (uint16_t)site->last_side_jump; jump;) {
        int32_t distance = 0;
        jg_copy(&distance, start + jump - sizeof distance, sizeof distance);
        const uint8_t *exit = start + jump + distance;
        code->has_failed |= !jg_x64_reaches(new_start + jump, exit);
        jg_x64_retarget(new_start + jump, true, exit);
        jg_copy(&jump, exit - sizeof jump, sizeof jump);
    }
}
