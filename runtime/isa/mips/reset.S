/* The reset entry. */
    .section .text.start, "ax", @progbits
    .weak __tls_base
    .globl _start
    .type _start, @function
_start:
    la      $sp, __stack
    addiu   $sp, $sp, -16           /* the ABI's room for the callee's arguments */
    la      $gp, _gp
    la      $t0, __tls_base + 0x7000
    mtc0    $t0, $4, 2              /* UserLocal, the thread pointer */
    lui     $t0, 0x40               /* leave the reset level, with no trap handler and no interrupts */
    mtc0    $t0, $12
    ehb
    j       __seal_start
    .size _start, . - _start
