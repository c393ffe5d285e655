/* Trap handlers, the timer and task switches, the same on every target (docs/traps.md). */
#ifndef SEAL_TRAP_H
#define SEAL_TRAP_H

/* Offsets in a frame, for assembly. */
#define SEAL_FRAME_PC 128
#define SEAL_FRAME_STREAM_BASE 132
#define SEAL_FRAME_STATUS 136
#define SEAL_FRAME_CAUSE 140
#define SEAL_FRAME_EXTRA 144
#define SEAL_FRAME_BYTES 160

#ifndef __ASSEMBLER__
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a trap interrupted. It lies on the interrupted code's stack, and ends where that begins. */
struct seal_frame {
    uint32_t registers[32]; /* by number; the stack pointer is implied */
    uint32_t pc;
    uint32_t stream_base; /* whoever sets `pc` to a function must set this to it too */
    uint32_t status;
    uint32_t cause;
    uint32_t extra[4]; /* HI and LO on MIPS */
};

enum seal_trap {
    SEAL_TRAP_TIMER,     /* the timer has been stopped */
    SEAL_TRAP_CALL,      /* seal_trap_call(); `pc` is already past it */
    SEAL_TRAP_INTERRUPT, /* any other */
    SEAL_TRAP_ADDRESS,
    SEAL_TRAP_ILLEGAL, /* also breakpoints and failed checks */
};

/* Runs with interrupts off, and may turn them on. Returns the frame to resume. */
typedef struct seal_frame *seal_trap_handler(enum seal_trap trap, struct seal_frame *frame);

void seal_set_trap_handler(seal_trap_handler *handler);
/* A system call, made only to enter the handler. */
void seal_trap_call(void);
/* A frame that, when resumed, calls entry(argument) with interrupts on. `entry` must not return. */
struct seal_frame *seal_task_frame(void *stack_end, void (*entry)(void *), void *argument);

/* One interrupt, that many cycles from now, or at once if setting it takes longer. */
void seal_timer_start(uint32_t cycles);
void seal_timer_stop(void);
uint64_t seal_cycles(void);

void seal_interrupts_enable(void);
/* Returns the state to restore. */
uint32_t seal_interrupts_disable(void);
void seal_interrupts_restore(uint32_t state);
void seal_wait_for_interrupt(void);

#ifdef __cplusplus
}
#endif
#endif

#endif
