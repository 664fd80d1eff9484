/* Steers the profiler as its arguments say. A number N calls `work`, for 2 * N + 1 instructions. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <valgrind/callgrind.h>
#include <valgrind/jitgrind.h>

#include "stress/work.h"

WORK(work);
WORK(other);

/* Cachegrind's two requests, which the header of Valgrind 3.19 lacks. */
#define CACHEGRIND_REQUEST(number)                                                                 \
    VALGRIND_DO_CLIENT_REQUEST_STMT(VG_USERREQ_TOOL_BASE('C', 'G') + (number), 0, 0, 0, 0, 0)

static NOINLINE void inner(void)
{
    CALLGRIND_START_INSTRUMENTATION;
    work(100);
}

static NOINLINE void outer(void)
{
    inner();
    other(10);
}

static NOINLINE void run_jit_code(void)
{
    unsigned char *code =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int round = 0; round < 3; round++) {
        code[0] = 0x90;
        code[1] = 0xc3;
        JITGRIND_CODE_LOAD(code, 2, "compiled");
        ((void (*)(void))code)();
    }
}

static void print_counter(const char *event)
{
    uint64_t value = 0;
    long result = JITGRIND_READ_COUNTER(event, &value);
    printf("%ld %llu\n", result, (unsigned long long)value);
}

/* Two readings around `work`, with nothing else between that depends on N. */
static NOINLINE uint64_t measure(long count)
{
    uint64_t before = 0;
    uint64_t after = 0;
    JITGRIND_READ_COUNTER("Ir", &before);
    work(count);
    JITGRIND_READ_COUNTER("Ir", &after);
    return after - before;
}

static void wait_for_input(void)
{
    char byte = 0;
    if (write(1, "ready\n", 6) != 6 || read(0, &byte, 1) != 1)
        exit(2);
}

static void foreign_request(const char *word)
{
    if (!strcmp(word, "dump"))
        CALLGRIND_DUMP_STATS;
    if (!strcmp(word, "dump-at"))
        CALLGRIND_DUMP_STATS_AT("first\nlabel");
    if (!strcmp(word, "zero"))
        CALLGRIND_ZERO_STATS;
    if (!strcmp(word, "toggle"))
        CALLGRIND_TOGGLE_COLLECT;
    if (!strcmp(word, "start"))
        CALLGRIND_START_INSTRUMENTATION;
    if (!strcmp(word, "stop"))
        CALLGRIND_STOP_INSTRUMENTATION;
    if (!strcmp(word, "cg-start"))
        CACHEGRIND_REQUEST(0);
    if (!strcmp(word, "cg-stop"))
        CACHEGRIND_REQUEST(1);
}

static void own_request(const char *word)
{
    if (!strcmp(word, "on"))
        JITGRIND_COLLECT_ON();
    if (!strcmp(word, "off"))
        JITGRIND_COLLECT_OFF();
    if (!strcmp(word, "jg-start"))
        JITGRIND_INSTRUMENT_ON();
    if (!strcmp(word, "jg-stop"))
        JITGRIND_INSTRUMENT_OFF();
    if (!strcmp(word, "jg-zero"))
        JITGRIND_ZERO();
    if (!strcmp(word, "jg-dump"))
        JITGRIND_DUMP("own");
    if (!strcmp(word, "bad-dump"))
        printf("%ld\n", JITGRIND_DUMP(8));
    if (!strcmp(word, "version"))
        printf("%ld\n", JITGRIND_VERSION());
    if (!strcmp(word, "measure"))
        printf("%llu\n", (unsigned long long)(measure(1100) - measure(100)));
    if (!strncmp(word, "read=", 5))
        print_counter(word + 5);
}

static void act(const char *word)
{
    static int locked;
    if (!strcmp(word, "nested"))
        outer();
    if (!strcmp(word, "other"))
        other(10);
    if (!strcmp(word, "jit"))
        run_jit_code();
    if (!strcmp(word, "claim"))
        JITGRIND_CODE_LOAD(other, 6, "claimed");
    if (!strcmp(word, "lock"))
        __atomic_fetch_add(&locked, 1, __ATOMIC_SEQ_CST);
    if (!strcmp(word, "syscall"))
        getppid();
    if (!strcmp(word, "wait"))
        wait_for_input();
    if (!strcmp(word, "bad-exec"))
        execl("/etc/passwd", "passwd", (char *)NULL);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        long count = strtol(argv[i], NULL, 10);
        if (count)
            work(count);
        foreign_request(argv[i]);
        own_request(argv[i]);
        act(argv[i]);
    }
    return 0;
}
