/* Native code for jg_annotate's tests: a loop with known counts, inlining, and two recursions. */
#include <stdio.h>

#define SEPARATE __attribute__((noinline))

static volatile int sink;

static inline __attribute__((always_inline)) void store(int value)
{
    sink = value * value; /* the innermost line */
}

static inline __attribute__((always_inline)) void store_next(int value)
{
    store(value + 1); /* the middle line */
}

SEPARATE static void thirds(int count)
{
    for (int index = 0; index < count; index++)
        if (index % 3 == 0)
            store_next(index); /* the outer line */
}

SEPARATE static int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static int pong(int depth);

SEPARATE static int ping(int depth)
{
    return depth ? pong(depth - 1) + 1 : 0;
}

SEPARATE static int pong(int depth)
{
    return depth ? ping(depth - 1) + 2 : 0;
}

int main(int count, char **words)
{
    (void)words;
    thirds(30000 * count);
    printf("%d %d\n", fibonacci(14 + count), ping(2000 * count));
    return 0;
}
