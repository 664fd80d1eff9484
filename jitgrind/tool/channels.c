#include "tool/channels.h"

#include "base/text.h"
#include "formats/jitdump_lines.h"
#include "formats/requests.h"
#include "tool/arch.h"
#include "tool/channel_parts.h"
#include "tool/client_memory.h"

enum {
    MAX_LINE_OFFSET = 256
};

static struct jg_channel_settings settings = {
    .perf_map = true,
    .jitdump = true,
    .gdb = true,
    .line_offset = JG_LINE_OFFSET_AUTO,
};

static struct jg_objects objects = {.machine = JG_ARCH_ELF_MACHINE};
static struct jg_requests requests = {.objects = &objects, .view = jg_client_view};

static const char *parse_line_offset(void *field, const char *value)
{
    uint64_t *offset = field;
    if (jg_text_equal(value, "auto"))
        *offset = JG_LINE_OFFSET_AUTO;
    else if (jg_option_parse_number(offset, value) || *offset > MAX_LINE_OFFSET)
        return "expected auto, or a decimal number from 0 to 256";
    return NULL;
}

#define FIELD(name) offsetof(struct jg_channel_settings, name)

const struct jg_option jg_channel_options[] = {
    {"--perf-map", "yes|no", "take names from perf-PID.map [yes]", jg_option_parse_flag,
     FIELD(perf_map)},
    {"--jitdump", "yes|no", "take names and lines from jit-PID.dump [yes]", jg_option_parse_flag,
     FIELD(jitdump)},
    {"--jitdump-line-offset", "auto|<bytes>", "what the JIT adds to line addresses [auto]",
     parse_line_offset, FIELD(line_offset)},
    {"--gdb-jit", "yes|no", "take objects from the GDB JIT interface [yes]", jg_option_parse_flag,
     FIELD(gdb)},
    {"--symbolizer", "<program>", "what reads the objects' DWARF [the installed one]",
     jg_option_parse_text, FIELD(symbolizer)},
    {0},
};

bool jg_channels_apply_option(const char *argument, const char **problem)
{
    return jg_option_apply(jg_channel_options, &settings, argument, problem);
}

void jg_channels_start(const struct jg_code_listener *listener)
{
    objects.listener = listener;
    requests.listener = listener;
    jg_channel_files_start(&settings, listener);
    jg_channel_lines_start(settings.symbolizer, &objects);
    if (settings.gdb)
        jg_channel_gdb_start(&objects);
}

bool jg_channels_request(const UWord *arguments, UWord *result)
{
    const uint64_t words[4] = {arguments[0], arguments[1], arguments[2], arguments[3]};
    long outcome = jg_requests_handle(&requests, words);
    if (outcome)
        *result = (UWord)outcome;
    return outcome != 0;
}
