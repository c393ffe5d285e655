// A program's bad pointers and descriptors give errors, and cannot leak its code.
//
// RUN: %cc -fseal=stream %s -o %t && seal run %t < %s | FileCheck %s
// CHECK: 1 1 1 1 1 1

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define FAILS(call, code) printf("%d ", (call) == -1 && errno == (code))

int main(void) {
  static char buffer[8];
  FAILS(write(1, (void *)main, 64), EFAULT);
  FAILS(read(0, (void *)main, 64), EFAULT);
  FAILS(read(0, buffer, 0xf0000000), EFAULT);
  FAILS(write(1, (void *)16, 1), EFAULT);
  FAILS(open((char *)0xfffffff0, O_RDONLY), EFAULT);
  FAILS(write(5, buffer, 1), EBADF);
  return 0;
}
