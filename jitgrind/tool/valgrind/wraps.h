/* The linker sends Valgrind's own calls of a few functions to the tool's versions of them, which
 * are named __wrap_NAME and reach the original as __real_NAME. TOOL_WRAPS in local.mk lists them.
 * No release of Valgrind promises that this works, so it is checked before the client starts. */
#ifndef JG_TOOL_VALGRIND_WRAPS_H
#define JG_TOOL_VALGRIND_WRAPS_H

#include <stdbool.h>

#include "tool/valgrind/private.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
#define JG_DECLARE_WRAP(name) __typeof__(name) __real_##name, __wrap_##name
JG_DECLARE_WRAP(sanityCheckIRSB);
JG_DECLARE_WRAP(do_minimal_initial_iropt_BB);
JG_DECLARE_WRAP(do_iropt_BB);
JG_DECLARE_WRAP(cprop_BB);
JG_DECLARE_WRAP(do_deadcode_BB);
JG_DECLARE_WRAP(vgPlain_discard_translations);
JG_DECLARE_WRAP(vgPlain_client_syscall);
JG_DECLARE_WRAP(vgPlain_poll_signals);
JG_DECLARE_WRAP(vgPlain_add_to_transtab);
JG_DECLARE_WRAP(vgPlain_add_to_unredir_transtab);
JG_DECLARE_WRAP(vgPlain_am_get_advisory);
/* These are not checked, since without them Valgrind only takes more time or memory. */
JG_DECLARE_WRAP(vgModuleLocal_read_callframe_info_dwarf3);
JG_DECLARE_WRAP(vgPlain_get_StackTrace);
JG_DECLARE_WRAP(vgPlain_am_alloc_VgStack);
JG_DECLARE_WRAP(LibVEX_Translate); /* only on amd64 */
/* Nor is this one: it only matters if the checked ones work, and is linked as they are. */
JG_DECLARE_WRAP(remote_open);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

struct jg_internals_settings {
    bool are_wanted;
    bool checks_ir;
    bool generates_code; /* with recorders and an optimiser of its own */
};

/* Decides whether the tool relies on Valgrind's internals, and warns if it wants to and cannot.
 * With `is_first_process` it also warns of a version of Valgrind that has not been tested. */
void jg_check_valgrind(const struct jg_internals_settings *settings, bool is_first_process);

/* While this is false, every wrap only passes its call on, and no recorder is generated. */
bool jg_uses_internals(void);

/* Whether the tool's own optimiser and back end stand in for VEX's. */
bool jg_optimises_ir(void);

#endif
