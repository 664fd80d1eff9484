/* 1000 longjmps out of three frames; only catcher calls work_after. */
#include "work.h"
#include <setjmp.h>

static jmp_buf env;

WORK(work_after);
static NOINLINE void level3(void)
{
    longjmp(env, 1);
}
static NOINLINE void level2(void)
{
    level3();
}
static NOINLINE void level1(void)
{
    level2();
}
static NOINLINE void catcher(void)
{
    if (!setjmp(env))
        level1();
    work_after(1000);
}

int main(void)
{
    for (int i = 0; i < 1000; i++)
        catcher();
    return 0;
}
