// `grow` takes fewer transfers than `merge`, within a budget, and computes the same.
//
// DEFINE: %{grow} = %cc -fseal=stream -fseal-tune=hiscock -mllvm -verify-machineinstrs -c %s
// DEFINE: %{measure} = %cc -fseal=stream %t.o -o %t && seal run --machine hiscock --stats
// RUN: %cc -O2 %s -o %t && seal run --unprotected %t > %t.expected
// RUN: %{grow} -O2 -fseal-superblocks=merge -o %t.o -Rpass=seal-grow 2>&1 | count 0
// RUN: %{measure} %t.merge.json %t | diff %t.expected -
// RUN: %{grow} -O2 -o %t.o -Rpass=seal-grow 2>&1 | FileCheck %s
// RUN: %{measure} %t.grow.json %t | diff %t.expected -
// RUN: holds 'b.taken_branches < 0.6 * a.taken_branches' %t.merge.json %t.grow.json

// CHECK-DAG: remark: length: copied {{[0-9]+}} blocks
// CHECK-DAG: remark: count_words: copied {{[0-9]+}} blocks

// Debug information changes nothing.
// RUN: %{grow} -O2 -g -o %t.g.o && llvm-dwarfdump --verify --quiet %t.g.o
// RUN: llvm-objcopy -O binary -j .text %t.o %t.code && llvm-objcopy -O binary -j .text %t.g.o - | cmp %t.code -

// The budget shrinks with -Os, and -Oz has none. The costs come from a machine's keys.
// DEFINE: %{size} = -o %t.o && llvm-size %t.o | awk 'END {print $1}' >
// RUN: %{grow} -O2 %{size} %t.size && %{grow} -Os %{size} %t.s.size && %{grow} -Oz %{size} %t.z.size
// RUN: holds 'a > b > c' %t.size %t.s.size %t.z.size
// RUN: %{grow} -Oz -fseal-superblocks=merge %{size} %t.merge.size && holds 'a <= b' %t.z.size %t.merge.size
// RUN: echo 'base = "hiscock"' > %t.toml && echo 'cipher.clock = 9' >> %t.toml
// RUN: %{grow} -O2 -fseal-tune=%t.toml %{size} %t.fast.size && holds 'a < b' %t.fast.size %t.size

// RUN: rm -rf %t.dir && mkdir %t.dir && cd %t.dir && %{grow} -O2 -save-stats
// RUN: grep '"seal-grow.NumCopies": [1-9]' grow.stats

// The plugin knows the costs of `default` by heart, so that the usual compile need not ask.
// RUN: %{grow} -O2 -fseal-tune=default -o %t.o && echo > %t.toml
// RUN: %{grow} -O2 -fseal-tune=%t.toml -o %t.asked.o && cmp %t.o %t.asked.o

// RUN: exits-with 1 %{grow} -fseal-tune=nonesuch -o %t.o | grep 'there is no machine nonesuch'

#include <stdio.h>

__attribute__((noinline)) unsigned length(const volatile char *text) {
  unsigned count = 0;
  while (text[count])
    count++;
  return count;
}

__attribute__((noinline)) void count_words(const char *text, volatile unsigned *words,
                                           volatile unsigned char *letters) {
  for (; *text; text++) {
    if (*text == ' ')
      ++*words;
    else
      ++*letters;
  }
}

// A copy would define the label twice.
__attribute__((noinline)) void labelled(volatile int *count) {
  while (--*count)
    __asm__ volatile("only_once: nop");
}

void endless(void) {
  for (;;)
    __asm__ volatile("");
}

int main(void) {
  static const char text[] = "every way into a join restarts the cipher, so the frequent ways get "
                             "copies of their own, and the loops are unrolled";
  volatile unsigned words = 0, total = 0;
  volatile unsigned char letters = 0;
  for (int i = 0; i < 400; i++) {
    total += length(text + i % 16);
    count_words(text + i % 8, &words, &letters);
  }
  labelled(&(int){3});
  printf("%u %u %u\n", total, words, letters);
}
