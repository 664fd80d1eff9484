#include "tool/dump/dumps.h"

#include "pub_tool_clientstate.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"
#include "pub_tool_vki.h"
#include "pub_tool_xarray.h"

#include "base/text.h"
#include "formats/hints.h"
#include "tool/dump/output_file.h"
#include "tool/dump/part_writer.h"
#include "tool/valgrind/clock.h"
#include "tool/valgrind/private.h"

enum {
    BLOCKS_BETWEEN_CLOCK_READINGS = 200000,
    PROGRESS_INTERVAL = 500, /* in milliseconds */
    BRIEF_RUN = 1000000,     /* in instructions */
};

static struct {
    struct jg_dump_settings settings;
    struct jg_profile *profile;
    struct jg_machine *machine;
    struct jg_data *data;
    uint64_t blocks_run;
    struct jg_sink path;
    struct jg_sink part_path;
    const char *progress_path;
    uint32_t parts;
    bool has_exec_part;
    bool has_failed;
    bool is_reserved;
    bool has_warned_of_reservation;
    struct jg_summary summary;
    uint64_t instructions_at_fork;
    uint64_t blocks_at_dump;
    uint64_t blocks_at_clock;
    uint64_t checkpoint_time; /* these two in milliseconds */
    uint64_t progress_time;
} dumps;

static uint64_t milliseconds(void)
{
    return jg_monotonic_time() / 1000000;
}

static void write_progress(void)
{
    struct jg_output_file file;
    jg_output_open(&file, dumps.progress_path, false);
    jg_put_decimal(&file.sink, jg_profile_instructions(dumps.profile));
    jg_put_char(&file.sink, '\n');
    if (!jg_output_close(&file, true))
        dumps.progress_path = NULL;
    dumps.progress_time = milliseconds();
}

/* A name without %p belongs to the first process. The others add their ID to it. */
static void name_process(void)
{
    HChar *path = VG_(expand_file_name)("--jitgrind-out-file", dumps.settings.out_file);
    dumps.path.buffer.count = 0;
    jg_put_text(&dumps.path, path);
    if (dumps.settings.continuation.first_process != (uint64_t)VG_(getpid)() &&
        !VG_(strstr)(dumps.settings.out_file, "%p") && !jg_is_special_file(path)) {
        jg_put_text(&dumps.path, ".pid");
        jg_put_decimal(&dumps.path, (uint64_t)VG_(getpid)());
    }
    VG_(free)(path);
    dumps.checkpoint_time = milliseconds();
    if (dumps.settings.progress_file) {
        dumps.progress_path =
            VG_(expand_file_name)("--progress-file", dumps.settings.progress_file);
        write_progress();
    }
}

void jg_dumps_start(const struct jg_dump_settings *settings, struct jg_profile *profile,
                    struct jg_machine *machine, struct jg_data *data)
{
    dumps.data = data;
    dumps.settings = *settings;
    dumps.profile = profile;
    dumps.machine = machine;
    jg_part_writer_start(&dumps.settings, profile, machine, data);
    if (!dumps.settings.continuation.first_process)
        dumps.settings.continuation.first_process = (uint64_t)VG_(getpid)();
    dumps.parts = (uint32_t)dumps.settings.continuation.parts;
    name_process();
    /* Opening a pipe would wait for its reader, and closing it would send that away. */
    if (jg_is_special_file(jg_sink_text(&dumps.path)))
        return;
    struct jg_output_file file;
    jg_output_open(&file, jg_sink_text(&dumps.path), false);
    if (!jg_output_close(&file, false))
        VG_(exit)(1);
}

static const char *part_path(uint32_t number)
{
    const char *path = jg_sink_text(&dumps.path);
    if (jg_is_special_file(path))
        return path;
    dumps.part_path.buffer.count = 0;
    jg_put_text(&dumps.part_path, path);
    jg_put_char(&dumps.part_path, '.');
    jg_put_decimal(&dumps.part_path, number);
    return jg_sink_text(&dumps.part_path);
}

static const char *next_part_path(void)
{
    return part_path(dumps.parts + 1);
}

static bool write_part(const char *path, const char *trigger, uint64_t iterations, bool is_last)
{
    struct jg_part_request request = {
        path, trigger, dumps.parts + 1, dumps.settings.combine_dumps, iterations, is_last};
    struct jg_summary summary = dumps.summary;
    if (!jg_write_part(&request, &summary))
        return false;
    dumps.summary = summary;
    dumps.parts++;
    return true;
}

static void zero(void)
{
    jg_profile_zero(dumps.profile);
    jg_machine_zero_evictions(dumps.machine);
    if (dumps.data)
        jg_data_zero(dumps.data);
}

static bool dump(const char *trigger, const char *detail, uint64_t iterations)
{
    struct jg_sink text = {0};
    jg_put_text(&text, trigger);
    jg_put_text(&text, detail ? detail : "");
    const char *path = dumps.settings.combine_dumps ? jg_sink_text(&dumps.path) : next_part_path();
    bool is_written = write_part(path, jg_sink_text(&text), iterations, false);
    if (is_written)
        zero();
    dumps.has_failed |= !is_written;
    dumps.blocks_at_dump = dumps.blocks_run;
    jg_sink_close(&text);
    return is_written;
}

void jg_reserve_profile(bool reserves)
{
    dumps.is_reserved = reserves;
}

static bool is_reserved(void)
{
    if (dumps.is_reserved && !dumps.has_warned_of_reservation)
        jg_warn("with --benchmarks=yes, a dump or zero after the first mark is ignored");
    dumps.has_warned_of_reservation |= dumps.is_reserved;
    return dumps.is_reserved;
}

void jg_zero(void)
{
    if (!is_reserved())
        zero();
}

bool jg_dump(const char *trigger, const char *detail)
{
    return !is_reserved() && dump(trigger, detail, 0);
}

const char *jg_dump_iterations(const char *trigger, const char *detail, uint64_t iterations)
{
    return dump(trigger, detail, iterations) ? part_path(dumps.parts) : NULL;
}

const char *jg_record_path(bool is_before_exec)
{
    static struct jg_sink path;
    if (jg_is_special_file(jg_sink_text(&dumps.path)))
        jg_fail("--benchmarks=yes needs a regular file for the profile");
    path.buffer.count = 0;
    jg_put_side_stem(&path, is_before_exec ? part_path(dumps.parts) : jg_sink_text(&dumps.path));
    jg_put_text(&path, ".bench");
    return jg_sink_text(&path);
}

void jg_dumps_fail(void)
{
    dumps.has_failed = true;
}

void jg_act_on_rule(enum jg_action action, const struct jg_function *function)
{
    if (action == JG_ZERO_BEFORE)
        jg_zero();
    else
        jg_dump(action == JG_DUMP_BEFORE ? "--dump-before=" : "--dump-after=", function->name);
}

/* Writes the counts without zeroing them. */
static void write_snapshot(const char *path, const char *trigger)
{
    struct jg_part_request request = {path, trigger, dumps.parts + 1, false, 0, false};
    dumps.has_failed |= !jg_write_part(&request, NULL);
}

void jg_dumps_tick(uint64_t blocks_run, bool is_instrumenting)
{
    dumps.blocks_run = blocks_run;
    uint64_t interval = dumps.settings.dump_every_bb;
    if (interval && is_instrumenting && dumps.blocks_run - dumps.blocks_at_dump >= interval)
        jg_dump("--dump-every-bb", NULL);
    if (dumps.blocks_run - dumps.blocks_at_clock < BLOCKS_BETWEEN_CLOCK_READINGS ||
        !(dumps.progress_path || dumps.settings.checkpoint_seconds))
        return;
    dumps.blocks_at_clock = dumps.blocks_run;
    uint64_t now = milliseconds();
    if (dumps.progress_path && now - dumps.progress_time >= PROGRESS_INTERVAL)
        write_progress();
    if (dumps.settings.checkpoint_seconds &&
        (now - dumps.checkpoint_time) / 1000 >= dumps.settings.checkpoint_seconds) {
        write_snapshot(jg_sink_text(&dumps.path), "Checkpoint");
        dumps.checkpoint_time = milliseconds();
    }
}

uint32_t jg_dump_count(void)
{
    return dumps.parts;
}

uint64_t jg_dumped_instructions(void)
{
    return dumps.summary.totals[JG_IR];
}

uint64_t jg_blocks_run(void)
{
    return dumps.blocks_run;
}

void jg_dumps_forked(void)
{
    jg_zero();
    dumps.instructions_at_fork = jg_profile_instructions(dumps.profile);
    dumps.parts = 0;
    dumps.has_failed = false;
    dumps.summary = (struct jg_summary){0};
    jg_forget_combined_parts();
    name_process();
}

static void pass_on(struct jg_sink *option)
{
    HChar *copy = VG_(strdup)("jitgrind", jg_sink_text(option));
    VG_(addToXA)(VG_(args_for_valgrind), &copy);
    option->buffer.count = 0;
}

/* The new program may start in another folder, and must not reuse this one's part numbers. */
static void pass_on_names(uint32_t parts)
{
    struct jg_sink option = {0};
    jg_put_text(&option, "--jitgrind-out-file=");
    if (dumps.settings.out_file[0] != '/' && !jg_text_after(dumps.settings.out_file, "%q")) {
        for (const char *next = VG_(get_startup_wd)(); *next; next++)
            jg_put_bytes(&option, *next == '%' ? "%%" : next, *next == '%' ? 2 : 1);
        jg_put_char(&option, '/');
    }
    jg_put_text(&option, dumps.settings.out_file);
    pass_on(&option);
    jg_put_text(&option, "--continue-after-exec=");
    jg_put_decimal(&option, dumps.settings.continuation.first_process);
    jg_put_char(&option, ',');
    jg_put_decimal(&option, parts);
    pass_on(&option);
    jg_sink_close(&option);
}

/* Children that become other programs are common, and mostly of no interest. */
static bool loses_the_program(void)
{
    return !VG_(clo_trace_children) &&
           dumps.settings.continuation.first_process == (uint64_t)VG_(getpid)();
}

static const char *exec_trigger(void)
{
    return loses_the_program() ? "Exec, not followed" : "Exec";
}

/* A program that is followed starts a combined file of its own, so this one's moves aside. */
static void combine_before_exec(void)
{
    jg_dump(exec_trigger(), NULL);
    if (!VG_(clo_trace_children))
        return;
    dumps.has_exec_part = jg_output_rename(jg_sink_text(&dumps.path), part_path(dumps.parts));
    dumps.has_failed |= !dumps.has_exec_part;
    pass_on_names(dumps.parts);
}

void jg_dumps_before_exec(bool skips_if_brief)
{
    if (skips_if_brief && !dumps.parts &&
        jg_profile_instructions(dumps.profile) - dumps.instructions_at_fork < BRIEF_RUN) {
        pass_on_names(0);
        return;
    }
    if (loses_the_program() && VG_(clo_verbosity))
        jg_warn("the program is replacing itself by exec, and the profile ends here. To follow it, "
                "add --trace-children=yes");
    if (dumps.settings.combine_dumps) {
        combine_before_exec();
        return;
    }
    /* The call may yet fail, so the counts stay. */
    dumps.has_exec_part = VG_(clo_trace_children);
    write_snapshot(dumps.has_exec_part ? next_part_path() : jg_sink_text(&dumps.path),
                   exec_trigger());
    if (dumps.has_exec_part)
        pass_on_names(dumps.parts + 1);
}

void jg_dumps_exec_failed(void)
{
    if (dumps.has_exec_part && dumps.settings.combine_dumps)
        dumps.has_failed |= !jg_output_rename(part_path(dumps.parts), jg_sink_text(&dumps.path));
    else if (dumps.has_exec_part)
        jg_remove_part(next_part_path());
    dumps.has_exec_part = false;
}

static void print_summary(void)
{
    struct jg_sink text = {0};
    jg_write_summary(&dumps.summary, jg_naming_hint(VG_(args_the_exename)), &text);
    if (dumps.settings.describe_run)
        dumps.settings.describe_run(&text);
    VG_(umsg)("%s", jg_sink_text(&text));
    VG_(umsg)("Profile: %s\n", jg_sink_text(&dumps.path));
    jg_sink_close(&text);
}

void jg_dumps_finish(void)
{
    uint64_t start = milliseconds();
    if (!write_part(jg_sink_text(&dumps.path), "Program termination", 0, true))
        VG_(exit)(1);
    if (VG_(clo_stats))
        jg_warn("profile written in %llu ms", (unsigned long long)(milliseconds() - start));
    if (VG_(clo_verbosity))
        print_summary();
    if (dumps.has_failed)
        VG_(exit)(1);
}
