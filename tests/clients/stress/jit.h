/* Tiny x86-64 emitter shared by the stress programs. */
#ifndef STRESS_JIT_H
#define STRESS_JIT_H
#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef int (*jit_fn)(void);

static inline uint8_t *map_rwx(size_t size)
{
    void *p =
        mmap(NULL, size, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (p == MAP_FAILED) {
        perror("mmap");
        exit(2);
    }
    return p;
}

/* Emits "nop * nops; mov $value, %eax; ret": nops + 2 instructions. */
static inline size_t emit_const(uint8_t *p, int nops, int value)
{
    memset(p, 0x90, nops);
    p[nops] = 0xb8;
    memcpy(p + nops + 1, &value, 4);
    p[nops + 5] = 0xc3;
    return nops + 6;
}

static inline long arg_or(int argc, char **argv, int i, long fallback)
{
    return argc > i ? atol(argv[i]) : fallback;
}
#endif
