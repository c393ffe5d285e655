// Some faults show only once the program is linked.
//
// DEFINE: %{link} = %cc -I%{inputs} -nostdlib -fseal=stream %s -o %t
// RUN: exits-with 1 %{link} -DPADDING | FileCheck %s --check-prefix=PADDING
// RUN: exits-with 1 %{link} -DDATA | FileCheck %s --check-prefix=DATA
// RUN: exits-with 1 %{link} -DOFFSET | grep "holds an address that counts bytes"
// RUN: exits-with 1 %{link} -DTRAP_PC | FileCheck %s --check-prefix=TRAP-PC
// RUN: %{link} -DTRAP_PC -Xseal --allow-unsaved-base
// RUN: %if mipsel %{ exits-with 1 %{link} -DDELAY_SLOT | FileCheck %s --check-prefix=DELAY-SLOT %}

// PADDING: early (0x{{.*}}) is entered, but holds no code
// DATA: _start{{.*}} jumps to {{.*}}, which is not sealed code
// TRAP-PC: error: {{.*}} _start{{.*}} writes the exception PC, but nothing writes the stream base
// TRAP-PC-NEXT: note: a context switch must save and restore {{.*}} --allow-unsaved-base
// DELAY-SLOT: slot (0x{{.*}}) is both a branch target and fallen into

#include "isa.inc"

FUNCTION(_start)
#if defined PADDING
    RETURN
early:
    .balign 64
    RETURN
#elif defined DATA
    jal     words
    RETURN
    .data
words:
    .word   NOP_WORD
#elif defined OFFSET
    RETURN
    .data
    .word   _start + 4
#elif defined TRAP_PC
    SET_TRAP_PC(A0)
    TRAP_RETURN
#elif defined DELAY_SLOT
    .set    noreorder
    bnez    A0, slot
slot:
    nop
    b       _start
    nop
#endif
