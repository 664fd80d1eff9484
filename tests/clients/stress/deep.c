/* deep [N]: recursion N frames deep (needs --main-stacksize=100000000). */
#include "work.h"
#include <stdio.h>
#include <stdlib.h>

static NOINLINE long rec(long n)
{
    volatile long depth = n ? rec(n - 1) + 1 : 0;
    return depth;
}

int main(int argc, char **argv)
{
    printf("depth=%ld\n", rec(argc > 1 ? atol(argv[1]) : 1000000));
    return 0;
}
