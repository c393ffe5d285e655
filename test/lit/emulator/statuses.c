// RUN: %cc -O1 -fseal=stream -fseal-plain=%t.elf %s -o %t && %cc -O1 -fseal=line %s -o %t.line

// RUN: exits-with 42 seal run %t exit | count 0
// RUN: exits-with 134 seal run %t abort
// RUN: exits-with 132 seal run %t illegal | grep 'illegal instruction at 0x'
// RUN: exits-with 132 seal run %t trap
// RUN: exits-with 139 seal run %t null | grep 'load outside every region at 0x00000000'
// RUN: exits-with 139 seal run %t overflow | grep 'store outside every region'
// RUN: exits-with 139 seal run %t write | grep 'store to code'
// RUN: exits-with 139 seal run %t.line write | grep 'store to code'
// RUN: exits-with 139 seal run %t read | grep 'load from stream code'
// RUN: seal run %t.line read
// RUN: exits-with 139 seal run %t.line data | grep 'fetch outside the code'
// RUN: exits-with 139 seal run %t flash | grep 'store to flash'
// RUN: %if riscv32 %{ exits-with 124 seal run %t sleep | grep 'no timer is set' %}

// Statistics are written however the run ends.
// RUN: exits-with 124 seal run --max-cycles 100000 --stats %t.json %t loop
// RUN: holds '100000 <= a.cycles < 100200 and a.outcome == "cycle_limit" and a.versions.qemu' %t.json
// RUN: exits-with 126 seal run --stats %t.json %t.elf | grep 'it is not sealed'
// RUN: holds '(a.instructions, a.status, a.machine.icache.size) == (0, 126, 4096)' %t.json
// RUN: exits-with 126 seal run --unprotected %t | grep 'it is sealed'
// RUN: exits-with 125 seal run --stats %t.json %t.missing
// RUN: holds 'a.outcome == "not_started"' %t.json
// RUN: exits-with 126 seal run --set regions.ram.size=1M %t | grep 'segment .* outside every memory region'

#include <seal/trap.h>
#include <stdlib.h>
#include <string.h>

static volatile int data[4];

static int overflow(void) {
  volatile char frame[4096];
  frame[0] = 1;
  return (data[0] ? 0 : overflow()) + frame[0];
}

int main(int argc, char **argv) {
  volatile char *volatile code = (volatile char *)main;
  volatile int *volatile null = NULL;
#define WHEN(name) if (strcmp(argv[argc - 1], name) == 0)
  WHEN("exit") exit(42);
  WHEN("abort") abort();
  WHEN("illegal") __asm__ volatile("nop; .word 0xffffffff");
  WHEN("trap") __builtin_trap();
  WHEN("null") return *null;
  WHEN("overflow") return overflow();
  WHEN("write") *code = 0;
  WHEN("read") data[0] = *code;
  WHEN("data") {
    code = (volatile char *)data;
    ((void (*)(void))code)();
  }
  WHEN("flash") * (volatile int *)0x90000000 = 1;
  WHEN("sleep") seal_wait_for_interrupt();
  WHEN("loop") for (;;) data[0]++;
  return 0;
}
