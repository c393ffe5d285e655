// A function that is handed another gets a copy that calls it directly. So do qsort and bsearch.
//
// DEFINE: %{build} = %cc -O2 -Werror -fseal=stream -mllvm -seal-costs=18,0 -mllvm -verify-machineinstrs %s -o %t
// DEFINE: %{profiled} = %{build} -fseal-profile=%t.profile -Rpass=seal-specialise
// DEFINE: %{same} = seal run --stats %t.json %t | diff %t.expected -
// RUN: %{build} && seal run --profile %t.profile --stats %t.before.json %t > %t.expected
// RUN: FileCheck %s --check-prefix=OUT < %t.expected
// OUT: 0 out of order, 3000 found

// RUN: %{profiled} -g -fshort-wchar 2>&1 | FileCheck %s
// RUN: %{same} && holds 'a.taken_branches < 0.3 * b.taken_branches' %t.json %t.before.json
// CHECK-DAG: remark: main: made a copy of qsort for
// CHECK-DAG: remark: main: made a copy of bsearch for
// CHECK-DAG: remark: main: made a copy of fold for

// The swaps must not seem to leave alone what the comparison reads.
// RUN: %cc -O2 -fseal-profile=%t.profile -S -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// IR: define internal {{.*}}@qsort.specialised
// IR-NOT: store {{.*}}!tbaa
// IR: ret void

// The copies train the next profile as the originals did.
// RUN: seal run --profile %t.profile %t && %{profiled} 2>&1 | FileCheck %s
// RUN: %{same} && holds 'a.taken_branches < 0.3 * b.taken_branches' %t.json %t.before.json

// RUN: %{profiled} -fno-builtin 2>&1 | FileCheck %s --check-prefix=OWN && %{same}
// OWN-NOT: qsort
// OWN: made a copy of fold
// OWN-NOT: qsort

// RUN: %{build} -flto && seal run --profile %t.profile %t
// RUN: %{profiled} -flto 2>&1 | FileCheck %s --check-prefix=LTO
// LTO: main: made a copy of qsort for
// RUN: %{same} && holds 'a.taken_branches < 0.3 * b.taken_branches' %t.json %t.before.json

// A link refuses the copy if the program has its own qsort after all. Trained so, it makes none.
// RUN: %{build} && seal run --profile %t.profile %t
// RUN: echo 'void qsort(void *a, unsigned n, unsigned size, int (*order)()) {}' > %t.own.c
// RUN: %cc -w -fseal=stream -c %t.own.c -o %t.own.o && llvm-ar rc %t.own.a %t.own.o
// RUN: %cc -w -fseal=stream -c %t.own.c -o %t.wrap.o -Dqsort=__wrap_qsort
// RUN: exits-with 1 %{profiled} %t.own.a -Wl,--gc-sections | FileCheck %s --check-prefix=REFUSED
// RUN: exits-with 1 %{profiled} %t.wrap.o -Wl,--wrap=qsort,--gc-sections | FileCheck %s --check-prefix=REFUSED
// REFUSED: replaces or wraps qsort{{.*}}-fno-builtin
// RUN: %{build} %t.own.o && seal run --profile %t.profile %t > %t.expected
// RUN: %{profiled} %t.own.o && %{same}

#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 3000 };

struct item {
  short key, other;
} __attribute__((aligned(4)));

static int by_key(const void *left, const void *right) {
  return ((const struct item *)left)->key - ((const struct item *)right)->key;
}

static unsigned mix(unsigned sum, unsigned value) { return (sum * 31) + value; }

volatile unsigned seen;

// It recurses, or LLVM would inline it.
unsigned fold(const struct item *items, unsigned count, unsigned (*step)(unsigned, unsigned)) {
  if (count > COUNT / 2) {
    seen = fold(items, count / 2, step);
    seen = fold(items + (count / 2), count / 2, step);
    return seen;
  }
  unsigned sum = 0;
  for (unsigned i = 0; i < count; i++)
    sum = step(step(sum, items[i].key), items[i].other);
  return sum;
}

int main(void) {
  static struct item items[COUNT];
  for (int i = 0; i < COUNT; i++)
    items[i] = (struct item){(short)(i * 7919 % COUNT), (short)i};
  qsort(items, COUNT, sizeof *items, by_key);
  int out_of_order = 0, found = 0;
  for (short key = 0; key < COUNT; key++) {
    out_of_order += items[key].key != key;
    found += bsearch(&(struct item){key}, items, COUNT, sizeof *items, by_key) != NULL;
  }
  printf("%d out of order, %d found, %u\n", out_of_order, found, fold(items, COUNT, mix));
}
