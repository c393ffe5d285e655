// Loops, labels of every kind, alignment, tables and raw instruction words work without edits.
//
// RUN: all-ways %t %cc -I%{inputs} %s %{inputs}/print_results.c | FileCheck %s
// RUN: all-ways %t %cc -I%{inputs} -g %s %{inputs}/print_results.c | FileCheck %s
// CHECK: 55 12 30 77 5 3 9 21

#include "isa.inc"

    .section .rodata
    .balign 4
    .globl cases
cases:
    .word sum, falls_into_function, through_table, data_among_code, raw_words, dot, macros
    .word ends_in_call, 0

    .text
sum:
    li      T0, 10
    li      RESULT, 0
    .balign 32
1:  ADD     RESULT, RESULT, T0
    ADDI    T0, T0, -1
    bnez    T0, 1b
    beqz    T0, 2f          // a branch to its own fall-through
2:  RETURN

FUNCTION(falls_into_function)
    li      RESULT, 5
FUNCTION(fallen_into)
    ADDI    RESULT, RESULT, 7
    RETURN

through_table:
    la      T0, .Ltargets
    lw      T0, 4(T0)
    li      RESULT, 0
    jr      T0
.Lfirst:
    ADDI    RESULT, RESULT, 1
.Lsecond:
    ADDI    RESULT, RESULT, 30
    RETURN
    .balign 4
.Ltargets:
    .word   .Lfirst, .Lsecond

data_among_code:
    la      T0, .Lbytes
    lbu     RESULT, 2(T0)
    RETURN
.Lbytes:
    .byte   0, 0, 77, 0

FUNCTION(raw_words)
    .word   NOP_WORD
    li      RESULT, 0
    li      T0, 5
1:  .word   NOP_WORD
    ADDI    RESULT, RESULT, 1
    bne     RESULT, T0, 1b
#ifdef __mips__
    .insn
#endif
    RETURN

dot:
    li      T0, 0
    li      RESULT, 0
    bnez    T0, .
again = .
    ADDI    RESULT, RESULT, 1
    li      T0, 3
    bne     RESULT, T0, again
    RETURN

macros:
    li      T0, 63
    li      T1, 7
    div     RESULT, T0, T1  // on MIPS, a sequence with labels of its own
    .subsection 1
    RETURN

    .section .text.runs_on, "ax", @progbits
ends_in_call:
    ADDI    T2, RA, 0
    li      RESULT, 14
1:  jal     fallen_into
    .section .text.runs_on_into, "ax", @progbits
    .balign 4
    ADDI    RA, T2, 0
    RETURN
