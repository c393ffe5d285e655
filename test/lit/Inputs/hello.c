#include <stdio.h>

int main(void) {
  puts("hello from a secret program");
  return 0;
}
