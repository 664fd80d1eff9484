/* What the clients of the channel tests share: amd64 code with a known number of instructions. */
#ifndef JG_TESTS_SAMPLE_CODE_H
#define JG_TESTS_SAMPLE_CODE_H

#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(9)))

static inline uint8_t *map_code(size_t size)
{
    void *code =
        mmap(NULL, size, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(code != MAP_FAILED);
    return code;
}

/* `size` instructions of one byte each. */
static inline void emit_nops(uint8_t *code, size_t size)
{
    memset(code, 0x90, size - 1);
    code[size - 1] = 0xc3;
}

static inline void call_code(uint8_t *code, int times)
{
    while (times--)
        ((void (*)(void))code)();
}

#endif
