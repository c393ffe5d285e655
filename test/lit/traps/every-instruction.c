// The timer fires one cycle later on each round, so it meets every instruction of the work in turn.
// The handler traps again, and lets a second interrupt in. The result must never change.
//
// DEFINE: %{check} = seal run --machine hiscock %t | FileCheck %s && seal run --set icache.size=256 %t | FileCheck %s
// RUN: %cc -O1 -fseal=stream %s -o %t && %{check}
// RUN: %cc -O0 -fseal=stream -fseal-iv=inline %s -o %t && %{check}
// RUN: %cc -O2 -fseal=stream -fseal-iv=mixed %s -o %t && %{check}
// RUN: %cc -O2 -fseal=line %s -o %t && %{check}
// CHECK: 0 wrong, 0 instructions of the probe missed, nested: 1

#include <seal/trap.h>
#include <stdio.h>

enum { NESTED_DELAY_SPREAD = 97 };

// Four instructions of known places, among them a taken branch and, on MIPS, its delay slot.
#ifdef __mips__
#define PROBE                                                                                      \
  ".set noreorder; addiu %0, %0, 1; sll %0, %0, 1; bnez %0, 1f; addiu %0, %0, 3; 1: .set reorder"
#define IN_DELAY_SLOT(frame) ((frame)->cause >> 31)
#else
#define PROBE                                                                                      \
  ".option push; .option norvc; addi %0, %0, 1; slli %0, %0, 1; addi %0, %0, 3; bnez %0, 1f; "     \
  ".option pop; 1:"
#define IN_DELAY_SLOT(frame) 0
#endif

static volatile unsigned depth, calls, nested_timers, outer_timers, seed = 7;
static uint32_t interrupted[20000];

__attribute__((noinline)) static unsigned probe(unsigned value) {
  __asm__ volatile(".globl probe_start\nprobe_start: " PROBE : "+r"(value));
  return value;
}

__attribute__((noinline)) static unsigned work(unsigned value) {
  static volatile unsigned table[4];
  for (unsigned i = 0; i < 4; i++) {
    table[i] = probe(value) / (i + 1);
    value = value & 1 ? (value * 3) + table[i] : value / 2;
  }
  return value;
}

static struct seal_frame *handle(enum seal_trap trap, struct seal_frame *frame) {
  if (trap == SEAL_TRAP_CALL) {
    calls++;
  } else if (depth != 0) {
    nested_timers++;
  } else {
    unsigned before = nested_timers;
    interrupted[outer_timers++] = frame->pc + (4 * IN_DELAY_SLOT(frame));
    depth++;
    seal_trap_call();
    seal_timer_start(outer_timers % NESTED_DELAY_SPREAD);
    seal_interrupts_enable();
    while (nested_timers == before)
      probe(before);
    seal_interrupts_disable();
    depth--;
  }
  return frame;
}

static unsigned missed_in_probe(void) {
  extern char probe_start[];
  unsigned seen = 0;
  for (unsigned i = 0; i < outer_timers; i++) {
    uint32_t offset = interrupted[i] - (uint32_t)probe_start;
    if (offset < 28 && offset % 4 == 0)
      seen |= 1U << (offset / 4);
  }
  // With IV slots the four instructions come after three words.
  unsigned missed = 4 - __builtin_popcount(seen & 0x0f),
           shifted = 4 - __builtin_popcount(seen & 0x78);
  return missed < shifted ? missed : shifted;
}

int main(void) {
  unsigned wrong = 0;
  seal_set_trap_handler(handle);
  seal_interrupts_enable();
  uint64_t start = seal_cycles();
  unsigned expected = work(seed);
  unsigned cycles = (unsigned)(seal_cycles() - start);
  for (unsigned delay = 0; delay < cycles + 500; delay++) {
    seal_timer_start(delay);
    wrong += work(seed) != expected;
    while (outer_timers == delay) {
    }
  }
  printf("%u wrong, %u instructions of the probe missed, nested: %d\n", wrong, missed_in_probe(),
         calls == outer_timers && nested_timers == outer_timers);
  return 0;
}
