#include "tool/threads.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_options.h"
#include "pub_tool_threadstate.h"
#include "pub_tool_tooliface.h"
#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

#include "profile/ledgers.h"
#include "profile/threads.h"
#include "profile/transfers.h"
#include "tool/channels.h"
#include "tool/client_memory.h"
#include "tool/discards.h"
#include "tool/dumps.h"
#include "tool/mappings.h"
#include "tool/options.h"
#include "tool/recorder.h"
#include "tool/run.h"

struct client_thread {
    struct jg_thread *thread;
    /* A signal's handler is known only once Valgrind has built its frame. */
    struct jg_ledger *interrupted;
    Addr interrupted_stack_pointer;
    uint64_t syscall_start;
    uint64_t syscall_cpu_start;
};

static struct client_thread *threads; /* by ThreadId */

void jg_enter_thread(ThreadId id)
{
    if (!threads)
        threads = jg_allocate(VG_N_THREADS * sizeof *threads);
    if (!threads[id].thread)
        threads[id].thread = jg_thread_start(&jg_run.profile, id);
    jg_thread_run(&jg_run.profile, threads[id].thread);
}

static void end_thread(ThreadId id)
{
    if (threads && threads[id].thread) {
        jg_thread_end(&jg_run.profile, threads[id].thread);
        threads[id] = (struct client_thread){0};
    }
}

static void enter_handler(ThreadId id)
{
    struct client_thread *thread = &threads[id];
    Addr stack_pointer = VG_(get_SP)(id);
    if (thread->interrupted && jg_run.is_instrumenting &&
        jg_client_view(stack_pointer, sizeof(Addr))) {
        struct jg_point after = {jg_arch_return_address(id),
                                 stack_pointer + JG_ARCH_PUSHED_BY_CALL};
        jg_signal_entered(&jg_run.profile, thread->interrupted, thread->interrupted_stack_pointer,
                          VG_(get_IP)(id), after);
    }
    thread->interrupted = NULL;
}

static void start_client_code(ThreadId id, ULong blocks_run)
{
    jg_run.blocks_run = blocks_run;
    jg_enter_thread(id);
    if (threads[id].interrupted)
        enter_handler(id);
    jg_dumps_tick();
    jg_discards_note_running();
}

static bool is_fault(UWord signal)
{
    return signal == VKI_SIGSEGV || signal == VKI_SIGBUS || signal == VKI_SIGFPE;
}

static void before_signal(ThreadId id, Int signal, Bool on_alternate_stack)
{
    (void)on_alternate_stack;
    if (!jg_run.is_instrumenting)
        return;
    jg_enter_thread(id);
    enter_handler(id);
    if (is_fault((UWord)signal))
        jg_record_fault(id);
    threads[id].interrupted = jg_site_at(&jg_run.profile, VG_(get_IP)(id));
    threads[id].interrupted_stack_pointer = VG_(get_SP)(id);
}

static void after_signal(ThreadId id, Int signal)
{
    (void)signal;
    jg_enter_thread(id);
    jg_signal_left(&jg_run.profile, (struct jg_point){VG_(get_IP)(id), VG_(get_SP)(id)});
}

/* A client that can survive a fault must find its registers as they were at that instruction.
 * Keeping them so takes time, which the others are spared. */
static void expect_faults(void)
{
    if (jg_run.handles_faults)
        return;
    jg_run.handles_faults = true;
    if (VG_(clo_px_file_backed) < VexRegUpdAllregsAtMemAccess)
        VG_(clo_px_file_backed) = VexRegUpdAllregsAtMemAccess;
    jg_discard_translations();
}

static bool installs_fault_handler(UInt number, const UWord *arguments)
{
    UWord handler = 0; /* the first field of the struct; 0 and 1 are SIG_DFL and SIG_IGN */
    return number == __NR_rt_sigaction && is_fault(arguments[0] & 0xffffffff) &&
           jg_client_read(arguments[1], &handler, sizeof handler) && handler > 1;
}

/* A search through PATH tries many names that are not there. */
static bool may_exec(UInt number, const UWord *arguments)
{
    if (number != __NR_execve)
        return number == __NR_execveat;
    struct jg_sink path = {0};
    struct vg_stat status;
    bool exists = jg_client_text(arguments[0], &path) > 0 &&
                  !sr_isError(VG_(stat)(jg_sink_text(&path), &status));
    jg_sink_close(&path);
    return exists;
}

static void before_syscall(ThreadId id, UInt number, UWord *arguments, UInt count)
{
    (void)count;
    jg_enter_thread(id);
    if (may_exec(number, arguments))
        jg_dumps_before_exec();
    if (jg_options.system_time_unit) {
        threads[id].syscall_start = jg_clock(VKI_CLOCK_MONOTONIC);
        threads[id].syscall_cpu_start = jg_clock(VKI_CLOCK_THREAD_CPUTIME_ID);
    }
}

static void count_syscall(ThreadId id)
{
    struct jg_profile *profile = &jg_run.profile;
    const struct client_thread *thread = &threads[id];
    uint64_t unit = jg_options.system_time_unit;
    uint64_t time = jg_clock(VKI_CLOCK_MONOTONIC) / unit - thread->syscall_start / unit;
    uint64_t cpu_time = jg_clock(VKI_CLOCK_THREAD_CPUTIME_ID);
    cpu_time -= JG_MIN(cpu_time, thread->syscall_cpu_start); /* a child's clock starts anew */
    struct jg_ledger *site = jg_site_at(profile, VG_(get_IP)(id) - JG_ARCH_SYSCALL_SIZE);
    jg_count(profile, site, 0, JG_SYSTEM_CALLS, 1);
    jg_count(profile, site, 0, JG_SYSTEM_TIME, time);
    if (unit == 1)
        jg_count(profile, site, 0, JG_SYSTEM_CPU_TIME, cpu_time);
}

static void after_syscall(ThreadId id, UInt number, UWord *arguments, UInt count, SysRes result)
{
    (void)count;
    jg_enter_thread(id);
    if (jg_options.system_time_unit && jg_run.is_instrumenting)
        count_syscall(id);
    if (number == __NR_execve || number == __NR_execveat)
        jg_dumps_exec_failed();
    if (installs_fault_handler(number, arguments))
        expect_faults();
    jg_channels_after_syscall(number, arguments, result);
    jg_discard_renamed_native_code();
}

static void start_child(ThreadId id)
{
    jg_enter_thread(id);
    for (ThreadId other = 0; other < VG_N_THREADS; other++)
        if (other != id)
            end_thread(other);
    jg_zero();
    jg_channels_forked();
    jg_dumps_forked();
}

void jg_threads_register(void)
{
    VG_(needs_syscall_wrapper)(before_syscall, after_syscall);
    VG_(track_start_client_code)(start_client_code);
    VG_(track_pre_thread_ll_exit)(end_thread);
    VG_(track_pre_deliver_signal)(before_signal);
    VG_(track_post_deliver_signal)(after_signal);
    VG_(atfork)(NULL, NULL, start_child);
}
