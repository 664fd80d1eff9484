/* altstack low|high [jump]: 1000 signals on an alternate stack that lies below
   or above the interrupted frames; "jump" leaves the handler by siglongjmp. */
#include "work.h"
#include <setjmp.h>
#include <signal.h>
#include <string.h>

static sigjmp_buf env;
static int jump;
static char low[65536];

WORK(work_handler);
WORK(work_after);
static NOINLINE void handler(int sig)
{
    work_handler(1000);
    if (jump)
        siglongjmp(env, sig);
}
static NOINLINE void inner(void)
{
    if (!sigsetjmp(env, 1))
        raise(SIGUSR1);
    work_after(500);
}
static NOINLINE void outer(void)
{
    inner();
}

int main(int argc, char **argv)
{
    char high[65536];
    int use_high = argc > 1 && !strcmp(argv[1], "high");
    stack_t ss = {.ss_sp = use_high ? high : low, .ss_size = sizeof low};
    struct sigaction sa = {.sa_handler = handler, .sa_flags = SA_ONSTACK};
    jump = argc > 2;
    sigaltstack(&ss, NULL);
    sigaction(SIGUSR1, &sa, NULL);
    for (int i = 0; i < 1000; i++)
        outer();
    return 0;
}
