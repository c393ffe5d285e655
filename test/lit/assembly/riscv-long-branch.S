// The assembler turns this branch into a short one around a jump, whose target needs a slot.
//
// REQUIRES: riscv32
// RUN: %cc -I%{inputs} -nostdlib -fseal=stream %s -o %t && exits-with 9 seal run %t
// RUN: %cc -I%{inputs} -nostdlib -fseal=stream -fseal-iv=mixed %s -o %t && exits-with 9 seal run %t

#include "isa.inc"

FUNCTION(_start)
    li      a0, 2
1:  beqz    a0, far
    addi    a0, a0, -1
    .rept 3000
    nop
    .endr
    j       1b
far:
    li      a0, 9
    EXIT(a0)
