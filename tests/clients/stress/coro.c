/* coro [N]: two swapcontext coroutines resumed N times each.
   Per round: work_a 2000 insns (from co_a), work_b 4000 (from co_b),
   work_main 1000 (from main). */
#include "work.h"
#include <stdlib.h>
#include <ucontext.h>

static ucontext_t main_ctx, ctx[2];
static char stacks[2][65536];

WORK(work_a);
WORK(work_b);
WORK(work_main);
static NOINLINE void yield(int i)
{
    swapcontext(&ctx[i], &main_ctx);
}
static NOINLINE void resume(int i)
{
    swapcontext(&main_ctx, &ctx[i]);
}
static NOINLINE void co_a(void)
{
    for (;;) {
        work_a(1000);
        yield(0);
    }
}
static NOINLINE void co_b(void)
{
    for (;;) {
        work_b(2000);
        yield(1);
    }
}

int main(int argc, char **argv)
{
    long n = argc > 1 ? atol(argv[1]) : 1000;
    for (int i = 0; i < 2; i++) {
        getcontext(&ctx[i]);
        ctx[i].uc_stack.ss_sp = stacks[i];
        ctx[i].uc_stack.ss_size = sizeof stacks[i];
        makecontext(&ctx[i], i ? co_b : co_a, 0);
    }
    while (n--) {
        resume(0);
        resume(1);
        work_main(500);
    }
    return 0;
}
