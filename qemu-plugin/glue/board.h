/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the parts of the board share. Each file in isa/ defines seal_isa_*. */
#ifndef HW_SEAL_BOARD_H
#define HW_SEAL_BOARD_H

#include "hw/boards.h"
#include "seal_model.h"

extern const SealBoard *seal_board;

SealRestart seal_restart_instruction;
void seal_serve_debugger(CPUState *cpu);

extern const char seal_isa_name[];
CPUState *seal_isa_create_cpu(MachineState *machine);
SealTrapKind seal_isa_trap_kind(CPUState *cpu);
void seal_isa_raise_timer(CPUState *cpu);

#endif
