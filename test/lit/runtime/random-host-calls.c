// Whatever a program puts in a host call, it gets an answer and the emulator goes on.
//
// RUN: rm -rf %t && mkdir -p %t/scratch && cd %t/scratch
// RUN: %cc -O2 -fseal=stream %s -o ../stream && %cc -O2 %s -o ../plain
// RUN: seal run ../stream < /dev/null | FileCheck %s
// RUN: seal run --unprotected --machine hiscock ../plain < /dev/null | FileCheck %s
// CHECK: faults {{[1-9][0-9]+}}, file kept
//
// A request that is itself nowhere ends the program, like any bad store.
// RUN: exits-with 139 seal run ../stream nowhere | grep 'host call without a request at 0xfffffff0'

#include <errno.h>
#include <fcntl.h>
#include <seal/host.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void submit(uintptr_t request) {
  __asm__ volatile("" ::: "memory");
  *(volatile uint32_t *)SEAL_HOST_CALL = request;
  __asm__ volatile("" ::: "memory");
}

int main(int count, char **arguments) {
  if (count > 1)
    submit(0xfffffff0);
  const int file = open("file", O_RDWR | O_CREAT, 0600);
  // None of these can be read as a path: the last bytes of RAM have no zero after them.
  const uint32_t end_of_ram = 0x88000000;
  const volatile uint32_t kept = *(volatile uint32_t *)(end_of_ram - 4);
  *(volatile uint32_t *)(end_of_ram - 4) = 0x78787878;
  const uint32_t hostile[] = {file,       16,         end_of_ram - 2, end_of_ram, SEAL_HOST_CALL,
                              0x7fffffff, 0xfffffff0, 0xffffffff,     0x10000000};
  int faults = 0;
  srand(1);
  for (int round = 0; round < 20000; round++) {
    struct seal_host_call call = {.operation = rand() % 20};
    for (int i = 0; i < 4; i++)
      call.arguments[i] = hostile[rand() % (sizeof hostile / sizeof *hostile)];
    if (call.operation == SEAL_HOST_CLOSE && call.arguments[0] == (uint32_t)file)
      continue;
    submit((uintptr_t)&call);
    faults += call.result == -EFAULT;
  }
  *(volatile uint32_t *)(end_of_ram - 4) = kept;
  printf("faults %d, file %s\n", faults, close(file) == 0 ? "kept" : "lost");
  return 0;
}
