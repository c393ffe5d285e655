// A profile of any build serves any other, and the program is faster for it.
//
// DEFINE: %{build} = %cc -O2 -Werror -fseal=stream -mllvm -seal-costs=18,0 -mllvm -verify-machineinstrs %s -o %t
// DEFINE: %{run} = seal run --machine hiscock
// RUN: %cc -O2 %s -o %t.plain && %{run} --unprotected --profile %t.plain.profile %t.plain 7 > %t.expected
// RUN: %{build} && %{run} --stats %t.static.json %t 7 | diff %t.expected -

// Profiling changes no count, and needs only the sealed file.
// RUN: %{run} --profile %t.profile --stats %t.json %t 7 && holds 'a == b' %t.json %t.static.json
// RUN: holds '{1, 20000} <= {f.calls for f in vars(a.functions).values()}' %t.profile
// RUN: holds 'abs(a.instructions / b.instructions - 1) < 0.001' %t.profile %t.json

// RUN: %{run} --profile %t.profile %t 3
// RUN: %{build} -g -fseal-profile=%t.profile -Rpass=seal-inline 2>&1 | FileCheck %s
// RUN: %{run} --stats %t.json %t 7 | diff %t.expected -
// RUN: holds 'a.taken_branches < 0.6 * b.taken_branches' %t.json %t.static.json
// CHECK: remark: main: inlined a hot call of scramble

// So does a build that had a profile, and a plain one.
// RUN: %{run} --profile %t.profile %t 3
// DEFINE: %{as-good} = %{run} --stats %t.again.json %t 7 | diff %t.expected - && holds 'a.taken_branches < 1.2 * b.taken_branches' %t.again.json %t.json
// RUN: %{build} -fseal-profile=%t.profile && %{as-good}
// RUN: %{build} -fseal-profile=%t.plain.profile && %{as-good}

// A plain build gains as well, and Make learns that its object depends on the profile.
// RUN: %cc -O2 -Werror -fseal-tune=hiscock -fseal-profile=%t.profile -MD -MF %t.d -Rpass=seal-inline %s -o %t.plain 2>&1 | FileCheck %s
// RUN: %{run} --unprotected %t.plain 7 | diff %t.expected - && grep -F .profile %t.d

// With LTO, the link names the blocks and reads the profile.
// DEFINE: %{train} = %{run} --profile %t.profile --stats %t.static.json %t 7
// DEFINE: %{faster} = %{run} --stats %t.json %t 7 | diff %t.expected - && holds 'a.taken_branches < 0.7 * b.taken_branches' %t.json %t.static.json
// RUN: %{build} -flto && %{train} && %{build} -flto -fseal-profile=%t.profile && %{faster}
// RUN: %{build} -flto=thin && %{train} && %{build} -flto=thin -fseal-profile=%t.profile && %{faster}

// LLVM cannot tell how often an endless loop turns, but the count of instructions can.
// RUN: %{build} -DENDLESS && exits-with 124 %{run} --max-cycles 100000000 --profile %t.profile %t
// RUN: %{build} -DENDLESS -fseal-profile=%t.profile -Rpass=seal-inline 2>&1 | FileCheck %s

#include <stdio.h>
#include <stdlib.h>

volatile unsigned rare, usual;

#define STEP(n)                                                                                    \
  if ((x + n) % 61 == 0)                                                                           \
    rare += x;                                                                                     \
  else                                                                                             \
    usual ^= x;                                                                                    \
  if (x * n < 100000000)                                                                           \
    rare -= n;

// Too long for LLVM to inline.
unsigned scramble(unsigned x) {
  STEP(1) STEP(3) STEP(5) STEP(7) STEP(9) STEP(11) return x * 1664525 + 1013904223;
}

#ifdef ENDLESS
int main(void) {
  puts("a little more code, for a budget");
  for (unsigned x = 1;;)
    x = scramble(x);
}
#else
int main(int count, char **arguments) {
  unsigned x = atoi(arguments[count - 1]);
  for (int i = 0; i < 20000; i++)
    x = scramble(x);
  printf("%u %u %u\n", x, rare, usual);
}
#endif
