/* The reset entry. */
    .section .text.start, "ax", @progbits
    .weak __tls_base, __global_pointer$
    .globl _start
    .type _start, @function
_start:
    .option push
    .option norelax
    lui     gp, %hi(__global_pointer$)
    addi    gp, gp, %lo(__global_pointer$)
    .option pop
    lui     tp, %hi(__tls_base)
    addi    tp, tp, %lo(__tls_base)
    la      sp, __stack
    tail    __seal_start
    .size _start, . - _start
