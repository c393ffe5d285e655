/* Interrupts through the machine-mode CSRs, and the timer of the CLINT. */
#include "../../trap_isa.h"

#define MTIMECMP ((volatile uint32_t *)0x02004000)
#define MTIME ((const volatile uint32_t *)0x0200bff8)

enum {
    MSTATUS_MIE = 1 << 3,
    MSTATUS_MPIE = 1 << 7,
    MSTATUS_MPP = 3 << 11,
    CAUSE_TIMER = 7,
    CAUSE_ILLEGAL = 2,
    CAUSE_BREAKPOINT = 3,
    CAUSE_USER_CALL = 8,
    CAUSE_MACHINE_CALL = 11,
    REGISTER_GP = 3,
    REGISTER_TP = 4,
    REGISTER_A0 = 10,
};

bool __seal_timer_running;

enum seal_trap __seal_trap_kind(const struct seal_frame *frame)
{
    uint32_t code = frame->cause & 31;

    if (frame->cause >> 31) {
        return code == CAUSE_TIMER ? SEAL_TRAP_TIMER : SEAL_TRAP_INTERRUPT;
    }
    if (code == CAUSE_USER_CALL || code == CAUSE_MACHINE_CALL) {
        return SEAL_TRAP_CALL;
    }
    return code == CAUSE_ILLEGAL || code == CAUSE_BREAKPOINT ? SEAL_TRAP_ILLEGAL
                                                             : SEAL_TRAP_ADDRESS;
}

void __seal_prepare_task(struct seal_frame *frame, void *argument)
{
    frame->registers[REGISTER_A0] = (uintptr_t)argument;
    __asm__("mv %0, gp" : "=r"(frame->registers[REGISTER_GP]));
    __asm__("mv %0, tp" : "=r"(frame->registers[REGISTER_TP]));
    frame->status = MSTATUS_MPP | MSTATUS_MPIE;
}

void seal_trap_call(void)
{
    __asm__ volatile("ecall" : : : "memory");
}

void seal_timer_start(uint32_t cycles)
{
    uint32_t state = seal_interrupts_disable();
    uint32_t high;
    uint32_t low;

    __seal_timer_running = true;
    __asm__ volatile("csrs mie, %0" : : "r"(1 << CAUSE_TIMER));
    do {
        high = MTIME[1];
        low = MTIME[0];
    } while (MTIME[1] != high);
    uint64_t when = ((uint64_t)high << 32 | low) + cycles;
    MTIMECMP[0] = (uint32_t)when;
    MTIMECMP[1] = (uint32_t)(when >> 32);
    seal_interrupts_restore(state);
}

void seal_timer_stop(void)
{
    __seal_timer_running = false;
    MTIMECMP[1] = UINT32_MAX;
    MTIMECMP[0] = UINT32_MAX;
}

void seal_interrupts_enable(void)
{
    seal_interrupts_restore(MSTATUS_MIE);
}

uint32_t seal_interrupts_disable(void)
{
    uint32_t status;

    __asm__ volatile("csrrci %0, mstatus, %1" : "=r"(status) : "i"(MSTATUS_MIE) : "memory");
    return status & MSTATUS_MIE;
}

void seal_interrupts_restore(uint32_t state)
{
    __asm__ volatile("csrs mstatus, %0" : : "r"(state) : "memory");
}

void seal_wait_for_interrupt(void)
{
    __asm__ volatile("wfi" : : : "memory");
}
