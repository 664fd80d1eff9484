/* What every unit test includes: cmocka, the native host and seeded random numbers. */
#ifndef JG_TESTS_UNIT_H
#define JG_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "native_host.h"

/* Test names are sentences: TEST(a_hit_changes_nothing) { ... } */
#define TEST(name) static void name(void **state __attribute__((unused)))

/* xorshift64*. The seed must not be 0. */
static inline uint64_t next_random(uint64_t *seed)
{
    *seed ^= *seed >> 12;
    *seed ^= *seed << 25;
    *seed ^= *seed >> 27;
    return *seed * 0x2545f4914f6cdd1dULL;
}

static inline uint64_t random_below(uint64_t *seed, uint64_t bound)
{
    return (next_random(seed) >> 16) % bound;
}

#endif
