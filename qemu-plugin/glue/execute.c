/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Passes events of a running CPU to the model, and does what it answers. */
#include "qemu/osdep.h"

#include "accel/tcg/internal-common.h"
#include "board.h"
#include "cpu.h"
#include "exec/exec-all.h"
#include "exec/tb-flush.h"
#include "exec/translation-block.h"
#include "hooks.h"

static G_NORETURN void stop_for_debugger(CPUState *cpu)
{
    cpu->exception_index = EXCP_DEBUG;
    cpu_loop_exit(cpu);
}

void seal_restart_instruction(SealAction action, uintptr_t host_pc)
{
    CPUState *cpu = current_cpu;

    cpu_restore_state(cpu, host_pc);
    if (action == SEAL_BREAK) {
        stop_for_debugger(cpu);
    } else if (action == SEAL_ALARM) {
        seal_isa_raise_timer(cpu);
    } else {
        cpu->cflags_next_tb = (curr_cflags(cpu) & ~CF_COUNT_MASK) | CF_NOIRQ | 1;
    }
    if (action == SEAL_RETRANSLATE) {
        tb_flush(cpu);
    }
    cpu_loop_exit_noexc(cpu);
}

void seal_trap(CPUState *cpu, uint32_t pc, uint32_t vector, bool saves_pc)
{
    if (seal_model_trap(seal_isa_trap_kind(cpu), pc, cpu->stream_base, vector) == SEAL_BREAK) {
        cpu_set_pc(cpu, pc);
        stop_for_debugger(cpu);
    }
    if (saves_pc) {
        cpu->saved_stream_base = cpu->stream_base;
    }
    cpu->stream_base = vector;
}

void seal_trap_return(CPUState *cpu, uint32_t pc)
{
    cpu->stream_base = seal_model_resume_base(pc, cpu->saved_stream_base);
}

/* Host time means nothing here, so the CPU never halts: the model's clock jumps. */
void seal_wait(CPUState *cpu, bool interrupt_pending)
{
    if (!interrupt_pending) {
        seal_model_idle();
    }
    cpu_loop_exit_noexc(cpu);
}
