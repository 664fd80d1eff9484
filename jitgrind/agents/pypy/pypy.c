/* Names PyPy's loops and bridges from its own log, line by line as it is written:
 *
 *     LD_PRELOAD=libjitgrind-pypy.so PYPYLOG=jit-backend-addr:/dev/jitgrind pypy ...
 *
 * No such device exists: this library answers PyPy's fopen of it. An entry is a heading, then
 * addresses:
 *
 *     Loop 1 (NAME;FILE:FIRST-LINE~#8 FOR_ITER) has address 0x... to 0x... (bootstrap 0x...)
 *     bridge out of Guard 0x... has address 0x... to 0x...
 *         gc table: 0x...
 *              end: 0x...
 */
#include <dlfcn.h>
#include <inttypes.h>
#include <stdbool.h>

#include "agent.h"

#define LOG_PATH "/dev/jitgrind"

enum {
    MAX_LINE = 8192,     /* a longer line is ignored */
    RECENT_TRACES = 512, /* how far back a bridge's parent is looked for */
};

/* Where a loop starts. Its bridges share this. */
struct origin {
    char *name;
    char *file; /* or NULL */
    unsigned line;
};

/* A loop or a bridge. Before its code is a table of the objects that the code refers to. */
struct trace {
    const struct origin *origin;
    const char *tier;
    uintptr_t table;
    uintptr_t start;
};

struct log {
    char line[MAX_LINE];
    size_t length;
    struct trace current; /* the one whose heading has been read */
    struct trace recent[RECENT_TRACES];
    size_t trace_count;
};

static uintptr_t address_after(const char *line, const char *label)
{
    const char *found = strstr(line, label);
    return found ? (uintptr_t)strtoull(found + strlen(label), NULL, 16) : 0;
}

/* Loops that are not Python code, such as a regular expression's, keep PyPy's own description. */
static const struct origin *read_origin(char *description)
{
    struct origin *origin = allocated(calloc(1, sizeof *origin));
    char *file = strchr(description, ';');
    char *position = file ? strstr(file, "~#") : NULL;
    char *lines = position ? memrchr(file, ':', position - file) : NULL;
    if (!lines || sscanf(lines, ":%*u-%u", &origin->line) != 1) {
        origin->name = allocated(strdup(*description ? description : "loop"));
        return origin;
    }
    *file++ = *lines = '\0';
    origin->file = allocated(strdup(file));
    if (asprintf(&origin->name, "%s %s:%u", description, basename(file), origin->line) < 0)
        allocated(NULL);
    return origin;
}

/* The log names a guard by the address of its object, which is in the table of the trace that has
 * the guard. PyPy never unmaps such a table. */
static const struct origin *origin_of_guard(const struct log *log, uintptr_t guard)
{
    static const struct origin unknown = {.name = "unknown loop"};
    for (size_t age = 1; age <= log->trace_count && age <= RECENT_TRACES; age++) {
        const struct trace *trace = &log->recent[(log->trace_count - age) % RECENT_TRACES];
        for (uintptr_t slot = trace->table; slot && slot < trace->start; slot += sizeof slot)
            if (*(const uintptr_t *)slot == guard)
                return trace->origin;
    }
    return &unknown;
}

static struct trace read_heading(const struct log *log, char *line, char *addresses)
{
    uintptr_t guard = address_after(line, "bridge out of Guard ");
    char *description = memchr(line, '(', addresses - line);
    if (!description)
        return (struct trace){origin_of_guard(log, guard), "bridge",
                              .start = address_after(addresses, "address ")};
    addresses[-1] = '\0'; /* the closing parenthesis */
    return (struct trace){read_origin(description + 1), "loop",
                          .start = address_after(addresses, "(bootstrap ")};
}

static void announce(const struct trace *trace, uintptr_t end)
{
    announce_on_one_line(trace->start, end - trace->start, trace->origin->name, trace->tier,
                         trace->origin->file, trace->origin->line);
}

static void read_line(struct log *log, char *line)
{
    char *addresses = strstr(line, " has address 0x");
    uintptr_t table = address_after(line, " gc table: ");
    uintptr_t end = address_after(line, " end: ");
    if (addresses) {
        log->current = read_heading(log, line, addresses);
    } else if (table) {
        log->current.table = table;
    } else if (log->current.start && end > log->current.start) {
        announce(&log->current, end);
        log->recent[log->trace_count++ % RECENT_TRACES] = log->current;
        log->current.start = 0;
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
