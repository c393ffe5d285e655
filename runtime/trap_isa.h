/* What trap.c needs of each ISA. */
#ifndef SEAL_TRAP_ISA_H
#define SEAL_TRAP_ISA_H

#include <seal/trap.h>

/* In trap_entry.S, which calls __seal_dispatch. */
void __seal_install_trap_entry(void);
struct seal_frame *__seal_dispatch(struct seal_frame *frame);

extern bool __seal_timer_running;

enum seal_trap __seal_trap_kind(const struct seal_frame *frame);
/* Sets the argument, the status, and the registers that all tasks share. */
void __seal_prepare_task(struct seal_frame *frame, void *argument);

#endif
