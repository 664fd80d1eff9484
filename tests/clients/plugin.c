/* The library that ordinary.cc opens. */
long fibonacci(long n);

long fibonacci(long n)
{
    volatile long result = n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    return result;
}
