/* Translation is much of a short run, and VEX makes some passes that it can do without here. The
 * linker sends its calls of them to these functions. */
#include "tool/ir.h"
#include "tool/options.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void __real_sanityCheckIRSB(const IRSB *block, const HChar *caller, Bool is_flat, IRType word);
void __wrap_sanityCheckIRSB(const IRSB *block, const HChar *caller, Bool is_flat, IRType word);
IRSB *__wrap_cprop_BB(IRSB *block);
void __wrap_do_deadcode_BB(IRSB *block);

/* VEX checks the types of all IR three times over. */
void __wrap_sanityCheckIRSB(const IRSB *block, const HChar *caller, Bool is_flat, IRType word)
{
    if (jg_options.check_ir)
        __real_sanityCheckIRSB(block, caller, is_flat, word);
}

/* These two tidy instrumented IR up, and ours is tidy. The optimiser's own
 * calls, before instrumentation, stay within its object file and are not affected. */
IRSB *__wrap_cprop_BB(IRSB *block)
{
    return block;
}

void __wrap_do_deadcode_BB(IRSB *block)
{
    (void)block;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
