// 1000 exceptions out of three frames; only catcher calls work_after.
#include "work.h"

extern "C" {
WORK(work_after);
WORK(work_caught);
NOINLINE void level3()
{
    throw 1;
}
NOINLINE void level2()
{
    level3();
}
NOINLINE void level1()
{
    level2();
}
NOINLINE void catcher()
{
    try {
        level1();
    } catch (int) {
        work_caught(500);
    }
    work_after(1000);
}
}

int main()
{
    for (int i = 0; i < 1000; i++)
        catcher();
}
