#include "native_host.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/host.h"

enum {
    MAX_SWEPT_ALLOCATIONS = 1 << 16
};

static char warnings[1 << 14];

/* A failed scenario cannot clean up, so the sweep frees what it leaves behind. */
static struct {
    bool running;
    size_t allocations_left;
    jmp_buf on_failure;
    void *live[MAX_SWEPT_ALLOCATIONS];
    size_t live_count;
} sweep;

static void forget(const void *memory)
{
    for (size_t i = sweep.live_count; memory && i--;) {
        if (sweep.live[i] == memory) {
            sweep.live[i] = sweep.live[--sweep.live_count];
            return;
        }
    }
}

void *jg_reallocate(void *memory, size_t size)
{
    if (sweep.running && !sweep.allocations_left--)
        jg_fail("out of memory");
    forget(memory);
    memory = realloc(memory, size ? size : 1);
    if (!memory || sweep.live_count == MAX_SWEPT_ALLOCATIONS)
        abort();
    if (sweep.running)
        sweep.live[sweep.live_count++] = memory;
    return memory;
}

void *jg_allocate(size_t size)
{
    return memset(jg_reallocate(NULL, size), 0, size);
}

void jg_clear(void *memory, size_t size)
{
    memset(memory, 0, size);
}

void jg_release(void *memory)
{
    forget(memory);
    free(memory);
}

void jg_warn(const char *format, ...)
{
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    size_t used = strlen(warnings);
    snprintf(warnings + used, sizeof warnings - used, "%s\n", line);
}

void jg_fail(const char *reason)
{
    if (sweep.running)
        longjmp(sweep.on_failure, 1);
    fprintf(stderr, "%s\n", reason);
    abort();
}

const char *take_warnings(void)
{
    static char taken[sizeof warnings];
    memcpy(taken, warnings, sizeof taken);
    warnings[0] = '\0';
    return taken;
}

static bool gets_through(void (*scenario)(void), size_t allocations)
{
    sweep.allocations_left = allocations;
    sweep.live_count = 0;
    if (setjmp(sweep.on_failure)) {
        while (sweep.live_count)
            free(sweep.live[--sweep.live_count]);
        return false;
    }
    scenario();
    return true;
}

size_t sweep_allocation_failures(void (*scenario)(void))
{
    size_t failures = 0;
    sweep.running = true;
    while (!gets_through(scenario, failures))
        failures++;
    sweep.running = false;
    sweep.live_count = 0;
    return failures;
}
