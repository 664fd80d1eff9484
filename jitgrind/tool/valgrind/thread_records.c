#include "tool/valgrind/thread_records.h"

#include "base/host.h"
#include "base/text.h"
#include "tool/valgrind/wraps.h"

#include "pub_tool_threadstate.h"

enum {
    FIRST_COUNT = 64,
    WATCHED_STACK = 16 << 10, /* in bytes; Valgrind looks at a quarter of that */
};

static struct {
    UInt limit; /* 0 until the first call */
    char *first;
    size_t size;
} records;

static char *record_of(ThreadId thread)
{
    return records.first + thread * records.size;
}

/* The last record is hidden but not cleared, so that the others can be restored from it. Record 0
 * would not do: although no thread has it, it holds the signals that wait for any thread. */
static const char *pattern(void)
{
    return record_of(records.limit - 1);
}

/* Unused records should differ only in their first field, which is the thread's number. */
static bool can_be_restored(ThreadId thread)
{
    return jg_bytes_equal(record_of(thread), &thread, sizeof thread) &&
           jg_bytes_equal(record_of(thread) + sizeof thread, pattern() + sizeof thread,
                          records.size - sizeof thread);
}

static void restore(ThreadId thread)
{
    jg_copy(record_of(thread), pattern(), records.size);
    jg_copy(record_of(thread), &thread, sizeof thread);
}

static void hide_records(void)
{
    records.limit = VG_N_THREADS;
    if (!jg_uses_internals() || records.limit <= FIRST_COUNT)
        return;
    records.first = VG_(get_ThreadState)(0);
    records.size = (size_t)((char *)VG_(get_ThreadState)(1) - records.first);
    if (!can_be_restored(FIRST_COUNT))
        return;
    VG_N_THREADS = FIRST_COUNT;
    jg_clear(record_of(FIRST_COUNT), (size_t)(pattern() - record_of(FIRST_COUNT)));
}

void jg_fit_thread_records(void)
{
    if (!records.limit)
        hide_records();
    if (VG_N_THREADS < records.limit && VG_(is_valid_tid)(VG_N_THREADS - 1))
        restore(VG_N_THREADS++);
}

/* Here a new child tells vgdb, once and for all, how many records to search for threads that it has
 * to stop. A cleared record reads as unused. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's name */
void __wrap_remote_open(const HChar *prefix)
{
    UInt shown = VG_N_THREADS;
    VG_N_THREADS = JG_MAX(shown, records.limit);
    __real_remote_open(prefix);
    VG_N_THREADS = shown;
}

/* Valgrind fills all of a stack with a pattern, but looks for that only at its far end. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's name */
void *__wrap_vgPlain_am_alloc_VgStack(Addr *top)
{
    void *stack = __real_vgPlain_am_alloc_VgStack(top);
    Word size = VG_(clo_valgrind_stacksize) - WATCHED_STACK;
    if (stack && size > 0 && jg_uses_internals())
        jg_clear((char *)*top - size, (size_t)size);
    return stack;
}
