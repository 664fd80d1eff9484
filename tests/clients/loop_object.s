# For object_channel.c. One call runs 2 instructions on line 1, 20 on line 2 and 1 on line 3.
        .file   1 "/source/loop.js"
        .text
        .globl  loop
        .type   loop, @function
loop:
        .loc    1 1
        nop
        mov     $10, %eax
1:      .loc    1 2
        dec     %eax
        jnz     1b
        .loc    1 3
        ret
        .size   loop, . - loop
