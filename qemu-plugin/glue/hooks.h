/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the patched targets call. */
#ifndef HW_SEAL_HOOKS_H
#define HW_SEAL_HOOKS_H

#include "exec/translator.h"
#include "tcg/tcg.h"

#define SEAL_CPU_OFFSET(field) ((ptrdiff_t)offsetof(CPUState, field) - (ptrdiff_t)sizeof(CPUState))

extern bool seal_modelled;
/* Whether one block may go on to another without looking for breakpoints. */
extern bool seal_chains_freely;

/* Returns the plain instruction at the translator's next address. */
uint32_t seal_gen_fetch(DisasContextBase *db, bool delay_slot);
/* Follows the fetch, once it is certain that the instruction executes. */
void seal_gen_operands(DisasContextBase *db, TCGv_i32 *registers);
/* Precedes the exit from a block through a taken transfer. */
void seal_gen_taken(TCGv_i32 target);
/* Precedes the lookup of a computed target. The flags are those that a taken transfer clears. */
void seal_gen_jump(DisasContextBase *db, TCGv_i32 target, uint32_t branch_flags);

void seal_trap(CPUState *cpu, uint32_t pc, uint32_t vector, bool saves_pc);
void seal_trap_return(CPUState *cpu, uint32_t pc);
G_NORETURN void seal_wait(CPUState *cpu, bool interrupt_pending);

#endif
