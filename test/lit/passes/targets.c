// Every way in which compiled code is entered, at every level.
//
// RUN: all-ways %t %cc -O0 %s | FileCheck %s
// RUN: all-ways %t %cc -O2 -g %s | FileCheck %s
// RUN: all-ways %t %cc -Oz -falign-loops=32 -falign-functions=64 %s | FileCheck %s
// RUN: %cc -O3 -fseal=stream -fseal-superblocks=none -fseal-iv=mixed %s -o %t && seal run %t | FileCheck %s

// CHECK: table 198
// CHECK-NEXT: goto 123
// CHECK-NEXT: atomics 7 9 4294967301
// CHECK-NEXT: longjmp 5
// CHECK-NEXT: weak absent

#include <setjmp.h>
#include <stdatomic.h>
#include <stdio.h>

#define APART __attribute__((noinline))

void absent(void) __attribute__((weak));
static volatile int total;

APART static void table(int which) {
  switch (which) {
  case 0:
    total += 1;
    __attribute__((fallthrough));
  case 1:
    total *= 3;
    __attribute__((fallthrough));
  case 2:
    total ^= 5;
    break;
  case 3:
    total -= 7;
    break;
  case 4:
    total <<= 4;
    __attribute__((fallthrough));
  case 5:
    total += 11;
    break;
  default:
    __builtin_unreachable();
  }
}

APART static int by_differences(const char *program) {
  static const int offsets[] = {&&one - &&one, &&two - &&one, &&end - &&one};
  int value = 0;
  goto *(&&one + offsets[*program++ - '0']);
one:
  value += 100;
two:
  value += 11;
  goto *(&&one + offsets[*program++ - '0']);
end:
  return value + 1;
}

APART void ends_in_unreachable(void) {
  total = 0;
  __builtin_unreachable();
}

APART static void leap(jmp_buf where) { longjmp(where, 5); }

int main(void) {
  for (int which = 0; which < 6; which++)
    table(which);
  printf("table %d\ngoto %d\n", total, by_differences("012"));

  static atomic_int word = 3;
  static atomic_char byte = 8;
  static atomic_llong wide = 1LL << 32;
  char expected = 8;
  word += 4;
  wide += 5;
  atomic_compare_exchange_strong(&byte, &expected, 9);
  printf("atomics %d %d %lld\n", word, byte, wide);

  jmp_buf where;
  int code = setjmp(where);
  if (code == 0)
    leap(where);
  printf("longjmp %d\n", code);

  if (absent)
    absent();
  puts("weak absent");
  return 0;
}
