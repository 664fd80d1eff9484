/* The ways in which JITs leave functions. main calls each of the outer functions 100 times. */
#include "work.h"

WORK(work);

#define FUNCTION(name, code)                                                                       \
    void name(void);                                                                               \
    ASSEMBLY(name, code)
#define CALL_WORK "mov $10, %edi; call work;"

FUNCTION(tail_first, "nop; jmp tail_second");
FUNCTION(tail_second, "lea tail_third(%rip), %rax; jmp *%rax");
FUNCTION(tail_third, CALL_WORK "ret");

/* They jump to each other 50 times. */
FUNCTION(rally, "mov $50, %ecx; call ping; ret");
FUNCTION(ping, "nop; jmp pong");
FUNCTION(pong, "dec %ecx; jnz ping; ret");

/* The frame is taken over in the middle of another function. */
FUNCTION(interpreted, "sub $40, %rsp; jmp replacement");
FUNCTION(optimized, "ud2; replacement: " CALL_WORK "add $40, %rsp; ret");

__asm__(".text; .globl falling; .type falling, @function; falling: nop; nop; .size falling, 2;"
        ".type fallen_into, @function; fallen_into: nop; ret; .size fallen_into, 2");
void falling(void);

FUNCTION(calls_popper, "call popper;" CALL_WORK "ret");
FUNCTION(popper, "pop %rsi;" CALL_WORK "jmp *%rsi");

FUNCTION(calls_mover, "call mover; add $16, %rsp;" CALL_WORK "ret");
FUNCTION(mover, "pop %rsi; sub $16, %rsp; push %rsi; ret");

FUNCTION(calls_dropper, "push %rax; push %rax; call dropper;" CALL_WORK "ret");
FUNCTION(dropper, "ret $16");

/* The callee has its caller go on in another function, as a deoptimizer does. */
FUNCTION(speculative, "call patcher; ud2");
FUNCTION(patcher, "lea fallback(%rip), %rax; mov %rax, (%rsp); ret");
FUNCTION(fallback, CALL_WORK "ret");

FUNCTION(pusher, "lea pushed(%rip), %rax; push %rax; ret");
FUNCTION(pushed, CALL_WORK "ret");

/* even and odd call each other, 20 frames deep. */
FUNCTION(mutual, "mov $20, %ecx; call even; ret");
FUNCTION(even, "dec %ecx; jz 2f; call odd; 2: ret");
FUNCTION(odd, "dec %ecx; jz 2f; call even; 2: ret");

int main(void)
{
    for (int i = 0; i < 100; i++) {
        tail_first();
        rally();
        interpreted();
        falling();
        calls_popper();
        calls_mover();
        calls_dropper();
        speculative();
        pusher();
        mutual();
    }
    return 0;
}
