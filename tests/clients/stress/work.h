/* WORK(name) defines a function that runs exactly 2 * n + 1 instructions, with any compiler. */
#ifndef STRESS_WORK_H
#define STRESS_WORK_H

#define NOINLINE __attribute__((noinline))

#define ASSEMBLY(name, code)                                                                       \
    __asm__(".text; .globl " #name "; .type " #name ", @function; " #name ": " code                \
            "; .size " #name ", . - " #name)

#define WORK(name)                                                                                 \
    void name(long n);                                                                             \
    ASSEMBLY(name, "1: dec %rdi; jnz 1b; ret")

#endif
