// A trap return restarts the cipher from the saved base, and pays to skip forward to the PC.
//
// DEFINE: %{cc} = %cc -I%{inputs} -nostdlib %s -o %t
// RUN: %{cc} -fseal=stream -DBASE=superblock && exits-with 5 seal run --machine hiscock --stats %t.json %t
// 18 to restart, and 64 bytes at 8 a cycle.
// RUN: holds 'a.stalls.cipher == 18 + 8 and a.taken_branches == 0' %t.json

// RUN: %{cc} -fseal=stream -DBASE=above && exits-with 139 seal run %t | grep 'stream base above the PC'
// RUN: %{cc} -fseal=stream -DBASE=0x80000000 && exits-with 139 seal run %t | grep 'stream base outside the code'

// `line` has no use for the base.
// RUN: %{cc} -fseal=line -DBASE=above && exits-with 5 seal run %t

#include "isa.inc"

#ifndef __mips__
    .option norvc
#endif

FUNCTION(_start)
    la      T0, superblock
    ADDI    T0, T0, 64
    la      T1, BASE
    li      A0, 0
#ifdef __mips__
    li      T2, 2
    mtc0    T2, $12         // EXL, and not ERL
    SET_TRAP_PC(T0)
    SET_STREAM_BASE(T1)
    eret
#else
    SET_TRAP_PC(T0)
    SET_STREAM_BASE(T1)
    TRAP_RETURN
#endif

superblock:
    .rept 16 + 5
    ADDI    A0, A0, 1
    .endr
    EXIT(A0)
above:
    RETURN
