/* What the tool uses of Valgrind's core that no installed header declares. `configure` checks that
 * each of these links. */
#ifndef JG_TOOL_VALGRIND_PRIVATE_H
#define JG_TOOL_VALGRIND_PRIVATE_H

#include "pub_tool_basics.h"

#include "libvex.h"
#include "pub_tool_debuginfo.h"
#include "pub_tool_stacktrace.h"
#include "pub_tool_vki.h"

extern SysRes VG_(do_syscall)(UWord number, RegWord, RegWord, RegWord, RegWord, RegWord, RegWord,
                              RegWord, RegWord);
extern SysRes VG_(pread)(Int descriptor, void *buffer, Int count, OffT offset);

/* Moves a descriptor to the range that the client cannot see, and closes it on exec. */
extern Int VG_(safe_fd)(Int descriptor);
extern Int VG_(fd_hard_limit); /* where that range starts */

/* The result is valid until the next call. */
extern void VG_(demangle)(Bool cxx, Bool z_encoding, const HChar *name, const HChar **result);

/* Symbols come sorted by address. On our architectures an address is a single word. */
extern Int VG_(DebugInfo_syms_howmany)(const DebugInfo *info);
extern void VG_(DebugInfo_syms_getidx)(const DebugInfo *info, Int index, Addr *address, UInt *size,
                                       const HChar **name, const HChar ***other_names,
                                       Bool *is_text, Bool *is_ifunc, Bool *is_global);

/* The heap of the readers of debug information. */
extern void *vgModuleLocal_dinfo_realloc(const HChar *who, void *memory, SizeT size);
extern void vgModuleLocal_dinfo_free(void *memory);

/* Readable, writable and executable. */
extern SysRes VG_(am_mmap_anon_float_valgrind)(SizeT size);

extern SysRes VG_(am_mmap_file_float_valgrind)(SizeT size, UInt protection, Int descriptor,
                                               Off64T offset);

/* Chooses the address of a new mapping, and sets *ok if there is one. */
struct jg_map_request {
    enum {
        JG_MAP_FIXED,
        JG_MAP_HINTED,
        JG_MAP_ANYWHERE
    } kind;
    Addr start;
    Addr size;
};
extern Addr VG_(am_get_advisory)(const struct jg_map_request *request, Bool for_client, Bool *ok);

/* Safe wherever the thread is outside generated code. */
extern void VG_(discard_translations)(Addr start, ULong size, const HChar *who);

/* These store a new translation; the second one that bypasses a function's wrapper. */
extern void VG_(add_to_transtab)(const VexGuestExtents *extents, Addr entry, Addr code, UInt size,
                                 Bool checks_itself, Int counter_offset, UInt instruction_count);
extern void VG_(add_to_unredir_transtab)(const VexGuestExtents *extents, Addr entry, Addr code,
                                         UInt size);

/* Finds the host code for a guest address. The second and third may be NULL. */
extern Bool VG_(search_transtab)(Addr *code, void *sector, void *entry, Addr guest, Bool caches);

/* Returns NULL, or what a call of one of the architecture's helpers comes to. */
typedef IRExpr *jg_specialiser(const HChar *helper, IRExpr **arguments, IRStmt **before, Int count);
/* Whether these bytes of the guest state have to be up to date at a memory access. */
typedef Bool jg_needs_exact_state(Int first, Int last, VexRegisterUpdates updates);

/* The two stages of VEX's optimiser, which run before instrumentation. */
extern IRSB *do_minimal_initial_iropt_BB(IRSB *block);
extern IRSB *do_iropt_BB(IRSB *block, jg_specialiser *specialise,
                         jg_needs_exact_state *needs_exact_state, VexRegisterUpdates updates,
                         Addr address, VexArch architecture);

/* Passes of VEX that tidy IR up. */
extern IRSB *cprop_BB(IRSB *block);
extern void do_deadcode_BB(IRSB *block);

/* What a deterministic run needs of the scheduler. Only the thread that has the lock may run. */
extern void VG_(acquire_BigLock)(ThreadId thread, const HChar *who);
extern void VG_(release_BigLock)(ThreadId thread, Int status, const HChar *who);
extern void VG_(vg_yield)(void);
extern Bool VG_(is_exiting)(ThreadId thread);
extern Bool VG_(is_valid_tid)(ThreadId thread);
extern void VG_(client_syscall)(ThreadId thread, UInt trap);

/* Makes Valgrind's own stack for a thread, and sets *top. Returns NULL if it cannot. */
extern void *VG_(am_alloc_VgStack)(Addr *top);
extern Word VG_(clo_valgrind_stacksize);

/* The records of all threads are one array. */
extern void *VG_(get_ThreadState)(ThreadId thread);

/* Makes the files through which vgdb reaches this process, unless they exist. */
extern void remote_open(const HChar *prefix);

/* Starts the handler of one pending signal that the thread does not block. */
extern void VG_(poll_signals)(ThreadId thread);

/* These keep the client's handlers and masks, which the kernel does not know. */
extern SysRes VG_(do_sys_sigaction)(Int signal, const vki_sigaction_toK_t *action,
                                    vki_sigaction_fromK_t *old);
extern SysRes VG_(do_sys_sigprocmask)(ThreadId thread, Int how, vki_sigset_t *set,
                                      vki_sigset_t *old);

/* The first thread's stack is mapped as it grows. */
extern Bool VG_(am_addr_is_in_extensible_client_stack)(Addr address);
extern Bool VG_(extend_stack)(ThreadId thread, Addr address);

extern SysRes VG_(am_mmap_anon_float_client)(SizeT size, Int protection);
extern SysRes VG_(am_mmap_anon_fixed_client)(Addr start, SizeT size, UInt protection);
extern UWord *VG_(client_auxv);

/* Reads the tables for unwinding from one section of an object file. */
struct jg_file_slice {
    void *image;
    ULong offset;
    ULong size;
};
extern void vgModuleLocal_read_callframe_info_dwarf3(DebugInfo *info, struct jg_file_slice section,
                                                     Addr address, Bool is_eh_frame);

/* Only the addresses of these are used, to find the calls that they make. */
extern void bb_to_IR(void);
extern void VG_(translate)(void);
extern void VG_(scheduler)(void);
extern void vgModuleLocal_generic_PRE_sys_mmap(void);

/* 2 has threads take turns in the order in which they asked, where the kernel allows that. */
extern Int VG_(clo_fair_sched);

/* 0 turns the core's own check for changed code off. */
extern Int VG_(clo_smc_check);

/* A traced child is run as the launcher, with Valgrind's own arguments but for the first few. */
extern Bool VG_(clo_trace_children);
extern const HChar *VG_(name_of_launcher);

/* Returns 0 if the file may be run. */
extern Int VG_(check_executable)(Bool *is_setuid, const HChar *path, Bool allows_setuid);

#endif
