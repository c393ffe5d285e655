/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sends what QEMU's gdb stub does to the CPU through the model. */
#include "qemu/osdep.h"

#include "board.h"
#include "qemu/main-loop.h"
#include "system/runstate.h"

static int access_memory(CPUState *cpu, vaddr address, uint8_t *bytes, size_t size, bool store)
{
    return seal_model_debug_access(address, bytes, size, store, cpu->stream_base) ? 0 : -1;
}

/* A debugger that moves the PC knows nothing of the stream base. */
static void follow_pc(void *opaque, bool running, RunState state)
{
    static uint32_t stopped_at;
    CPUState *cpu = opaque;
    uint32_t pc = cpu->cc->get_pc(cpu);

    if (running && pc != stopped_at) {
        cpu->stream_base = seal_model_debug_base(pc, cpu->stream_base);
    }
    stopped_at = pc;
}

/* A running CPU looks at the lifeline by itself. */
static void lifeline_closed(void *opaque)
{
    if (!runstate_is_running()) {
        seal_model_abandon();
    }
}

void seal_serve_debugger(CPUState *cpu)
{
    qemu_add_vm_change_state_handler(follow_pc, cpu);
    cpu->cc->memory_rw_debug = access_memory;
    qemu_set_fd_handler(seal_board->lifeline, lifeline_closed, NULL, NULL);
    atexit(seal_model_abandon); /* for gdb's `kill` */
}
