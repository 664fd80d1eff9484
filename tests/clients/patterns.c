/* Branch and memory patterns for the models. Each function is one case of test_models.py. */
#include <stdint.h>
#include <stdlib.h>

enum {
    TURNS = 200000,
    PAGES = 256,
    SWEEPS = 10,
    HUGE_PAGE = 2 << 20,
};

#define CASE static __attribute__((noinline))
#define OPAQUE(value) __asm__ volatile("" : "+r"(value))

static unsigned char choices[TURNS];

static void choose(unsigned period, unsigned bound)
{
    unsigned short seed[3] = {1, 2, 3};
    for (unsigned i = 0; i < TURNS; i++)
        choices[i] = i < period ? (unsigned char)(erand48(seed) * bound) : choices[i - period];
}

static inline __attribute__((always_inline)) void follow_choices(void)
{
    for (unsigned i = 0, sum = 0; i < TURNS; i++) {
        if (choices[i])
            OPAQUE(sum);
    }
}

CASE void periodic_branch(void)
{
    follow_choices();
}

CASE void random_branch(void)
{
    follow_choices();
}

#define HANDLER(name, alignment)                                                                   \
    CASE __attribute__((aligned(alignment))) void name(void)                                       \
    {                                                                                              \
        __asm__ volatile("# " #name);                                                              \
    }
HANDLER(add, 16)
HANDLER(subtract, 16)
HANDLER(load, 16)
HANDLER(store, 16)

CASE void dispatch(void)
{
    static void (*const handlers[])(void) = {add, subtract, load, store};
    for (unsigned i = 0; i < TURNS; i++)
        handlers[choices[i]]();
}

/* In a direct-mapped cache of one page, these two share a line. */
HANDLER(ping, 4096)
HANDLER(pong, 4096)

CASE __attribute__((aligned(64))) void rally(void)
{
    for (unsigned i = 0; i < SWEEPS; i++) {
        ping();
        pong();
    }
}

CASE void recurse(unsigned depth)
{
    if (depth)
        recurse(depth - 1);
    OPAQUE(depth);
}

/* One line of each page, all in one set of a first-level cache. */
CASE void sweep_pages(const volatile char *pages)
{
    for (unsigned i = 0; i < SWEEPS * PAGES; i++)
        (void)pages[i % PAGES * 4096];
}

int main(void)
{
    choose(200, 2);
    periodic_branch();
    choose(TURNS, 2);
    random_branch();
    choose(24, 4);
    dispatch();
    rally();
    recurse(99);
    char *pages = aligned_alloc(HUGE_PAGE, HUGE_PAGE);
    sweep_pages(pages + HUGE_PAGE / 4);
    free(pages);
    return 0;
}
