/* Announces much x86-64 code by client request. Usage: announce CASE COUNT
 *   functions  each at its own address, and called twice
 *   versions   all at one address, each called once, under 16 names
 *   unused     all at one address, never called, each with its own name */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <valgrind/jitgrind.h>

enum {
    FUNCTION_SIZE = 16,
    FEW_NAMES = 16
};

/* Writes some nops, "mov $value, %eax" and "ret". */
static void generate(uint8_t *code, int value, int name_number)
{
    size_t nops = value % 8;
    memset(code, 0x90, nops);
    code[nops] = 0xb8;
    memcpy(code + nops + 1, &value, sizeof value);
    code[nops + 5] = 0xc3;

    char name[32];
    snprintf(name, sizeof name, "generated_%d", name_number);
    if (JITGRIND_CODE_LOAD(code, nops + 6, name) < 0)
        errx(1, "%s was refused", name);
}

static void call(uint8_t *code, int expected)
{
    if (((int (*)(void))code)() != expected)
        errx(1, "stale code ran in place of function %d", expected);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(2, "usage: announce functions|versions|unused COUNT");
    int count = atoi(argv[2]);
    uint8_t *code = mmap(NULL, (size_t)count * FUNCTION_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (code == MAP_FAILED)
        err(1, "mmap");

    if (strcmp(argv[1], "functions") == 0) {
        for (int i = 0; i < count; i++)
            generate(code + i * FUNCTION_SIZE, i, i);
        for (int i = 0; i < 2 * count; i++)
            call(code + i % count * FUNCTION_SIZE, i % count);
    } else if (strcmp(argv[1], "versions") == 0) {
        for (int i = 0; i < count; i++) {
            generate(code, i, i % FEW_NAMES);
            call(code, i);
        }
    } else {
        for (int i = 0; i < count; i++)
            generate(code, i, i);
    }
    return 0;
}
