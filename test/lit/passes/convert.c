// Each kind of branch becomes selects that compute the same. What may trap or store does not.
//
// RUN: %cc -O2 %s -o %t && seal run --unprotected %t > %t.expected
// RUN: %cc -O2 -g -fseal=stream -mllvm -seal-costs=36,0 -mllvm -verify-machineinstrs -c %s -o %t.o \
// RUN:   -Rpass=seal-convert 2>&1 | FileCheck %s --implicit-check-not=remark:{{.*}}kept_
// RUN: %cc -fseal=stream %t.o -o %t && seal run %t | diff %t.expected -

#include <limits.h>
#include <stdio.h>

static volatile unsigned sink;

// The ways are too long for LLVM to make selects of them by itself.
#define CASE(name, condition)                                                                      \
  __attribute__((noinline)) static unsigned name(const volatile int *values, int count) {          \
    unsigned x = 1, y = 2;                                                                         \
    for (int i = 0; i < count * count; i++) {                                                      \
      int a = values[i % count], b = values[i / count];                                            \
      if (__builtin_expect_with_probability(condition, 1, 0.5))                                    \
        x = (x >> 3 ^ y << 2) + a, y = 0;                                                          \
      else                                                                                         \
        y = (x << 1) - (y >> 2 | b);                                                               \
      sink = x += y;                                                                               \
    }                                                                                              \
    return x;                                                                                      \
  }

// CHECK-DAG: remark: equal: converted a branch to selects
CASE(equal, a == b)
// CHECK-DAG: remark: nonzero: converted
CASE(nonzero, a != 0)
// CHECK-DAG: remark: less: converted
CASE(less, a < b)
// CHECK-DAG: remark: at_least: converted
CASE(at_least, (unsigned)a >= (unsigned)b)
// CHECK-DAG: remark: negative: converted
CASE(negative, a < 0)
// CHECK-DAG: remark: not_negative: converted
CASE(not_negative, a >= 0)
// CHECK-DAG: remark: positive: converted
CASE(positive, a > 0)
// CHECK-DAG: remark: not_positive: converted
CASE(not_positive, a <= 0)
// CHECK-DAG: remark: odd: converted
CASE(odd, a & 1)

// Two reads of a variable that was never set need not agree.
// CHECK-DAG: remark: unset: converted
__attribute__((noinline)) unsigned unset(int sets, int reads, unsigned a, unsigned b) {
  unsigned x;
  if (sets)
    x = ((a * b) ^ (a >> 3)) + (b << 5) + 7;
  puts("");
  if (!reads)
    return 0;
  sink = 1;
  return x;
}

void kept_store(unsigned *to, const int *from, int count) {
  for (int i = 0; i < count; i++)
    if (from[i] & 1)
      *to = i;
}

unsigned kept_load(unsigned *const *from, int count) {
  unsigned sum = 0;
  for (int i = 0; i < count; i++)
    if (from[i])
      sum += *from[i];
  return sum;
}

unsigned kept_division(const unsigned *from, int count) {
  unsigned rest = UINT_MAX;
  for (int i = 0; i < count; i++)
    if (from[i])
      rest /= from[i];
  return rest;
}

int main(void) {
  static const volatile int values[] = {INT_MIN, -2, -1, 0, 1, 2, INT_MAX};
  unsigned (*const cases[])(const volatile int *, int) = {
      equal, nonzero, less, at_least, negative, not_negative, positive, not_positive, odd};
  for (unsigned i = 0; i < sizeof cases / sizeof *cases; i++)
    printf("%x\n", cases[i](values, *(volatile int *)&(int){7}));
  printf("%u\n", unset(1, 1, 1234, 77));
}
