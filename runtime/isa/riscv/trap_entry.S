/* Saves a frame, dispatches, and resumes the frame that comes back. */
#include <seal/trap.h>

#define STREAM_BASE 0x7c0
#define SAVED 1,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31

    .section .text.seal_vectors, "ax", @progbits
    .globl __seal_install_trap_entry
    .type __seal_install_trap_entry, @function
__seal_install_trap_entry:
    la      t0, __seal_trap_entry
    csrw    mtvec, t0
    ret
    .size __seal_install_trap_entry, . - __seal_install_trap_entry

    .balign 4
    .type __seal_trap_entry, @function
__seal_trap_entry:
    addi    sp, sp, -SEAL_FRAME_BYTES
    .irp number, SAVED
    sw      x\number, 4 * \number(sp)
    .endr
    csrr    t0, mepc
    csrr    t1, STREAM_BASE
    csrr    t2, mstatus
    csrr    t3, mcause
    sw      t0, SEAL_FRAME_PC(sp)
    sw      t1, SEAL_FRAME_STREAM_BASE(sp)
    sw      t2, SEAL_FRAME_STATUS(sp)
    sw      t3, SEAL_FRAME_CAUSE(sp)

    mv      a0, sp
    call    __seal_dispatch

    lw      t2, SEAL_FRAME_STATUS(a0)
    csrw    mstatus, t2             /* clears MIE, which holds interrupts off until mret */
    mv      sp, a0
    lw      t0, SEAL_FRAME_PC(sp)
    lw      t1, SEAL_FRAME_STREAM_BASE(sp)
    csrw    mepc, t0
    csrw    STREAM_BASE, t1
    .irp number, SAVED
    lw      x\number, 4 * \number(sp)
    .endr
    addi    sp, sp, SEAL_FRAME_BYTES
    mret
    .size __seal_trap_entry, . - __seal_trap_entry
