// An unlikely branch that cannot reach its target is still not taken on the likely way.
//
// REQUIRES: riscv32
// RUN: %cc -O1 -fseal=stream -fseal-superblocks=merge -c %s -o %t.o
// RUN: %cc -fseal=stream %t.o -o %t && exits-with 7 seal run --stats %t.merge.json %t
// RUN: %cc -O1 -fseal=stream -mllvm -verify-machineinstrs -c %s -o %t.o -Rpass=seal-relay 2>&1 | FileCheck %s
// RUN: %cc -fseal=stream %t.o -o %t && exits-with 7 seal run --stats %t.json %t
// RUN: holds 'a.taken_branches - b.taken_branches > 1000 * 9' %t.merge.json %t.json

// CHECK: remark: main: {{[0-9]+}} far branches go through a jump nearby

#define TEN(x) x x x x x x x x x x

volatile unsigned countdown = 10 * 1000 + 5, work;

int main(void) {
  for (;;) {
    TEN(if (__builtin_expect(--countdown == 0, 0)) goto out; work = work * 3 + 1;)
    if (__builtin_expect(work != 1, 1))
      continue;
    TEN(TEN(TEN(work += 5;)))
  }
out:
  work = 0;
  return 7 + countdown;
}
