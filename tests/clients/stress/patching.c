/* patching FLIPS TARGETS CALLS: a named function whose closing jump is redirected FLIPS times,
 * round TARGETS places, and which is then called CALLS times. Each call runs 3 instructions. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <valgrind/jitgrind.h>

enum {
    FIRST_TARGET = 7 /* after "nop; jmp" and a gap */
};

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    long flips = strtol(argv[1], NULL, 10);
    size_t targets = strtoul(argv[2], NULL, 10);
    long calls = strtol(argv[3], NULL, 10);
    uint8_t *code = mmap(NULL, FIRST_TARGET + targets, PROT_READ | PROT_WRITE | PROT_EXEC,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    code[0] = 0x90;
    code[1] = 0xe9;
    memset(code + FIRST_TARGET, 0xc3, targets);
    JITGRIND_CODE_LOAD(code, FIRST_TARGET + targets, "patched");
    for (long i = 0; i < flips; i++) {
        uint32_t distance = (uint32_t)((size_t)i % targets) + 1;
        memcpy(code + 2, &distance, sizeof distance);
        ((void (*)(void))code)();
    }
    for (long i = 0; i < calls; i++)
        ((void (*)(void))code)();
    return 0;
}
