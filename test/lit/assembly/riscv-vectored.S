// Vectored mtvec: each entry is a jump, and so starts a superblock without a label.
// IV slots would not fit between the entries.
//
// REQUIRES: riscv32
// RUN: %cc -I%{inputs} -nostdlib -fseal=stream %s -o %t && exits-with 7 seal run %t
// RUN: not %cc -I%{inputs} -fseal=stream -fseal-iv=inline -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %cc -I%{inputs} -nostdlib -fseal=stream -DNOPS %s -o %t && exits-with 7 seal run %t
// RUN: not %cc -I%{inputs} -fseal=stream -fseal-iv=inline -DLABELS -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: error: {{.*}} use -fseal-iv=pc

#include "isa.inc"

FUNCTION(_start)
    la      t0, table
    ori     t0, t0, 1
    csrw    mtvec, t0
    li      t0, 0x02004000
    li      t1, 500
    sw      t1, 0(t0)
    sw      zero, 4(t0)
    li      t0, 1 << 7
    csrs    mie, t0
    csrsi   mstatus, 8
1:  wfi
    j       1b

    .balign 64
table:
    .option push
    .option norvc
    .option norelax
#if defined NOPS
    j       wrong
    .rept 8
    nop
    .endr
#elif defined LABELS
    .irp number, 0, 1, 2, 3, 4, 5, 6
entry\number:
    j       wrong
    .endr
entry7:
#else
    .rept 7
    j       wrong
    .endr
#endif
    j       timer
    .option pop
wrong:
    EXIT(zero)
timer:
    csrr    a0, mcause
    EXIT(a0)
