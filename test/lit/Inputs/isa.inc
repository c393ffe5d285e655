/* Enough of both ISAs under common names to write a test once. MIPS fills its own delay slots. */
#include <seal/host.h>

#ifdef __mips__
#define A0 $a0
#define A1 $a1
#define T0 $t0
#define T1 $t1
#define T2 $t2
#define RA $ra
#define RESULT $v0
#define ADDI addiu
#define ADD addu
#define SHIFT sll
#define JUMP b
#define RETURN jr $ra
#define JUMP_BYTES_LOG 3
#define NOP_WORD 0
#define SET_TRAP_PC(register) mtc0 register, $14
#define SET_STREAM_BASE(register) mtc0 register, $22
#define TRAP_RETURN mtc0 $zero, $12; eret
#else
#define A0 a0
#define A1 a1
#define T0 t3
#define T1 t1
#define T2 t2
#define RA ra
#define RESULT a0
#define ADDI addi
#define ADD add
#define SHIFT slli
#define JUMP j
#define RETURN ret
#define JUMP_BYTES_LOG 2
#define NOP_WORD 0x13
#define SET_TRAP_PC(register) csrw mepc, register
#define SET_STREAM_BASE(register) csrw 0x7c0, register
#define TRAP_RETURN li t4, 0x1800; csrw mstatus, t4; mret
#endif

#define FUNCTION(name) .globl name; .type name, @function; name:
/* Two instructions. */
#define EXIT(register) li T2, SEAL_HOST_CONSOLE; sw register, 4(T2)
