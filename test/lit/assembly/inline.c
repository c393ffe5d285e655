// Inline assembly with loops, `asm goto`, and naked functions.
//
// RUN: all-ways %t %cc -O0 %s | FileCheck %s
// RUN: all-ways %t %cc -O2 %s | FileCheck %s
// RUN: all-ways %t %cc -O2 -flto %s | FileCheck %s
// CHECK: 15 1 0 42 8

#include <stdio.h>

#ifdef __mips__
#define RETURN_SUM "addu $v0, $a0, $a1\n1: beqz $zero, 2f\n2: jr $ra"
#define ADDI "addiu "
#define NOP_WORD "0"
#else
#define RETURN_SUM "add a0, a0, a1\n1: beqz zero, 2f\n2: ret"
#define ADDI "addi "
#define NOP_WORD "0x13"
#endif

__attribute__((naked)) static int sum(int first, int second) { __asm__(RETURN_SUM); }

__asm__(".pushsection .text\n.globl at_file_scope\nat_file_scope: " RETURN_SUM "\n.popsection");
int at_file_scope(int first, int second);

static int triple(int count) {
  int total = 0;
  __asm__("1: " ADDI "%0, %0, 3\n" ADDI "%1, %1, -1\nbnez %1, 1b" : "+r"(total), "+r"(count));
  return total;
}

__attribute__((noinline)) static int is_zero(int value) {
  __asm__ goto("beqz %0, %l1" : : "r"(value) : : zero);
  return 0;
zero:
  return 1;
}

int main(void) {
  fflush(stdout);
  __asm__ volatile(".word " NOP_WORD); // right at a return point
  printf("%d %d %d %d %d\n", triple(5), is_zero(0), is_zero(4), sum(40, 2), at_file_scope(3, 5));
  return 0;
}
