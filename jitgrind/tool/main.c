/* Registers the tool with Valgrind, and puts its parts together. */
#include "pub_tool_basics.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_options.h"
#include "pub_tool_tooliface.h"
#include "pub_tool_vki.h"

#include "tool/arch.h"
#include "tool/channels.h"
#include "tool/discards.h"
#include "tool/dumps.h"
#include "tool/instrument.h"
#include "tool/mappings.h"
#include "tool/options.h"
#include "tool/page_guards.h"
#include "tool/requests.h"
#include "tool/run.h"
#include "tool/threads.h"
#include "tool/valgrind_private.h"

enum {
    AVERAGE_TRANSLATION_SIZE = 240
};

static size_t read_host_file(const char *path, char *buffer, size_t size)
{
    Int descriptor = VG_(fd_open)(path, VKI_O_RDONLY, 0);
    if (descriptor < 0)
        return 0;
    Int count = VG_(read)(descriptor, buffer, (Int)size);
    VG_(close)(descriptor);
    return count > 0 ? (size_t)count : 0;
}

static jg_event_set counted_events(void)
{
    jg_event_set events = jg_run.machine->events;
    if (jg_options.collect_bus)
        events |= JG_BIT(JG_BUS_LOCKS);
    if (jg_options.system_time_unit)
        events |= JG_BIT(JG_SYSTEM_CALLS) | JG_BIT(JG_SYSTEM_TIME);
    if (jg_options.system_time_unit == 1)
        events |= JG_BIT(JG_SYSTEM_CPU_TIME);
    if (jg_options.count_code_stores)
        events |= JG_BIT(JG_CODE_STORES);
    return events;
}

static void start_profile(void)
{
    struct jg_profile_settings settings = {
        .events = counted_events(),
        .collects_at_start = jg_options.collect_atstart,
        .collects_jumps = jg_options.collect_jumps,
        .separates_threads = jg_options.separate_threads,
        .separate_callers = (uint32_t)jg_options.separate_callers,
        .pushed_by_call = JG_ARCH_PUSHED_BY_CALL,
        .rules = jg_options.rules.list.items,
        .rule_count = jg_options.rules.list.count,
        .act = jg_act_on_rule,
    };
    jg_profile_init(&jg_run.profile, &settings, &jg_valgrind_client);
    jg_run.profile.map.merges_versions = jg_options.merge_versions;
    jg_run.is_instrumenting = jg_options.instr_atstart;
}

static void start(void)
{
    struct jg_sink problem = {0};
    jg_options_finish();
    jg_run.machine = jg_machine_create(jg_options.machine, read_host_file, &problem);
    if (!jg_run.machine)
        jg_fail(jg_sink_text(&problem));
    /* A block has to be straight-line code that ends at each transfer. */
    VG_(clo_vex_control).iropt_unroll_thresh = 0;
    VG_(clo_vex_control).guest_chase = False;
    start_profile();
    jg_dumps_start();
    jg_channels_start(jg_announcement_listener());
}

static void finish(Int status)
{
    (void)status;
    /* Empty caches leave their memory to the profile's writer. */
    jg_machine_reset(jg_run.machine);
    jg_dumps_finish();
}

static void unmapped(Addr address, SizeT size)
{
    if (!jg_run.machine)
        return;
    jg_channels_unmapped(address, size);
    jg_code_map_unmap(&jg_run.profile.map, address, (uint64_t)address + size);
}

/* A fixed mapping replaces what was there. */
static void mapped(Addr address, SizeT size, Bool readable, Bool writable, Bool executable,
                   ULong debug_info)
{
    (void)readable, (void)writable;
    unmapped(address, size);
    /* The first record may be long in coming. */
    jg_run.profile.expects_timestamps |= executable && jg_is_jitdump_marker(address);
    if (debug_info && jg_run.machine)
        jg_channels_object_mapped();
}

/* Valgrind reports the old range as unmapped afterwards. */
static void remapped(Addr from, Addr to, SizeT size)
{
    unmapped(to, size);
    const struct jg_code_listener *listener = jg_announcement_listener();
    listener->move(listener->context, &(struct jg_code_move){.from = from, .to = to, .size = size});
}

/* Translations of read-only code have no check for changes. */
static void protection_changed(Addr address, SizeT size, Bool readable, Bool writable,
                               Bool executable)
{
    bool has_native_code =
        jg_region_within(jg_run.profile.map.native, address, (uint64_t)address + size);
    jg_guard_pages(address, size, executable,
                   readable && !has_native_code && !JG_ARCH_FLUSHES_CHANGED_CODE);
    if (writable && executable && has_native_code)
        VG_(discard_translations)(address, size, "jitgrind");
}

static void set_valgrind_defaults(void)
{
    /* JIT code may fault on purpose. So may other code, once the client has a handler. */
    VG_(clo_vex_control).iropt_register_updates_default = VexRegUpdAllregsAtMemAccess;
    VG_(clo_px_file_backed) = VexRegUpdSpAtMemAccess;
    VG_(clo_smc_check) = 0;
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
    VG_(basic_tool_funcs)(start, jg_instrument, finish);
    VG_(needs_client_requests)(jg_handle_request);
    VG_(track_new_mem_mmap)(mapped);
    VG_(track_die_mem_munmap)(unmapped);
    VG_(track_die_mem_brk)(unmapped);
    VG_(track_copy_mem_remap)(remapped);
    VG_(track_change_mem_mprotect)(protection_changed);
    set_valgrind_defaults();
    jg_options_register();
    jg_threads_register();
    jg_discards_register();
}

VG_DETERMINE_INTERFACE_VERSION(register_tool)
