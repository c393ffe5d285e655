// The chip knows only the stream base, so a jump into the middle of a superblock decodes garbage.
// The keys are fixed, so that the garbage is too.
//
// RUN: %cc -O1 -fseal=stream -fseal-defer %s -o %t.elf
// RUN: seal run --unprotected %t.elf middle | FileCheck %s --check-prefix=PLAIN
// RUN: python %{inputs}/install_with_fixed_keys.py %t.elf %t
// RUN: seal run %t | FileCheck %s --check-prefix=START
// RUN: not seal run --max-cycles 100000 %t middle > %t.out
// RUN: not grep -a ! %t.out

// PLAIN: !
// START: !

#include <seal/host.h>

__attribute__((noinline)) void shout(void) {
  __asm__ volatile("nop; nop; nop; nop" ::: "memory");
  *(volatile char *)SEAL_HOST_CONSOLE = '!';
}

int main(int argc, char **argv) {
  (void)argv;
  ((void (*)(void))((char *)shout + (4 * (argc - 1))))();
  return 0;
}
