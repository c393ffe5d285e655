// Ends well only if it can read its input and write beside it, but nowhere else.
#include <stdio.h>

int main(int argc, char **argv) {
  int inside = fopen("given", "r") != NULL && fopen("relative", "w") != NULL;
  int outside = fopen(argv[argc - 1], "w") != NULL || fopen("../up", "w") != NULL;
  if (!inside || outside)
    __builtin_trap();
  return 0;
}
