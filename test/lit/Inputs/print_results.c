#include <stdio.h>

extern int (*const cases[])(void);

int main(void) {
  for (int i = 0; cases[i] != NULL; i++)
    printf("%d ", cases[i]());
  return puts("") < 0;
}
