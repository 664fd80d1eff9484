/* mixture ROUNDS: threads, signals, forks and code churn at once. Each of 4 threads runs ROUNDS
 * versions of its own function for 22 instructions each, and takes one signal for each. Thread 0
 * also forks ROUNDS / 10 children, which run that version once. */
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/jitgrind.h>

#include "stress/work.h"

enum {
    THREADS = 4
};

WORK(work_handler);

static long rounds;
static uint8_t *areas[THREADS];

static void handler(int number)
{
    (void)number;
    work_handler(5);
}

static void fork_and_run(int (*function)(void))
{
    pid_t child = fork();
    if (!child) {
        function();
        _exit(0);
    }
    waitpid(child, NULL, 0);
}

static void *churn(void *area)
{
    uint8_t *code = *(uint8_t **)area;
    int (*function)(void) = (int (*)(void))code;
    for (int round = 0; round < rounds; round++) {
        memset(code, 0x90, 20);
        code[20] = 0xb8;
        memcpy(code + 21, &round, sizeof round);
        code[25] = 0xc3;
        JITGRIND_CODE_LOAD(code, 26, "churned");
        pthread_kill(pthread_self(), SIGUSR1);
        sched_yield();
        if (function() != round)
            abort();
        if (area == areas && round % 10 == 0)
            fork_and_run(function);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t threads[THREADS];
    rounds = strtol(argv[argc - 1], NULL, 10);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler}, NULL);
    for (int i = 0; i < THREADS; i++) {
        areas[i] = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS,
                        -1, 0);
        pthread_create(&threads[i], NULL, churn, &areas[i]);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
