/* Runs 3 x 10 instructions at 0x10000000 and announces nothing. With an argument, it first has the
 * shell run that, with its own process number in $PPID. */
#include "sample_code.h"

int main(int count, char **arguments)
{
    uint8_t *code = mmap((void *)0x10000000, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    if (count > 1)
        CHECK(!system(arguments[1])); /* NOLINT(cert-env33-c) */
    emit_nops(code, 10);
    call_code(code, 3);
    printf("%d\n", getpid());
    return 0;
}
