/* Makes the machine code of most translations, in VEX's place. VEX builds trees, selects
 * instructions and allocates registers in a general way, which is a third of the time of
 * translation. This takes a fraction of that, and gives shorter code that suits a hot copy.
 *
 * It takes a translation that is one block of integer operations and moves of vectors, if its
 * values fit in the registers. vex_code.h has the layout. */
#include "libvex_trc_values.h"

#include "tool/fast/amd64/back_end/body.h"
#include "tool/fast/amd64/vex_code.h"
#include "tool/translate/recorder.h"
#include "tool/valgrind/wraps.h"

enum {
    /* More than the steps and the exits can take. */
    LONGEST_CODE = 20 * JG_MAX_STEPS + 100 * (JG_MAX_SIDE_EXITS + 3),
};

/* What the IR says from the call of the recorder on. */
struct ending {
    Int call;
    const struct jg_block *block;
    const IRExpr *outcome; /* or NULL */
    const IRStmt *branch;  /* or NULL */
    bool branches_on_zero;
};

static struct {
    const VexTranslateArgs *request;
    struct jg_body body;
    uint8_t code[LONGEST_CODE];
    size_t size; /* 0 if VEX's code is to stand */
} back_end;

/* The exit of a branch tests the outcome against zero. */
static bool read_branch(IRStmt *const *statements, struct ending *ending)
{
    const IRExpr *test = statements[0]->Ist.WrTmp.data;
    ending->branch = statements[1];
    if (statements[0]->tag != Ist_WrTmp || test->tag != Iex_Binop || !ending->outcome ||
        !eqIRAtom(test->Iex.Binop.arg1, ending->outcome))
        return false;
    ending->branches_on_zero = test->Iex.Binop.op == Iop_CmpEQ64;
    return ending->branch->Ist.Exit.jk == Ijk_Boring;
}

/* Valgrind's gdbserver may have added to what the instrumenter made, so all of it is checked. */
static bool read_ending(const IRSB *in, struct ending *ending)
{
    bool branches = in->stmts_used > 2 && in->stmts[in->stmts_used - 1]->tag == Ist_Exit;
    *ending = (struct ending){.call = in->stmts_used - (branches ? 3 : 1)};
    if (ending->call < 0 || in->stmts[ending->call]->tag != Ist_Dirty)
        return false;
    const IRDirty *call = in->stmts[ending->call]->Ist.Dirty.details;
    if (call->cee->addr != (void *)jg_record)
        return false;
    ending->block = (const struct jg_block *)jg_constant_value(call->args[0]->Iex.Const.con);
    ending->outcome = call->args[2];
    return ending->block->is_whole_translation &&
           (in->jumpkind == Ijk_Boring || in->jumpkind == Ijk_Call || in->jumpkind == Ijk_Ret) &&
           (in->next->tag == Iex_Const ||
            (ending->outcome && eqIRAtom(in->next, ending->outcome))) &&
           (!branches || read_branch(in->stmts + ending->call + 1, ending));
}

/* Valgrind later overwrites the last two instructions with a jump, and expects just these bytes. */
static void leave_directly(struct jg_assembler *code, const struct jg_block *block,
                           const IRConst *target)
{
    const VexTranslateArgs *request = back_end.request;
    const void *chain = target->Ico.U64 < jg_block_end(block) ? request->disp_cp_chain_me_to_slowEP
                                                              : request->disp_cp_chain_me_to_fastEP;
    jg_x64_store_constant(code, jg_guest_field(JG_GUEST_OFFSET(RIP)), target->Ico.U64);
    jg_x64_bytes(code, "\x49\xbb", 2); /* movabs $chain, %r11 */
    jg_x64_bytes(code, &chain, sizeof chain);
    jg_x64_bytes(code, "\x41\xff\xd3", 3); /* call *%r11 */
}

static void write_tail(struct jg_assembler *code, const IRSB *in, const struct ending *ending)
{
    if (ending->branch) {
        jg_x64(code, X64_TEST | X64_32_BITS, RDX, jg_x64_register(RDX));
        uint8_t *stays =
            jg_x64_jump(code, ending->branches_on_zero ? X64_NOT_EQUAL : X64_EQUAL, code->next);
        leave_directly(code, ending->block, ending->branch->Ist.Exit.dst);
        jg_x64_land(code, stays);
    }
    if (in->next->tag == Iex_Const) {
        leave_directly(code, ending->block, in->next->Iex.Const.con);
        return;
    }
    jg_x64(code, X64_STORE, RDX, jg_guest_field(JG_GUEST_OFFSET(RIP)));
    jg_x64_jump_far(code, (uintptr_t)back_end.request->disp_cp_xindir);
}

/* What the scheduler is told. Returns 0 for the rarer kinds. */
static unsigned reason_for(IRJumpKind kind)
{
    switch (kind) {
    case Ijk_InvalICache:
        return VEX_TRC_JMP_INVALICACHE;
    case Ijk_SigSEGV:
        return VEX_TRC_JMP_SIGSEGV;
    case Ijk_Sys_syscall:
        return VEX_TRC_JMP_SYS_SYSCALL;
    default:
        return 0;
    }
}

static void write_side_exit(struct jg_assembler *code, const struct jg_side_exit *exit)
{
    IRJumpKind kind = exit->statement->Ist.Exit.jk;
    code->has_failed |= !reason_for(kind);
    jg_x64_land(code, exit->jump);
    if (kind == Ijk_InvalICache) {
        jg_x64_store_constant(code, jg_guest_field(JG_GUEST_OFFSET(CMSTART)), exit->discarded[0]);
        jg_x64_store_constant(code, jg_guest_field(JG_GUEST_OFFSET(CMLEN)), exit->discarded[1]);
    }
    jg_x64_store_constant(code, jg_guest_field(JG_GUEST_OFFSET(RIP)),
                          exit->statement->Ist.Exit.dst->Ico.U64);
    jg_x64_set(code, RBP, reason_for(kind));
    jg_x64_jump_far(code, (uintptr_t)back_end.request->disp_cp_xassisted);
}

static uint16_t distance_to_jump(const struct jg_body *body, unsigned exit_count)
{
    return exit_count ? (uint16_t)(body->exits[exit_count - 1].jump - back_end.code) : 0;
}

static bool write_translation(struct jg_assembler *code, const IRSB *in)
{
    struct jg_body *body = &back_end.body;
    struct ending ending;
    if (!read_ending(in, &ending) ||
        !jg_make_body(body, in, ending.call, ending.block->shape.address, ending.outcome))
        return false;
    jg_write_time_check(code);
    if (!jg_write_body(body, code))
        return false;
    jg_write_recorder_call(code, ending.block, body->slots_in_registers,
                           distance_to_jump(body, body->exit_count));
    write_tail(code, in, &ending);
    for (unsigned i = 0; i < body->exit_count; i++) {
        uint16_t earlier = distance_to_jump(body, i);
        jg_x64_bytes(code, &earlier, sizeof earlier);
        write_side_exit(code, &body->exits[i]);
    }
    return !code->has_failed;
}

/* VEX calls this with the finished IR. If the code has been made here, it gets an empty block. */
static IRSB *take_over(void *closure, IRSB *in, const VexGuestLayout *layout,
                       const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                       IRType host_word)
{
    (void)closure, (void)layout, (void)extents, (void)host, (void)guest_word, (void)host_word;
    struct jg_assembler code = {back_end.code, false};
    if (!write_translation(&code, in))
        return in;
    back_end.size = (size_t)(code.next - back_end.code);
    jg_recording.shares.own_translations++;
    in->stmts_used = in->tyenv->types_used = 0;
    in->next = mkIRExpr_HWord(0);
    in->jumpkind = Ijk_Boring;
    return in;
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's name */
VexTranslateResult __wrap_LibVEX_Translate(VexTranslateArgs *request)
{
    back_end.request = request;
    back_end.size = 0;
    /* A translation that bypasses a function's wrapper has no means of chaining. */
    if (jg_optimises_ir() && request->disp_cp_xindir && !request->instrument2 &&
        !request->addProfInc && !request->traceflags && request->host_bytes_size >= LONGEST_CODE)
        request->instrument2 = take_over;
    VexTranslateResult result = __real_LibVEX_Translate(request);
    if (back_end.size) {
        jg_copy(request->host_bytes, back_end.code, back_end.size);
        *request->host_bytes_used = (Int)back_end.size;
    }
    return result;
}
