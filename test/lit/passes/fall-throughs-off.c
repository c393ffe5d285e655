// Without the fall-through pass the signer refuses the program, and nothing is left at -o.
//
// RUN: echo stale > %t
// RUN: exits-with 1 %cc -O1 -fseal=stream -mllvm -seal-superblocks=merge -mllvm -seal-fall-throughs=false %s -o %t | FileCheck %s
// RUN: not test -e %t

// CHECK: seal: error: {{.*}}: main+0x{{[0-9a-f]+}} (0x{{[0-9a-f]+}}) is both a branch target and fallen into
// CHECK-NEXT: seal: note:

int main(void) {
  for (volatile int i = 0; i < 10; i++) {
  }
  return 0;
}
