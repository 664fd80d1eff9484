/* Names PyPy's loops and bridges from its own log, line by line as it is written:
 *
 *     LD_PRELOAD=libjitgrind-pypy.so PYPYLOG=jit-backend-addr:/dev/jitgrind pypy ...
 *
 * No such device exists: this library answers PyPy's fopen of it. An entry is a heading, then
 * addresses:
 *
 *     Loop 1 (NAME;FILE:FIRST-LAST~#8 FOR_ITER) has address 0x... to 0x... (bootstrap 0x...)
 *     bridge out of Guard 0x... has address 0x... to 0x...
 *              end: 0x...
 */
#include <dlfcn.h>
#include <inttypes.h>
#include <stdbool.h>

#include "agent.h"

#define LOG_PATH "/dev/jitgrind"

enum {
    MAX_LINE = 8192 /* PyPy writes no long lines; one that is longer is ignored */
};

struct log {
    char line[MAX_LINE];
    size_t length;

    /* The entry whose heading has been read. */
    uintptr_t start;
    const char *tier;
    char name[MAX_LINE];
    char file[MAX_LINE];
    unsigned first_line;
};

static uintptr_t address_after(const char *line, const char *label)
{
    const char *found = strstr(line, label);
    return found ? (uintptr_t)strtoull(found + strlen(label), NULL, 16) : 0;
}

/* Loops that are not Python code, such as a regular expression's, keep PyPy's own description. */
static void read_loop_name(struct log *log, char *description)
{
    char *file = strchr(description, ';');
    char *position = file ? strstr(file, "~#") : NULL;
    char *lines = position ? memrchr(file, ':', position - file) : NULL;
    if (!lines) {
        snprintf(log->name, sizeof log->name, "%s", *description ? description : "loop");
        return;
    }
    *file++ = *lines++ = '\0';
    log->first_line = (unsigned)strtoul(lines, NULL, 10);
    snprintf(log->file, sizeof log->file, "%s", file);
    snprintf(log->name, sizeof log->name, "%s %s:%u", description, basename(file), log->first_line);
}

static void read_heading(struct log *log, char *line, char *addresses)
{
    char *description = strchr(line, '(');
    log->file[0] = '\0';
    if (strncmp(line, "Loop ", strlen("Loop ")) == 0 && description && description < addresses) {
        log->start = address_after(addresses, "(bootstrap ");
        log->tier = "loop";
        addresses[-1] = '\0'; /* the closing parenthesis */
        read_loop_name(log, description + 1);
    } else {
        /* The log does not say which loop the guard belongs to. */
        log->start = address_after(addresses, "address ");
        log->tier = NULL;
        snprintf(log->name, sizeof log->name, "bridge");
    }
}

static void announce(const struct log *log, uintptr_t end)
{
    struct jitgrind_code code = {.struct_size = sizeof code,
                                 .address = log->start,
                                 .size = end - log->start,
                                 .name = JITGRIND_POINTER(log->name),
                                 .tier = JITGRIND_POINTER(log->tier)};
    JITGRIND_CODE_LOAD_EX(&code);
    struct line_table table = {0};
    if (log->file[0])
        line_table_add_row(&table, 0, log->file, log->first_line, 0);
    line_table_finish(&table, log->start);
}

static void read_line(struct log *log, char *line)
{
    char *addresses = strstr(line, " has address 0x");
    uintptr_t end = address_after(line, " end: ");
    if (addresses) {
        read_heading(log, line, addresses);
    } else if (log->start && end > log->start) {
        announce(log, end);
        log->start = 0;
    }
}

static ssize_t take_text(void *cookie, const char *text, size_t size)
{
    struct log *log = cookie;
    for (size_t i = 0; i < size; i++) {
        bool fits = log->length < MAX_LINE;
        if (text[i] == '\n') {
            log->line[fits ? log->length : 0] = '\0';
            log->length = 0;
            read_line(log, log->line);
        } else if (fits) {
            log->line[log->length++] = text[i];
        }
    }
    return (ssize_t)size;
}

static FILE *open_file(const char *function, const char *path, const char *mode)
{
    static struct log log;
    if (!path || strcmp(path, LOG_PATH) != 0)
        return ((__typeof__(fopen) *)dlsym(RTLD_NEXT, function))(path, mode);
    FILE *stream = allocated(fopencookie(&log, "w", (cookie_io_functions_t){.write = take_text}));
    setvbuf(stream, NULL, _IOLBF, 0);
    return stream;
}

/* The C library has its own names for the parameters.
 * NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

EXPORTED FILE *fopen(const char *path, const char *mode)
{
    return open_file("fopen", path, mode);
}

EXPORTED FILE *fopen64(const char *path, const char *mode)
{
    return open_file("fopen64", path, mode);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
