/* Saves a frame, dispatches, and resumes the frame that comes back. */
#include <seal/trap.h>

#define STATUS $12
#define CAUSE $13
#define EPC $14
#define STREAM_BASE $22
#define SAVED 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,28,30,31

    .section .text.seal_vectors, "ax", @progbits
    .set noat
    .balign 4096
.Lvectors:

    .globl __seal_install_trap_entry
    .type __seal_install_trap_entry, @function
__seal_install_trap_entry:
    la      $t0, .Lvectors
    mtc0    $t0, $15, 1             /* EBase */
    mfc0    $t0, STATUS
    ins     $t0, $zero, 22, 1       /* BEV */
    ins     $t0, $zero, 2, 1        /* ERL */
    mtc0    $t0, STATUS
    jr.hb   $ra
    .size __seal_install_trap_entry, . - __seal_install_trap_entry

    .org 0x180
    .type __seal_trap_entry, @function
__seal_trap_entry:
    addiu   $sp, $sp, -SEAL_FRAME_BYTES
    .irp number, SAVED
    sw      $\number, 4 * \number($sp)
    .endr
    mfc0    $t0, EPC
    mfc0    $t1, STREAM_BASE
    mfc0    $t2, STATUS
    mfc0    $t3, CAUSE
    mfhi    $t4
    mflo    $t5
    sw      $t0, SEAL_FRAME_PC($sp)
    sw      $t1, SEAL_FRAME_STREAM_BASE($sp)
    sw      $t2, SEAL_FRAME_STATUS($sp)
    sw      $t3, SEAL_FRAME_CAUSE($sp)
    sw      $t4, SEAL_FRAME_EXTRA($sp)
    sw      $t5, SEAL_FRAME_EXTRA + 4($sp)
    ins     $t2, $zero, 0, 2        /* IE and EXL: interrupts stay off, and traps may nest */
    mtc0    $t2, STATUS
    ehb

    move    $a0, $sp
    addiu   $sp, $sp, -16
    jal     __seal_dispatch

    lw      $t2, SEAL_FRAME_STATUS($v0)
    mtc0    $t2, STATUS             /* sets EXL, which holds interrupts off until eret */
    ehb
    move    $sp, $v0
    lw      $t0, SEAL_FRAME_PC($sp)
    lw      $t1, SEAL_FRAME_STREAM_BASE($sp)
    lw      $t4, SEAL_FRAME_EXTRA($sp)
    lw      $t5, SEAL_FRAME_EXTRA + 4($sp)
    mtc0    $t0, EPC
    mtc0    $t1, STREAM_BASE
    mthi    $t4
    mtlo    $t5
    .irp number, SAVED
    lw      $\number, 4 * \number($sp)
    .endr
    addiu   $sp, $sp, SEAL_FRAME_BYTES
    eret
    .size __seal_trap_entry, . - __seal_trap_entry
