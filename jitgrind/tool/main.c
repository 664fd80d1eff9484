/* Registers the tool with Valgrind, starts each of its parts, and passes Valgrind's events on to
 * those that they concern. */
#include "pub_tool_basics.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_options.h"
#include "pub_tool_tooliface.h"
#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

#include "tool/advice.h"
#include "tool/client/announcements.h"
#include "tool/client/mappings.h"
#include "tool/client/pe_images.h"
#include "tool/client/wine.h"
#include "tool/control/control_file.h"
#include "tool/control/control_lines.h"
#include "tool/control/marks.h"
#include "tool/control/requests.h"
#include "tool/data/watch.h"
#include "tool/dump/dumps.h"
#include "tool/dump/exec.h"
#include "tool/fast/amd64/compiler.h"
#include "tool/options.h"
#include "tool/process/backtraces.h"
#include "tool/process/system_calls.h"
#include "tool/process/thread_names.h"
#include "tool/process/threads.h"
#include "tool/translate/instrument.h"
#include "tool/translate/timing.h"
#include "tool/translate/translate.h"
#include "tool/translate/traps.h"
#include "tool/valgrind/discards.h"
#include "tool/valgrind/thread_records.h"

enum {
    AVERAGE_TRANSLATION_SIZE = 240
};

static struct {
    struct jg_profile *profile;
    struct jg_machine *machine;
    const struct jg_options *options;
    bool is_deterministic;
    bool is_forked;
    const struct jg_code_listener *listener; /* NULL until all parts have started */
} tool;

static size_t read_host_file(const char *path, char *buffer, size_t size)
{
    Int descriptor = VG_(fd_open)(path, VKI_O_RDONLY, 0);
    if (descriptor < 0)
        return 0;
    Int count = VG_(read)(descriptor, buffer, (Int)size);
    VG_(close)(descriptor);
    return count > 0 ? (size_t)count : 0;
}

static jg_event_set counted_events(const struct jg_options *options)
{
    jg_event_set events = tool.machine->events;
    if (options->recording.collects_bus_locks)
        events |= JG_BIT(JG_BUS_LOCKS);
    if (options->dump.system_time_unit)
        events |= JG_BIT(JG_SYSTEM_CALLS) | JG_BIT(JG_SYSTEM_TIME);
    if (options->dump.system_time_unit == 1)
        events |= JG_BIT(JG_SYSTEM_CPU_TIME);
    if (options->recording.counts_code_stores)
        events |= JG_BIT(JG_CODE_STORES);
    return events;
}

static void start_profile(const struct jg_options *options)
{
    struct jg_profile_settings settings = options->profile;
    settings.events = counted_events(options);
    settings.pushed_by_call = JG_ARCH_PUSHED_BY_CALL;
    settings.act = jg_act_on_rule;
    settings.note_function = settings.collects_at_start ? NULL : jg_advice_note_function;
    tool.profile = &jg_recording.profile;
    jg_profile_init(tool.profile, &settings,
                    jg_mappings_start(&tool.profile->map, options->skip_plt));
    tool.profile->map.merges_versions = options->merge_versions;
}

static void start_recorders(const struct jg_options *options)
{
    /* A block has to be straight-line code that ends at each transfer. */
    VG_(clo_vex_control).iropt_unroll_thresh = 0;
    VG_(clo_vex_control).guest_chase = False;
    if (VG_(clo_vex_control).iropt_register_updates_default == VexRegUpdAllregsAtMemAccess)
        VG_(clo_vex_control).iropt_register_updates_default = jg_exact_register_updates();
    jg_recording.machine = tool.machine;
    jg_recording.data =
        jg_data_start(options->recording.data, tool.profile, tool.machine, tool.is_deterministic);
    jg_timing_start();
    jg_recording.plan = jg_make_plan(&options->recording, &tool.profile->settings);
    jg_recording.starts_at_jit = options->recording.starts_at_jit;
    jg_recording.is_instrumenting = options->recording.instruments_at_start;
#if defined(VGA_amd64)
    if (!options->internals.generates_code)
        jg_recording.obstacle = "--compile-recorders=no";
    else if (!jg_uses_internals())
        jg_recording.obstacle = "--valgrind-internals=no";
    else
        jg_compiler_start(&jg_recording);
#else
    jg_recording.obstacle = "the architecture";
#endif
}

static void count_answered_syscall(ThreadId thread, UInt number, const UWord *arguments)
{
    jg_enter_thread(thread);
    jg_before_system_call(thread);
    jg_data_before_syscall(thread, number, arguments);
    jg_count_system_call(thread);
    jg_watch_thread_names(number, arguments);
}

static void start(void)
{
    struct jg_sink problem = {0};
    const struct jg_options *options = tool.options = jg_options_finish();
    uint64_t first_process = options->dump.continuation.first_process;
    tool.machine = jg_machine_create(options->machine, read_host_file, &problem);
    if (!tool.machine)
        jg_fail(jg_sink_text(&problem));
    jg_check_valgrind(&options->internals, !first_process);
    tool.is_deterministic = options->deterministic.is_on;
    if (tool.is_deterministic)
        jg_deterministic_start(&options->deterministic,
                               !first_process || first_process == (uint64_t)VG_(getpid)(),
                               count_answered_syscall);
    start_profile(options);
    start_recorders(options);
    jg_threads_start(tool.profile);
    jg_thread_names_start();
    /* Data objects need the stack of an allocation while instrumentation is off, too. */
    if (!VG_(clo_verbosity) && !jg_recording.data)
        jg_backtraces_start(&tool.profile->running);
    jg_system_calls_start(tool.profile, options->dump.system_time_unit);
    jg_dumps_start(&options->dump, tool.profile, tool.machine, jg_recording.data);
    jg_exec_start(options->dump.follower);
    jg_marks_start(options->measures_benchmarks, tool.profile, tool.machine);
    jg_control_file_start(first_process != 0);
    jg_requests_start(tool.profile, tool.machine);
    tool.listener = jg_announcements_start(tool.profile);
    jg_channels_start(&options->channels, tool.listener);
    jg_channels_report_data(jg_recording.data ? &jg_recording.data->map : NULL);
    jg_channels_report_interpreted(&tool.profile->running, jg_is_instrumenting);
}

static void finish(Int status)
{
    (void)status;
    if (VG_(clo_stats))
        jg_print_shares(&jg_recording.shares, tool.machine);
    /* Empty caches leave their memory to the profile's writer. */
    jg_machine_reset(tool.machine);
    jg_channels_finish();
    jg_finish_control_line();
    jg_marks_finish(false);
    if (!jg_is_fork_of_wine())
        jg_dumps_finish();
    /* What a child or a run of benchmarks lacks may be in its parent, or be the command's to say.
     */
    if (!jg_dumped_instructions() && !tool.is_forked && !tool.options->measures_benchmarks)
        jg_explain_empty_run(tool.options);
}

static IRSB *instrument(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                        const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                        IRType host_word)
{
    (void)layout, (void)host, (void)guest_word, (void)host_word;
    IRSB *out = jg_instrument(jg_data_add_hooks(in), extents, closure->nraddr);
    jg_advice_note_block(in);
    if (tool.is_deterministic)
        jg_make_deterministic(out, closure->nraddr);
    return out;
}

static void start_client_code(ThreadId thread, ULong blocks_run)
{
    jg_resume_thread(thread);
    jg_data_resume(thread);
    jg_dumps_tick(blocks_run, jg_is_instrumenting());
    jg_discards_note_running();
}

static void stop_client_code(ThreadId thread, ULong blocks_run)
{
    (void)thread, (void)blocks_run;
    jg_settle_timing();
    jg_discards_note_stopped();
}

static void before_signal(ThreadId thread, Int signal, Bool on_alternate_stack)
{
    (void)on_alternate_stack;
    if (tool.is_deterministic)
        jg_deterministic_signal(signal);
    if (signal == VKI_SIGILL)
        jg_explain_illegal_instruction(thread);
    jg_before_signal(thread, signal);
}

static Bool handle_request(ThreadId thread, UWord *arguments, UWord *result)
{
    jg_enter_thread(thread);
    bool is_ours = jg_channels_request(arguments, result) || jg_control_request(arguments, result);
    jg_discard_renamed_native_code();
    return is_ours;
}

static void before_syscall(ThreadId thread, UInt number, UWord *arguments, UInt count)
{
    (void)count;
    jg_enter_thread(thread);
    jg_fit_thread_records();
    /* Valgrind would stop with a crash report, and leave no profile. */
    if (jg_explain_thread_limit(number, arguments)) {
        finish(1);
        VG_(exit)(1);
    }
    if (jg_may_exec(number, arguments)) {
        jg_finish_control_line();
        jg_marks_finish(true);
        jg_before_exec(number, arguments);
    }
    jg_data_before_syscall(thread, number, arguments);
    jg_channels_before_syscall(thread, number, arguments);
    jg_before_system_call(thread);
}

static void after_syscall(ThreadId thread, UInt number, UWord *arguments, UInt count, SysRes result)
{
    (void)count;
    jg_enter_thread(thread);
    jg_count_system_call(thread);
    jg_watch_fault_handlers(number, arguments);
    jg_watch_thread_names(number, arguments);
    if (number == __NR_execve || number == __NR_execveat)
        jg_exec_failed();
    jg_data_after_syscall(thread, number, arguments, result);
    jg_channels_after_syscall(thread, number, arguments, result);
    jg_control_file_after_syscall(number, arguments, result);
    jg_discard_renamed_native_code();
}

static void end_thread(ThreadId thread)
{
    jg_explain_illegal_instruction(thread);
    jg_data_end_thread(thread);
    jg_end_thread(thread);
}

static void start_child(ThreadId thread)
{
    tool.is_forked = true;
    jg_end_other_threads(thread);
    jg_data_forked(thread);
    jg_channels_forked();
    jg_forget_control_line();
    jg_marks_forked();
    jg_dumps_forked();
}

static void unmapped(Addr address, SizeT size)
{
    if (!tool.listener)
        return;
    jg_channels_unmapped(address, size);
    jg_data_unmapped(address, size);
    jg_pe_unmapped(address, size);
    jg_code_map_unmap(&tool.profile->map, address, (uint64_t)address + size);
}

/* A fixed mapping replaces what was there. */
static void mapped(Addr address, SizeT size, Bool readable, Bool writable, Bool executable,
                   ULong debug_info)
{
    (void)readable, (void)writable;
    if (!tool.listener)
        return;
    unmapped(address, size);
    jg_pe_mapped(address, size);
    jg_watch_for_wine(address);
    /* The first record may be long in coming. */
    tool.profile->blocks.expects_timestamps |= executable && jg_is_jitdump_marker(address);
    if (debug_info) {
        jg_channels_object_mapped();
        jg_data_object_mapped();
    }
}

/* Valgrind reports the old range as unmapped afterwards. */
static void remapped(Addr from, Addr to, SizeT size)
{
    unmapped(to, size);
    jg_data_remapped(from, to, size);
    tool.listener->move(tool.listener->context,
                        &(struct jg_code_move){.from = from, .to = to, .size = size});
}

static void protection_changed(Addr address, SizeT size, Bool readable, Bool writable,
                               Bool executable)
{
    jg_data_protection_changed(address, size);
    jg_follow_protection(address, size, readable, writable, executable);
}

static void register_events(void)
{
    VG_(track_start_client_code)(start_client_code);
    VG_(track_stop_client_code)(stop_client_code);
    VG_(track_pre_thread_ll_exit)(end_thread);
    VG_(track_pre_deliver_signal)(before_signal);
    VG_(track_post_deliver_signal)(jg_after_signal);
    VG_(needs_client_requests)(handle_request);
    VG_(needs_syscall_wrapper)(before_syscall, after_syscall);
    VG_(atfork)(NULL, NULL, start_child);
    VG_(track_new_mem_mmap)(mapped);
    VG_(track_die_mem_munmap)(unmapped);
    VG_(track_die_mem_brk)(unmapped);
    VG_(track_copy_mem_remap)(remapped);
    VG_(track_change_mem_mprotect)(protection_changed);
}

static void set_valgrind_defaults(void)
{
    /* JIT code may fault on purpose. So may other code, once the client has a handler. */
    VG_(clo_vex_control).iropt_register_updates_default = VexRegUpdAllregsAtMemAccess;
    VG_(clo_px_file_backed) = VexRegUpdSpAtMemAccess;
    VG_(clo_smc_check) = 0;
    /* The default lock starves background threads, such as those that compile. */
    VG_(clo_fair_sched) = 2;
    VG_(clo_keep_debuginfo) = True;
    /* Otherwise several functions share one name, and seem to call themselves. */
    VG_(clo_show_below_main) = True;
}

static void register_tool(void)
{
    VG_(details_name)("jitgrind");
    VG_(details_version)(PACKAGE_VERSION);
    VG_(details_description)("a cache and branch profiler that knows JIT code");
    VG_(details_copyright_author)("Free software under the GNU GPL, version 2 or later.");
    VG_(details_bug_reports_to)("the jitgrind project");
    VG_(details_avg_translation_sizeB)(AVERAGE_TRANSLATION_SIZE);
    VG_(basic_tool_funcs)(start, instrument, finish);
    register_events();
    set_valgrind_defaults();
    jg_options_register();
    jg_discards_register();
}

VG_DETERMINE_INTERFACE_VERSION(register_tool)
