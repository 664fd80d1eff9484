/* fibers heap|frame: 20 coroutines on neighbouring 2 KB stacks, as goroutines have, which lie on
 * the heap or inside main's frame. Each is resumed 50 times, and works for 201 instructions.
 * fibers moved: a coroutine's stack is copied to where an abandoned one was, as Go does. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "work.h"

enum {
    FIBERS = 20,
    STACK_WORDS = 256,
    SAVED_REGISTERS = 6,
};

WORK(work_fiber);
WORK(work_main);

void switch_stack(uintptr_t **save, uintptr_t *load);
ASSEMBLY(switch_stack, "push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15;"
                       "mov %rsp, (%rdi); mov %rsi, %rsp;"
                       "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; ret");

static uintptr_t *scheduler;
static uintptr_t *fibers[FIBERS];
static int current;

static NOINLINE void step(void)
{
    switch_stack(&fibers[current], scheduler);
    work_fiber(100);
}

static NOINLINE void fiber(void)
{
    for (;;)
        step();
}

static NOINLINE void resume(int which)
{
    current = which;
    switch_stack(&scheduler, fibers[which]);
    work_main(10);
}

static NOINLINE void wanderer(void)
{
    step();
    work_main(1);
    step();
    abort();
}

static void create(int which, uintptr_t *stack, void (*function)(void))
{
    uintptr_t *top = stack + STACK_WORDS - 2;
    *top = (uintptr_t)function;
    fibers[which] = top - SAVED_REGISTERS;
}

static int move_a_stack(uintptr_t *from, uintptr_t *to)
{
    create(0, to, fiber);
    create(1, from, wanderer);
    resume(0);
    resume(1);
    memcpy(to, from, STACK_WORDS * sizeof *to);
    fibers[1] = to + (fibers[1] - from);
    resume(1);
    return 0;
}

int main(int argc, char **argv)
{
    static uintptr_t outside[FIBERS][STACK_WORDS];
    uintptr_t inside[FIBERS][STACK_WORDS];
    if (!strcmp(argv[argc - 1], "moved"))
        return move_a_stack(outside[0], outside[4]);
    for (int i = 0; i < FIBERS; i++)
        create(i, (strcmp(argv[argc - 1], "frame") ? outside : inside)[i], fiber);
    for (int round = 0; round <= 50; round++)
        for (int i = 0; i < FIBERS; i++)
            resume(i);
    memset(fibers, 0, sizeof fibers);
    return 0;
}
