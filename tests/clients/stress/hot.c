/* hot CASE: something happens to code only after it has run often.
 *   fault   every hundredth of 1000 calls of `store` faults, after 3 of its 5 instructions
 *   wait    a direct and an indirect loop each spin until a thread, then a signal, ends them
 *   bypass  50 versions of generated code run 100 times each, called as a wrapper would
 *   debug   `store` runs 1000 times before `warm` is called, and 1000 times after */
#include "jit.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>
#include <valgrind/valgrind.h>

#include "work.h"

void store(volatile int *place);
void spin_directly(volatile int *flag);
void spin_indirectly(volatile int *flag);
ASSEMBLY(store, "nop; nop; mov $1, %eax; mov %eax, (%rdi); ret");
ASSEMBLY(spin_directly, "1: nop; jmp 2f; 2: cmpl $0, (%rdi); je 1b; ret");
ASSEMBLY(spin_indirectly, "1: lea 1b(%rip), %rax; lea 2f(%rip), %rcx; cmpl $0, (%rdi);"
                          "cmovne %rcx, %rax; jmp *%rax; 2: ret");

static sigjmp_buf escape;
static volatile int flag;

static void leave_fault(int number)
{
    siglongjmp(escape, number);
}

static void fault(void)
{
    signal(SIGSEGV, leave_fault);
    for (volatile int i = 1; i <= 1000; i++)
        if (!sigsetjmp(escape, 1))
            store(i % 100 ? &flag : NULL);
}

static void raise_flag(int number)
{
    flag = number;
}

static void *raise_flag_later(void *unused)
{
    usleep(20000);
    raise_flag(1);
    return unused;
}

static void wait_in(void (*spin)(volatile int *))
{
    pthread_t thread;
    flag = 0;
    pthread_create(&thread, NULL, raise_flag_later, NULL);
    spin(&flag);
    pthread_join(thread, NULL);
    flag = 0;
    signal(SIGALRM, raise_flag);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 20000}, NULL);
    spin(&flag);
}

static void bypass(void)
{
    uint8_t *code = map_rwx(4096);
    OrigFn original = {(unsigned long)code};
    long sum = 0;
    for (int i = 0; i < 50 * 100; i++) {
        long value = 0;
        emit_const(code, 3, i / 100);
        CALL_FN_W_v(value, original);
        sum += value;
    }
    printf("%ld\n", sum);
}

static __attribute__((noinline)) void warm(void)
{
    flag = 0;
}

static void debug(void)
{
    for (int i = 0; i < 2000; i++) {
        if (i == 1000)
            warm();
        store(&flag);
    }
}

int main(int argc, char **argv)
{
    const char *name = argv[argc - 1];
    if (!strcmp(name, "fault")) {
        fault();
    } else if (!strcmp(name, "wait")) {
        wait_in(spin_directly);
        wait_in(spin_indirectly);
    } else if (!strcmp(name, "bypass")) {
        bypass();
    } else {
        debug();
    }
    return 0;
}
