/* hot CASE: something happens to code only after it has run often.
 *   fault   every hundredth of 1000 calls of `store` faults, after 3 of its 5 instructions
 *   wait    a direct and an indirect loop each spin until a thread, then a signal, ends them
 *   bypass  50 versions of generated code run 100 times each, called as a wrapper would
 *   share   one block is in two neighbouring translations, and in one past a wrapper
 *   discard `store` runs 60 times between each two of 12,000 requests to translate it again
 *   debug   `store` runs 1000 times before `warm` is called, and 1000 times after
 *   switch  `hop` jumps to the hot `increment`, which is later called through a pointer */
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

long three(void), fall(void), seven(void), hop(long), increment(long);
ASSEMBLY(three, "mov $3, %eax; ret");
__asm__(".globl fall; .type fall, @function; fall: nop; .size fall, 1;"
        ".globl seven; .type seven, @function; seven: mov $7, %eax; ret; .size seven, 6");
ASSEMBLY(increment, "lea 1(%rdi), %rax; ret; .fill 64, 1, 0x90");
ASSEMBLY(hop, "nop; nop; nop; nop; jmp increment");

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

static NOINLINE long call_each(long (**functions)(void), int count)
{
    long sum = 0;
    for (int i = 0; i < count; i++)
        sum += functions[i]();
    return sum;
}

/* `seven` becomes hot in its own translation first, and then in that of `fall` just behind it. */
static void share(void)
{
    long (*functions[200])(void);
    long sum = 0;
    for (int i = 0; i < 58; i++)
        functions[i] = i < 10 ? three : seven;
    functions[11] = fall;
    long first = call_each(functions, 58);
    CALL_FN_W_v(sum, (OrigFn){(unsigned long)seven});
    for (int i = 0; i < 200; i++)
        functions[i] = i < 100 ? fall : seven;
    printf("%ld\n", first + sum + call_each(functions, 200));
}

static void discard(void)
{
    for (int i = 1; i <= 12000 * 60; i++) {
        store(&flag);
        if (i % 60 == 0)
            VALGRIND_DISCARD_TRANSLATIONS(store, 1);
    }
}

static NOINLINE void warm(void)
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

static NOINLINE long repeat(long (*volatile function)(long), int count)
{
    long value = 0;
    while (count--)
        value = function(value);
    return value;
}

static void switch_over(void)
{
    long sum = 0;
    for (int i = 0; i < 200; i++)
        sum = increment(sum);
    warm();
    for (int i = 0; i < 4; i++)
        sum = hop(sum);
    sum += repeat(labs, 200);
    for (int i = 0; i < 200; i++)
        flag += snprintf(NULL, 0, "%d %f", i, i * 0.5); /* makes other code hot */
    printf("%ld\n", sum + repeat(increment, 1000));
}

static void wait_in_each(void)
{
    wait_in(spin_directly);
    wait_in(spin_indirectly);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {
        {"fault", fault},     {"wait", wait_in_each}, {"bypass", bypass},      {"share", share},
        {"discard", discard}, {"debug", debug},       {"switch", switch_over},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (!strcmp(argv[argc - 1], cases[i].name))
            cases[i].run();
    return 0;
}
