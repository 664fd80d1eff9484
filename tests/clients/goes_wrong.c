/* Does what its first argument says, each of which the tool has advice for. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SMALL_STACK = 1 << 16
};

__attribute__((noinline)) static void wide_vectors(void)
{
    __asm__ volatile(".byte 0x62, 0xf1, 0x7d, 0x48, 0xef, 0xc0"); /* vpxord zmm0, zmm0, zmm0 */
}

static void leave(int signal)
{
    _exit(signal);
}

static void ignore(int signal)
{
    (void)signal;
}

static void *wait_for_all(void *barrier)
{
    pthread_barrier_wait(barrier);
    return NULL;
}

static void run_threads(unsigned count, void *(*function)(void *))
{
    static pthread_barrier_t barrier;
    pthread_attr_t attributes;
    pthread_t threads[count];
    pthread_barrier_init(&barrier, NULL, count + 1);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SMALL_STACK);
    for (unsigned i = 0; i < count; i++)
        if (pthread_create(&threads[i], &attributes, function, &barrier))
            abort();
    wait_for_all(&barrier);
    while (count--)
        pthread_join(threads[count], NULL);
}

/* Valgrind keeps a fault's signal that is only sent in a queue, of the process or of the thread. */
static void *signal_and_wait(void *barrier)
{
    if (raise(SIGBUS))
        abort();
    return wait_for_all(barrier);
}

static void start_signalled_threads(unsigned count)
{
    struct sigaction action = {.sa_handler = ignore};
    if (sigaction(SIGBUS, &action, NULL) || kill(getpid(), SIGBUS))
        abort();
    for (unsigned round = 0; round < 3; round++)
        run_threads(count, signal_and_wait);
}

static void let_child_wait(void)
{
    if (fork()) {
        wait(NULL);
        return;
    }
    printf("%d\n", getpid());
    fflush(stdout);
    getchar();
}

static void print_status(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    for (int next; status && (next = getc(status)) != EOF;)
        putchar(next);
    if (status)
        fclose(status);
}

static void run_unnamed_code(void)
{
    /* mov ecx, 1000000; again: dec ecx; jnz again; ret */
    static const unsigned char loop[] = {0xb9, 0x40, 0x42, 0x0f, 0, 0xff, 0xc9, 0x75, 0xfc, 0xc3};
    void *code = mmap(NULL, sizeof loop, PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ((void (*)(void))memcpy(code, loop, sizeof loop))();
}

int main(int count, char **words)
{
    const char *action = count > 1 ? words[1] : "";
    if (strcmp(action, "caught-avx512") == 0)
        signal(SIGILL, leave);
    if (strstr(action, "avx512"))
        wide_vectors();
    else if (strcmp(action, "trap") == 0)
        __builtin_trap();
    else if (strcmp(action, "threads") == 0)
        run_threads((unsigned)strtoul(words[2], NULL, 10), wait_for_all);
    else if (strcmp(action, "signalled-threads") == 0)
        start_signalled_threads((unsigned)strtoul(words[2], NULL, 10));
    else if (strcmp(action, "child-waits") == 0)
        let_child_wait();
    else if (strcmp(action, "exec") == 0)
        execv(words[2], words + 2);
    else if (strcmp(action, "unnamed") == 0)
        run_unnamed_code();
    else if (strcmp(action, "wait") == 0 && printf("%d\n", getpid()) && !fflush(stdout))
        pause();
    if (strcmp(words[count - 1], "status") == 0)
        print_status();
    fputs("unfinished", stderr);
    return 0;
}
