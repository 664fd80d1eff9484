/* threads [N]: N threads alive at once, 20000 instructions of work each. */
#include "work.h"
#include <pthread.h>
#include <stdlib.h>

static pthread_barrier_t barrier;

WORK(work_thread);
static NOINLINE void *worker(void *arg)
{
    pthread_barrier_wait(&barrier);
    work_thread(10000);
    return arg;
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 200;
    pthread_t *t = calloc(n, sizeof *t);
    pthread_barrier_init(&barrier, NULL, n);
    for (int i = 0; i < n; i++)
        if (pthread_create(&t[i], NULL, worker, NULL))
            return 2;
    for (int i = 0; i < n; i++)
        pthread_join(t[i], NULL);
    free(t);
    return 0;
}
