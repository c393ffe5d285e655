// Two shapes of code that only a profile can lay out well. Each runs 10,000 times, and is right
// for input that is unlike the training too.
//
// DEFINE: %{part} =
// DEFINE: %{flags} = -O2 -DPART=%{part} %s
// DEFINE: %{train} = %cc %{flags} -o %t.plain && seal run --unprotected --profile %t.profile %t.plain 6 > %t.expected
// DEFINE: %{build} = %cc %{flags} -fseal=stream -mllvm -seal-costs=18,0 -mllvm -verify-machineinstrs -fseal-profile=%t.profile -o %t
// DEFINE: %{usual} = seal run --stats %t.json %t 6 | diff %t.expected -
// DEFINE: %{others} = seal run --unprotected %t.plain 0 1 5 7 30 > %t.expected && seal run %t 0 1 5 7 30 | diff %t.expected -
// DEFINE: %{check} = %{train} && %{build} && %{usual} && %{others} && holds

// REDEFINE: %{part} = counted_loop
// RUN: %{check} 'a.taken_branches < 22000' %t.json
// REDEFINE: %{part} = condition
// RUN: %{check} 'a.taken_branches < 22000' %t.json

#include <stdio.h>
#include <stdlib.h>

enum { RUNS = 10000 };

volatile unsigned sum, rare;

__attribute__((noinline)) static void turn(unsigned turns) {
#pragma clang loop unroll(disable)
  for (unsigned i = 0; i < turns; i++)
    sum += i;
  sum ^= 0x55;
}

// The call and its return are all that is left.
void counted_loop(unsigned turns) {
  for (int run = 0; run < RUNS; run++)
    turn(turns);
}

__attribute__((noinline)) void test(unsigned first, int second) {
  sum += first;
  if (first > 6 && second < 0)
    rare += printf("%d\n", second);
  sum ^= 0x55;
}

// As above, though it is always the first half that fails.
void condition(unsigned first) {
  for (int run = 0; run < RUNS; run++)
    test(first, run - 1);
}

int main(int count, char **arguments) {
  for (int i = 1; i < count; i++) {
    PART(atoi(arguments[i]));
    printf("%u %u\n", sum, rare);
  }
}
