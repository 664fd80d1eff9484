/* Compiled to IR and run by lli. */
int printf(const char *format, ...);

static inline __attribute__((always_inline)) int add(int left, int right)
{
    return left + right;
}

static int fib(int n)
{
    if (n < 2)
        return n;
    return add(fib(n - 1), fib(n - 2));
}

int main(void)
{
    printf("%d\n", fib(20));
    return 0;
}
