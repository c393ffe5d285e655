// Hot calls that need care when their callee is copied.
//
// DEFINE: %{part} =
// DEFINE: %{flags} = -O2 -DPART=%{part} %s -o %t
// DEFINE: %{train} = %cc %{flags} && seal run --unprotected --profile %t.profile %t > %t.expected
// DEFINE: %{build} = %cc %{flags} -fseal=stream -mllvm -seal-costs=18,0 -fseal-profile=%t.profile -Rpass=seal-specialise
// DEFINE: %{check} = %{train} && %{build} 2> %t.remarks && seal run %t | diff %t.expected -

// REDEFINE: %{part} = handed_itself
// RUN: %{check} && grep 'made a copy of walk' %t.remarks
// REDEFINE: %{part} = labelled
// RUN: %{check}
// REDEFINE: %{part} = two_sorts
// RUN: %{check} && grep 'made a copy of qsort' %t.remarks | count 2

#include <stdio.h>
#include <stdlib.h>

enum { RUNS = 20000, COUNT = 2000 };

volatile unsigned seen;

// Too much for LLVM to inline.
#define FOUR(statement) statement, statement, statement, statement
#define WORK(x) FOUR(FOUR(seen = (seen * 3) + (x))), FOUR(FOUR(seen ^= (x)))

typedef unsigned step(void *again, unsigned weight, unsigned x);

unsigned walk(void *again, unsigned weight, unsigned x) {
  WORK(x);
  return weight + (x % 2 ? ((step *)again)(again, 100, x - 1) : 0);
}

unsigned handed_itself(void) {
  unsigned sum = 0;
  for (unsigned run = 0; run < RUNS; run++)
    sum += walk(walk, 1, run);
  return sum;
}

void probe(unsigned x) {
  WORK(x);
  __asm__ volatile("probe_point: nop");
}

unsigned labelled(void) {
  for (unsigned run = 0; run < RUNS; run++)
    probe(run);
  return seen;
}

static int up(const void *left, const void *right) {
  return *(const int *)left - *(const int *)right;
}

static int down(const void *left, const void *right) { return up(right, left); }

unsigned two_sorts(void) {
  static int rising[COUNT], falling[COUNT];
  for (int i = 0; i < COUNT; i++)
    rising[i] = falling[i] = i * 7919 % COUNT;
  qsort(rising, COUNT, sizeof(int), up);
  qsort(falling, COUNT, sizeof(int), down);
  return (rising[7] * COUNT) + falling[7];
}

// Sized so that qsort's budget covers a copy, but half of it does not. printf would be too large.
void ballast(unsigned x) { FOUR(FOUR(WORK(x))), FOUR(WORK(x)), FOUR(WORK(x)); }

int main(void) {
  for (unsigned digits = PART(); digits != 0; digits /= 10)
    putchar('0' + (digits % 10));
}
