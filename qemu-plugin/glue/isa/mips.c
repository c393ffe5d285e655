/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The MIPS CPU of the board, and its Count and Compare registers on the model's clock. */
#include "qemu/osdep.h"

#include "cpu.h"
#include "hw/clock.h"
#include "hw/irq.h"
#include "hw/seal/board.h"
#include "target/mips/internal.h"

const char seal_isa_name[] = "mips";

CPUState *seal_isa_create_cpu(MachineState *machine)
{
    Clock *unused = clock_new(OBJECT(machine), "cpu-refclk");
    MIPSCPU *cpu;

    clock_set_hz(unused, 1);
    cpu = mips_cpu_create_with_clock(MIPS_CPU_TYPE_NAME("seal"), unused, false);
    cpu_mips_irq_init_cpu(cpu);
    return CPU(cpu);
}

SealTrapKind seal_isa_trap_kind(CPUState *cpu)
{
    switch (cpu->exception_index) {
    case EXCP_EXT_INTERRUPT:
        return SEAL_TRAP_INTERRUPT;
    case EXCP_AdEL:
    case EXCP_AdES:
    case EXCP_IBE:
    case EXCP_DBE:
        return SEAL_TRAP_ADDRESS;
    case EXCP_SYSCALL:
    case EXCP_BREAK:
    case EXCP_TRAP:
    case EXCP_OVERFLOW:
        return SEAL_TRAP_REQUESTED;
    default:
        return SEAL_TRAP_ILLEGAL;
    }
}

static qemu_irq timer_line(CPUMIPSState *env)
{
    return env->irq[extract32(env->CP0_IntCtl, CP0IntCtl_IPTI, 3)];
}

static bool counting(CPUMIPSState *env)
{
    return !(env->CP0_Cause & (1 << CP0Ca_DC));
}

/* While Count runs, CP0_Count holds its distance from the clock. */
uint32_t cpu_mips_get_count(CPUMIPSState *env)
{
    return env->CP0_Count + (counting(env) ? *seal_board->clock : 0);
}

static void set_alarm(CPUMIPSState *env)
{
    uint32_t wait = env->CP0_Compare - cpu_mips_get_count(env);

    seal_model_set_alarm(counting(env) ? *seal_board->clock + (wait ?: 1ull << 32) : UINT64_MAX);
}

void seal_isa_raise_timer(CPUState *cpu)
{
    CPUMIPSState *env = cpu_env(cpu);

    env->CP0_Cause |= 1 << CP0Ca_TI;
    qemu_irq_raise(timer_line(env));
    set_alarm(env);
}

void cpu_mips_store_count(CPUMIPSState *env, uint32_t count)
{
    env->CP0_Count = count - (counting(env) ? *seal_board->clock : 0);
    set_alarm(env);
}

void cpu_mips_store_compare(CPUMIPSState *env, uint32_t value)
{
    env->CP0_Compare = value;
    env->CP0_Cause &= ~(1 << CP0Ca_TI);
    qemu_irq_lower(timer_line(env));
    set_alarm(env);
}

void cpu_mips_start_count(CPUMIPSState *env)
{
    cpu_mips_store_count(env, env->CP0_Count);
}

void cpu_mips_stop_count(CPUMIPSState *env)
{
    env->CP0_Count += *seal_board->clock;
    set_alarm(env);
}
