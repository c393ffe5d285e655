// Exceptions unwind through copied blocks and epilogues, and past a prologue that is not at the entry.
//
// RUN: %cxx -O2 -g -fseal=stream -fseal-tune=hiscock -mllvm -verify-machineinstrs -c %s -o %t.o -Rpass=seal-grow 2>&1 \
// RUN:   | FileCheck %s
// RUN: %cxx -fseal=stream %t.o -o %t && seal run %t > %t.output
// RUN: %cxx -O2 %s -o %t.plain && seal run --unprotected %t.plain | diff - %t.output

// CHECK: remark: {{.*}}sum_below{{.*}}: copied

extern "C" int printf(const char *, ...);

static volatile unsigned destroyed;

struct Counted {
  unsigned weight;
  ~Counted() { destroyed = destroyed + weight; }
};

[[gnu::noinline]] void check(unsigned value) {
  if (value % 7 == 3)
    throw value;
  if (value % 11 == 0)
    throw 1.0;
}

[[gnu::noinline]] unsigned sum_below(unsigned limit) {
  if (limit & 1)
    return limit;
  unsigned sum = 0;
  for (unsigned i = 0; i < limit % 9; i++) {
    if (destroyed & 4)
      destroyed = destroyed + 1;
    check(limit + i);
    sum += i;
  }
  return sum;
}

int main() {
  unsigned total = 0;
  for (unsigned i = 0; i < 100; i++) {
    try {
      const Counted outer{i};
      total += sum_below(i);
    } catch (unsigned value) {
      total += value;
    } catch (...) {
      total *= 3;
    }
  }
  printf("%u %u\n", total, destroyed);
}
