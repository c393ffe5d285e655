/* Interrupts and the timer, through coprocessor 0. */
#include "../../trap_isa.h"

#define READ(number) \
    __extension__({ \
        uint32_t value; \
        __asm__ volatile("mfc0 %0, $" #number : "=r"(value)); \
        value; \
    })
#define WRITE(number, value) \
    __asm__ volatile("mtc0 %0, $" #number "; ehb" : : "r"(value) : "memory")

enum {
    STATUS_IE = 1 << 0,
    STATUS_EXL = 1 << 1,
    TIMER_LINE = 1 << 15, /* in Status and in Cause */
    CODE_INTERRUPT = 0,
    CODE_LOAD_ADDRESS = 4,
    CODE_DATA_BUS = 7,
    CODE_SYSCALL = 8,
    REGISTER_A0 = 4,
    REGISTER_GP = 28,
};

bool __seal_timer_running;

enum seal_trap __seal_trap_kind(const struct seal_frame *frame)
{
    uint32_t code = frame->cause >> 2 & 31;

    if (code == CODE_INTERRUPT) {
        return frame->cause & TIMER_LINE ? SEAL_TRAP_TIMER : SEAL_TRAP_INTERRUPT;
    }
    if (code == CODE_SYSCALL) {
        return SEAL_TRAP_CALL;
    }
    return code >= CODE_LOAD_ADDRESS && code <= CODE_DATA_BUS ? SEAL_TRAP_ADDRESS
                                                              : SEAL_TRAP_ILLEGAL;
}

void __seal_prepare_task(struct seal_frame *frame, void *argument)
{
    frame->registers[REGISTER_A0] = (uintptr_t)argument;
    __asm__("move %0, $gp" : "=r"(frame->registers[REGISTER_GP]));
    frame->status = TIMER_LINE | STATUS_EXL | STATUS_IE;
}

void seal_trap_call(void)
{
    __asm__ volatile("syscall" : : : "memory");
}

/* Compare fires only when Count meets it, so a moment that has passed is set again. */
void seal_timer_start(uint32_t cycles)
{
    uint32_t state = seal_interrupts_disable();
    uint32_t start;

    __seal_timer_running = true;
    do {
        start = READ(9);
        WRITE(11, start + cycles);
    } while (READ(9) - start > cycles++ && !(READ(13) & TIMER_LINE));
    seal_interrupts_restore(state);
}

/* Count cannot stop, so it meets Compare again after 2^32 cycles. That interrupt is dropped. */
void seal_timer_stop(void)
{
    __seal_timer_running = false;
    WRITE(11, READ(9) - 1);
}

void seal_interrupts_enable(void)
{
    WRITE(12, READ(12) | TIMER_LINE | STATUS_IE);
}

uint32_t seal_interrupts_disable(void)
{
    uint32_t status;

    __asm__ volatile("di %0; ehb" : "=r"(status) : : "memory");
    return status & STATUS_IE;
}

void seal_interrupts_restore(uint32_t state)
{
    if (state) {
        __asm__ volatile("ei; ehb" : : : "memory");
    }
}

void seal_wait_for_interrupt(void)
{
    __asm__ volatile("wait" : : : "memory");
}
