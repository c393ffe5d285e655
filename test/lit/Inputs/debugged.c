// Tests name this file's lines by number.
#include <stdio.h>
#include <stdlib.h>

int scale = 2, (*volatile nowhere)(void);

__attribute__((noinline)) int leaf(int value) {
  int scaled = value * scale;
  if (scaled > 4)
    scaled += 100;
  return scaled;
}

__attribute__((noinline)) int sum(int count) {
  int total = 0;
  for (int i = 0; i < count; i++)
    total += leaf(i);
  return total;
}

__attribute__((noinline)) void crash(volatile int *pointer) { *pointer = 1; }

int main(int count, char **arguments) {
  printf("sum %d\n", sum(count > 1 ? atoi(arguments[1]) : 4));
  fflush(stdout);
  if (count == 3)
    crash((int *)16);
  if (count == 4)
    __builtin_trap();
  if (count == 5)
    abort();
  if (count == 6)
    nowhere();
  return 7;
}
