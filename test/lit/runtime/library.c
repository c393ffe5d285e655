// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: all-ways app %cc -O2 %s -lm | FileCheck %s
// RUN: grep 'flushed at exit' unclosed

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

static void formats(void) {
  // CHECK: 1.414214 -9007199254740993 4 0.33333333333333331483 1e+100
  printf("%f %lld %zu %.20f %g\n", sqrt(2), -9007199254740993LL, sizeof(long), 1 / 3.0, 1e100);

  // Each precision needs a longer buffer than the last, and must not overrun it.
  char text[80];
  for (int digits = 1; digits < 60; digits++) {
    char *neighbour = malloc(8);
    snprintf(text, sizeof text, "%.*f", digits, 1 / 3.0);
    free(neighbour);
  }
}

static void files(void) {
  FILE *file = fopen("first", "wb");
  fwrite("a\0\r\nb", 1, 5, file);
  fclose(file);
  file = fopen("first", "a+");
  fputs("cd", file);
  fseek(file, -3, SEEK_END);
  // CHECK-NEXT: at 4: b
  printf("at %ld: ", ftell(file));
  printf("%c\n", getc(file));
  fclose(file);

  struct stat status;
  int renamed = rename("first", "second");
  stat("second", &status);
  // CHECK-NEXT: 0 7 1 0
  printf("%d %ld %d %d\n", renamed, (long)status.st_size, S_ISREG(status.st_mode),
         remove("second"));
  // CHECK-NEXT: No such file or directory
  puts(fopen("second", "r") == NULL ? strerror(errno) : "still there");

  char name[300] = {0};
  memset(name, 'n', sizeof name - 1);
  // CHECK-NEXT: too long: 1
  printf("too long: %d\n", fopen(name, "w") == NULL && errno == ENAMETOOLONG);
  fputs("flushed at exit\n", fopen("unclosed", "w"));
}

static int stack_depth(int levels) {
  volatile char frame[1024];
  frame[0] = 1;
  return levels == 0 ? 0 : stack_depth(levels - 1) + frame[0];
}

static void memory(void) {
  char *volatile large = malloc(64 << 20);
  char *volatile too_large = malloc(200 << 20);
  // CHECK-NEXT: heap 1 1, stack 2048
  printf("heap %d %d, stack %d\n", large != NULL, too_large == NULL, stack_depth(2048));
}

static void last(void) { puts("atexit"); }

int main(void) {
  atexit(last);
  formats();
  files();
  memory();
  time_t now = time(NULL);
  // CHECK-NEXT: clock runs: 1, Wed Jan 1 00:00:00 2020
  printf("clock runs: %d, %s", clock() > 0, asctime(gmtime(&now)));
  // CHECK-NEXT: atexit
  return 0;
}
