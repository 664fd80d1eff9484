/* Code with a known cost for the agents' clients: ten one-byte no-ops and a return, on x86. */
#ifndef AGENT_CODE_H
#define AGENT_CODE_H

#include <assert.h>
#include <string.h>
#include <sys/mman.h>

enum {
    CODE_SIZE = 11
};

static inline char *new_code(void)
{
    char *code =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert(code != MAP_FAILED);
    memset(code, 0x90, CODE_SIZE - 1);
    code[CODE_SIZE - 1] = (char)0xc3;
    return code;
}

static inline void run_code(const void *code, int times)
{
    while (times--)
        ((void (*)(void))code)();
}

#endif
