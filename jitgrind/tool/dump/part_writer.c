#include "tool/dump/part_writer.h"

#include "pub_tool_basics.h"

#include "pub_tool_clientstate.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_xarray.h"

#include "output/code_image.h"
#include "output/data_file.h"
#include "output/stacks.h"
#include "tool/arch/arch.h"
#include "tool/channels/channels.h"
#include "tool/dump/side_files.h"

typedef JG_VECTOR(struct jg_eviction) eviction_list;

static struct {
    const struct jg_dump_settings *settings;
    struct jg_profile *profile;
    struct jg_machine *machine;
    struct jg_data *data;   /* or NULL */
    bool has_combined_file; /* to which later parts are added */
} writer;

void jg_part_writer_start(const struct jg_dump_settings *settings, struct jg_profile *profile,
                          struct jg_machine *machine, struct jg_data *data)
{
    writer.data = data;
    writer.settings = settings;
    writer.profile = profile;
    writer.machine = machine;
}

void jg_forget_combined_parts(void)
{
    writer.has_combined_file = false;
}

static void take_lines(void *region, const struct jg_line_table *lines)
{
    jg_code_map_set_lines(&writer.profile->map, region, lines, 0);
}

/* Only code that ran is worth the helper's time. */
static void resolve_lines(const struct jg_report *report)
{
    JG_EACH (placement, &report->layout.placements) {
        struct jg_region *origin = (struct jg_region *)(*placement)->origin;
        if (origin->object && !origin->has_asked_for_lines)
            jg_channels_want_lines(origin->object, jg_region_start(origin), origin->size, origin);
        origin->has_asked_for_lines = origin->object != 0;
    }
    jg_channels_resolve_lines(take_lines);
}

static void note_eviction(void *context, uint64_t evictor, uint64_t victim, uint64_t count)
{
    struct jg_profile *profile = writer.profile;
    const struct jg_counters *from =
        jg_visible_site((const struct jg_counters *)(uintptr_t)evictor);
    const struct jg_counters *to = jg_visible_site((const struct jg_counters *)(uintptr_t)victim);
    JG_PUSH((eviction_list *)context, (struct jg_eviction){jg_owner_of(profile, from, 0),
                                                           jg_owner_of(profile, to, 0), count});
}

static int compare_pairs(const void *left_item, const void *right_item)
{
    const struct jg_eviction *left = left_item;
    const struct jg_eviction *right = right_item;
    int order = JG_ORDER((uintptr_t)left->evictor->function, (uintptr_t)right->evictor->function);
    return order ? order
                 : JG_ORDER((uintptr_t)left->victim->function, (uintptr_t)right->victim->function);
}

static void gather_evictions(eviction_list *evictions)
{
    jg_machine_visit_evictions(writer.machine, note_eviction, evictions);
    JG_SORT(evictions, compare_pairs);
    size_t kept = 0;
    JG_EACH (eviction, evictions) {
        if (kept && !compare_pairs(&evictions->items[kept - 1], eviction))
            evictions->items[kept - 1].count += eviction->count;
        else
            evictions->items[kept++] = *eviction;
    }
    evictions->count = kept;
}

static void put_command(struct jg_sink *sink)
{
    jg_put_text(sink, VG_(args_the_exename));
    for (Word i = 0; i < VG_(sizeXA)(VG_(args_for_client)); i++) {
        jg_put_char(sink, ' ');
        jg_put_text(sink, *(const HChar **)VG_(indexXA)(VG_(args_for_client), i));
    }
}

static void put_thread_suffix(struct jg_sink *path, uint32_t thread)
{
    if (thread) {
        jg_put_text(path, thread < 10 ? "-0" : "-");
        jg_put_decimal(path, thread);
    }
}

void jg_put_side_stem(struct jg_sink *sink, const char *profile)
{
    jg_put_text(sink, VG_(dirname)(profile));
    jg_put_text(sink, "/jit.");
    jg_put_text(sink, VG_(basename)(profile));
}

/* Returns the file's name, pooled. */
static const char *open_side_file(struct jg_output_file *file, const struct jg_report *report,
                                  const struct jg_part *part, const char *profile,
                                  const char *extension)
{
    struct jg_sink path = {0};
    jg_put_side_stem(&path, profile);
    if (part->is_combined) {
        jg_put_char(&path, '.');
        jg_put_decimal(&path, part->number);
        put_thread_suffix(&path, report->thread);
    }
    jg_put_text(&path, extension);
    const char *pooled = jg_name(&writer.profile->map.names, jg_sink_text(&path));
    jg_sink_close(&path);
    jg_side_file_open(file, pooled, profile);
    return jg_name(&writer.profile->map.names, VG_(basename)(pooled));
}

static bool write_image(const struct jg_report *report, struct jg_part *part, const char *profile)
{
    struct jg_output_file file;
    part->image = open_side_file(&file, report, part, profile, ".elf");
    jg_write_code_image(report, JG_ARCH_ELF_MACHINE, &file.sink);
    bool is_written = jg_output_close(&file, true);
    part->image_checksum = file.checksum;
    return is_written;
}

static bool write_stacks(const struct jg_report *report, struct jg_part *part, const char *profile)
{
    struct jg_output_file file;
    part->stacks = open_side_file(&file, report, part, profile, ".stacks");
    jg_write_stacks(report, part, &file.sink);
    bool is_written = jg_output_close(&file, true);
    part->stacks_checksum = file.checksum;
    return is_written;
}

static bool write_data(const struct jg_report *report, struct jg_part *part, const char *profile)
{
    struct jg_output_file file;
    part->data = open_side_file(&file, report, part, profile, ".data");
    jg_write_data(report, part, writer.data, &file.sink);
    bool is_written = jg_output_close(&file, true);
    part->data_checksum = file.checksum;
    return is_written;
}

static bool write_profile(const struct jg_report *report, const struct jg_part *part,
                          const char *path)
{
    struct jg_output_file file;
    jg_output_open(&file, path, !part->starts_file);
    jg_write_callgrind(report, part, &file.sink);
    bool is_written = jg_output_close(&file, true);
    writer.has_combined_file |= part->is_combined && is_written;
    return is_written;
}

static bool write_report(const struct jg_report *report, const struct jg_part_request *request,
                         struct jg_part part)
{
    bool is_special = jg_is_special_file(request->path);
    struct jg_sink path = {0};
    jg_put_text(&path, request->path);
    if (!request->is_combined && !is_special)
        put_thread_suffix(&path, report->thread);
    bool is_written = true;
    if (jg_needs_image(report) && !is_special)
        is_written = write_image(report, &part, jg_sink_text(&path));
    if (writer.profile->settings.records_stacks && !is_special)
        is_written = is_written && write_stacks(report, &part, jg_sink_text(&path));
    if (writer.data && !is_special)
        is_written = is_written && write_data(report, &part, jg_sink_text(&path));
    part.starts_file = !request->is_combined || !writer.has_combined_file;
    is_written = is_written && write_profile(report, &part, jg_sink_text(&path));
    jg_sink_close(&path);
    return is_written;
}

static bool write_thread(uint32_t thread, const struct jg_part_request *request,
                         struct jg_part *part, struct jg_summary *summary)
{
    struct jg_report report;
    jg_report_build(&report, writer.profile, thread);
    resolve_lines(&report);
    bool is_written = write_report(&report, request, *part);
    if (summary)
        jg_summary_add(summary, &report, writer.machine->centicycles);
    jg_report_free(&report);
    part->eviction_count = 0; /* threads share the caches, so the first file has them all */
    part->is_later_thread = true;
    return is_written;
}

static bool write_threads(const struct jg_part_request *request, struct jg_part *part,
                          struct jg_summary *summary)
{
    if (!writer.profile->settings.separates_threads)
        return write_thread(0, request, part, summary);
    const struct jg_profile *profile = writer.profile;
    bool is_written = true;
    JG_EACH (thread, &profile->threads.all)
        if ((*thread)->totals[profile->columns.of[JG_IR]] || *thread == profile->running.thread)
            is_written &= write_thread((*thread)->number, request, part, summary);
    return is_written;
}

/* Only running code looks things up in these, so they can leave their memory to the report. */
static void free_indexes(struct jg_profile *profile)
{
    jg_table_free(&profile->blocks.shapes);
    jg_table_free(&profile->edges.table);
    jg_table_free(&profile->tree.paths.table);
}

bool jg_write_part(const struct jg_part_request *request, struct jg_summary *summary)
{
    struct jg_sink command = {0};
    struct jg_sink description = {0};
    eviction_list evictions = {0};
    jg_channels_poll(true);
    jg_prepare_reports(writer.profile);
    if (request->is_last)
        free_indexes(writer.profile);
    if (writer.data)
        jg_data_settle(writer.data);
    put_command(&command);
    jg_machine_describe(writer.machine, &description);
    if (writer.settings->describe_run) {
        jg_put_text(&description, "desc: ");
        writer.settings->describe_run(&description);
    }
    if (request->iterations) {
        jg_put_text(&description, "desc: Iterations: ");
        jg_put_decimal(&description, request->iterations);
        jg_put_char(&description, '\n');
    }
    gather_evictions(&evictions);
    uint64_t unit = writer.settings->system_time_unit;
    struct jg_part part = {
        .is_combined = request->is_combined,
        .process = (uint32_t)VG_(getpid)(),
        .number = request->number,
        .creator = "jitgrind-" PACKAGE_VERSION,
        .command = jg_sink_text(&command),
        .trigger = request->trigger,
        .description = jg_sink_text(&description),
        .time_unit = unit == 1 ? "ns" : (unit == 1000 ? "us" : "ms"),
        .row_options = {writer.settings->dump_instr, writer.settings->dump_line},
        .compresses_strings = writer.settings->compress_strings,
        .compresses_positions = writer.settings->compress_pos,
        .centicycles = writer.machine->centicycles,
        .evictions = evictions.items,
        .eviction_count = evictions.count,
    };
    bool is_written = write_threads(request, &part, summary);
    JG_VECTOR_FREE(&evictions);
    jg_sink_close(&command);
    jg_sink_close(&description);
    return is_written;
}

static void remove_side_file(const char *profile, const char *extension)
{
    struct jg_sink path = {0};
    jg_put_side_stem(&path, profile);
    jg_put_text(&path, extension);
    VG_(unlink)(jg_sink_text(&path));
    jg_sink_close(&path);
}

static void remove_files(const char *base, uint32_t thread)
{
    struct jg_sink path = {0};
    jg_put_text(&path, base);
    put_thread_suffix(&path, thread);
    VG_(unlink)(jg_sink_text(&path));
    remove_side_file(jg_sink_text(&path), ".elf");
    remove_side_file(jg_sink_text(&path), ".stacks");
    remove_side_file(jg_sink_text(&path), ".data");
    jg_sink_close(&path);
}

void jg_remove_part(const char *path)
{
    if (jg_is_special_file(path))
        return;
    if (!writer.profile->settings.separates_threads)
        remove_files(path, 0);
    JG_EACH (thread, &writer.profile->threads.all)
        if (writer.profile->settings.separates_threads)
            remove_files(path, (*thread)->number);
}
