// No instruction names this target, so only the record can tell the signer of it.
//
// RUN: exits-with 1 %cc -O1 -fseal=stream -mllvm -seal-superblocks=merge -mllvm -seal-fall-throughs=false %s -o %t | FileCheck %s
// CHECK: pick+0x{{.*}} is both a branch target and fallen into

void *volatile escaped;

void pick(int which) {
  static void *const labels[] = {&&first, &&second, &&third};
  goto *labels[which];
first:
  escaped = &escaped;
second:
  escaped = 0;
third:
  escaped = (void *)pick;
  escaped = (void *)labels;
}

int main(void) { return 0; }
