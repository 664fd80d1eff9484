/* oversized CASE: passes one limit by far. "good" then runs 3 x 10
 * instructions. */
#include "sample_code.h"

#include <fcntl.h>
#include <valgrind/jitgrind.h>

#define HUGE_SIZE (3ULL << 30)

static uint8_t *code;

static void long_name(void)
{
    enum {
        SIZE = 1 << 26
    };
    char *name = memset(map_code(SIZE + 1), 'n', SIZE);
    CHECK(JITGRIND_CODE_LOAD(code, 10, name) == JITGRIND_ERROR_TOO_LARGE);
}

static void refuse_lines(const struct jitgrind_inline_site *sites, uint32_t site_count,
                         uint32_t row_count)
{
    struct jitgrind_line row = {.line = 1};
    struct jitgrind_lines lines = {sizeof lines,
                                   JITGRIND_POINTER(code),
                                   JITGRIND_POINTER("file"),
                                   JITGRIND_POINTER(&row),
                                   JITGRIND_POINTER(sites),
                                   row_count,
                                   site_count};
    CHECK(JITGRIND_CODE_LINES(&lines) == JITGRIND_ERROR_TOO_LARGE);
}

static void line_tables(void)
{
    enum {
        DEPTH = 100000
    };
    static struct jitgrind_inline_site sites[DEPTH];
    for (uint32_t i = 0; i < DEPTH; i++)
        sites[i] = (struct jitgrind_inline_site){JITGRIND_POINTER("inlined"), .parent = i};
    refuse_lines(NULL, 0, UINT32_MAX);
    refuse_lines(sites, UINT32_MAX, 1);
    refuse_lines(sites, DEPTH, 1);
}

static void sizes(void)
{
    CHECK(JITGRIND_CODE_LOAD(code, HUGE_SIZE, "huge") == JITGRIND_ERROR_TOO_LARGE);
    CHECK(JITGRIND_OBJECT_LOAD(code, HUGE_SIZE) == JITGRIND_ERROR_TOO_LARGE);
}

/* `start`, and then 300 MiB of one letter. */
static void write_huge_file(const char *path, const void *start, size_t size)
{
    static char letters[1 << 20];
    memset(letters, 'n', sizeof letters);
    int file = open(path, O_RDWR | O_CREAT | O_TRUNC, 0600);
    CHECK(write(file, start, size) == (ssize_t)size);
    for (int i = 0; i < 300; i++)
        CHECK(write(file, letters, sizeof letters) == sizeof letters);
    CHECK(write(file, "\n", 1) == 1);
    CHECK(mmap(NULL, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE, file, 0) != MAP_FAILED);
    CHECK(JITGRIND_DUMP(NULL) > 0);
    unlink(path);
}

static void perf_map(void)
{
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    write_huge_file(path, "1000 10 name", 12);
}

static void jitdump(void)
{
    char path[64];
    uint32_t start[14] = {0x4a695444, 1, 40, 62, 0, (uint32_t)getpid(), [11] = HUGE_SIZE};
    snprintf(path, sizeof path, "jit-%d.dump", getpid());
    write_huge_file(path, start, sizeof start);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {
        {"name", long_name},    {"lines", line_tables}, {"sizes", sizes},
        {"perf-map", perf_map}, {"jitdump", jitdump},
    };
    code = map_code(4096);
    emit_nops(code, 10);
    CHECK(JITGRIND_CODE_LOAD(code, 10, "good") > 0);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (!strcmp(argv[argc - 1], cases[i].name))
            cases[i].run();
    call_code(code, 3);
    return 0;
}
