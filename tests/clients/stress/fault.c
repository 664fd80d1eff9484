/* fault jump|skip|retry: 1000 faults in the middle of a block, as a JIT's implicit null check
 * gives. `faulty` runs 102 instructions before each. The handler leaves by siglongjmp, or sends it
 * to `recover`, or makes the page writable so that it goes on with 53 more. */
#define _GNU_SOURCE
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "work.h"

enum {
    PAGE_SIZE = 4096
};

static sigjmp_buf escape;
static const char *how;
static void *page;

long faulty(void *address);
long recover(void);
ASSEMBLY(faulty, "mov $7, %eax; mov -8(%rsp), %rcx; .rept 100; nop; .endr; mov %rcx, (%rdi);"
                 ".rept 50; nop; .endr; inc %eax; ret");
ASSEMBLY(recover, "inc %eax; ret");

static void handler(int number, siginfo_t *information, void *context)
{
    (void)information;
    if (!strcmp(how, "jump"))
        siglongjmp(escape, number);
    if (!strcmp(how, "skip"))
        ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP] = (greg_t)recover;
    else
        mprotect(page, PAGE_SIZE, PROT_WRITE);
}

int main(int argc, char **argv)
{
    how = argv[argc - 1];
    page = mmap(NULL, PAGE_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO}, NULL);
    for (volatile int i = 0; i < 1000; i++) {
        mprotect(page, PAGE_SIZE, PROT_NONE);
        if (!sigsetjmp(escape, 1) && faulty(page) != 8)
            return 1;
    }
    return 0;
}
