// A vector table placed with .org keeps its offsets, whatever is added inside its entries.
// The trap comes at a return point, and the handler resumes just past it.
//
// RUN: %cc -I%{inputs} -nostdlib -fseal=stream %s -o %t && exits-with 13 seal run %t
// RUN: %cc -I%{inputs} -nostdlib -fseal=stream -fseal-iv=inline %s -o %t && exits-with 13 seal run %t

#include "isa.inc"

    .balign 4096
vectors:
1:  JUMP    1b
    .org    0x100
    li      A1, 3
2:  ADDI    A1, A1, -1
    bnez    A1, 2b
    .org    0x180
    ADDI    A0, A0, 10
#ifdef __mips__
    mfc0    T0, $14
    mfc0    T1, $22
#else
    csrr    T0, mepc
    csrr    T1, 0x7c0
#endif
    ADDI    T0, T0, 4
    SET_TRAP_PC(T0)
    SET_STREAM_BASE(T1)
    TRAP_RETURN

leaf:
    RETURN

FUNCTION(_start)
    la      T0, vectors
    li      A0, 1
#ifdef __mips__
    mtc0    T0, $15, 1
    mtc0    $zero, $12
    jal     leaf
    syscall
#else
    ADDI    T0, T0, 0x180
    csrw    mtvec, T0
    jal     leaf
    ecall
#endif
    ADDI    A0, A0, 2
    EXIT(A0)
