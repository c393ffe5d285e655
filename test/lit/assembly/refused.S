// What sealing would break is refused, with its line and the way out. `line` takes all of it.
//
// RUN: not %cc -I%{inputs} -fseal=stream -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %if mipsel %{ not %cc -I%{inputs} -fseal=stream -DCALL -c %s -o %t.o 2>&1 | grep "a conditional call" %}
// RUN: %cc -I%{inputs} -fseal=line -c %s -o %t.o

#include "isa.inc"

computed:
    la      T0, run
    ADD     T0, T0, A0
// CHECK: refused.S:[[@LINE+1]]:{{.*}}error: {{.*}} a jump to a computed address; give each target a label{{.*}} -fseal=line
    jr      T0
run:
    ADDI    A0, A0, 1
// CHECK: refused.S:[[@LINE+1]]:{{.*}}error: {{.*}} a branch that counts bytes
    bnez    A0, . + 12
    la      T0, run + 8
// CHECK: refused.S:[[@LINE+1]]:{{.*}}error: {{.*}} a jump to a computed address
    jr      T0

argument_after_call:
    jal     run
// CHECK: refused.S:[[@LINE+1]]:{{.*}}error: {{.*}} bytes that may be either data or instructions
    .word   1234
untyped:
    .word   NOP_WORD
// CHECK: refused.S:[[@LINE+1]]:{{.*}}error: {{.*}} data that runs into an instruction
    RETURN

    .balign 128
vectors:
    ADDI    A0, A0, 1
1:  bnez    A0, 1b
    RETURN
// CHECK: refused.S:[[@LINE+1]]:{{.*}}error: {{.*}} code that is found by its offset{{.*}} .org
    JUMP    run

#ifdef CALL
    bgezal  A0, run
#endif


FUNCTION(indirectly)
    la      T0, 1f
    ADD     T0, T0, A0
    JUMP    2f
// CHECK: refused.S:[[@LINE+1]]:{{.*}}error: {{.*}} a jump to a computed address
2:  jr      T0
1:  .set    past, 1b + 4
    la      T0, past
// CHECK: refused.S:[[@LINE+1]]:{{.*}}error: {{.*}} a jump to a computed address
    jr      T0

loads_what_it_runs_into:
    la      T0, 3f
// CHECK: error: {{.*}} bytes that may be either data or instructions
3:  .word   NOP_WORD
