// Waiting for the timer takes modelled time, and no instructions.
//
// RUN: %cc -O2 -fseal=stream %s -o %t && seal run --stats %t.json %t
// RUN: holds '3e9 - 1000 < a.stalls.idle < 3e9 and a.instructions < 1e5 and a.traps == 1' %t.json

#include <seal/trap.h>

static volatile int ticks;

static struct seal_frame *tick(enum seal_trap trap, struct seal_frame *frame) {
  ticks += trap == SEAL_TRAP_TIMER;
  return frame;
}

int main(void) {
  seal_set_trap_handler(tick);
  seal_interrupts_enable();
  seal_timer_start(3000000000U);
  seal_wait_for_interrupt();
  return ticks != 1;
}
