// RUN: %cc -O2 -fseal=stream %s -o %t
// RUN: exits-with 6 seal run %t 'two words' '' --stats é,= -- < /dev/null | FileCheck %s
// CHECK: [two words][][--stats][é,=][--]

// Every byte value survives the standard streams, from a file and from a pipe.
// RUN: python -c "import sys; sys.stdout.buffer.write(bytes(range(256)) * 1000)" > %t.in
// RUN: not seal run %t < %t.in > %t.out && cmp %t.in %t.out
// RUN: cat %t.in | not seal run %t > %t.out && cmp %t.in %t.out

#include <stdio.h>

int main(int argc, char **argv) {
  for (int i = 1; argv[i] != NULL; i++)
    fprintf(stderr, "[%s]", argv[i]);
  for (int byte = getchar(); byte != EOF; byte = getchar())
    putchar(byte);
  return argc;
}
