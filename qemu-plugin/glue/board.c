/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A bare-metal board: one CPU, and the model's regions at their own addresses. */
#include "qemu/osdep.h"

#include "board.h"
#include "cpu.h"
#include "exec/address-spaces.h"
#include "gdbstub/syscalls.h"
#include "hooks.h"
#include "system/reset.h"

const SealBoard *seal_board;
bool seal_modelled, seal_chains_freely;

static uint64_t device_read(void *opaque, hwaddr offset, unsigned size)
{
    const SealRegion *region = opaque;

    return seal_model_device_read(region->address + offset);
}

static void device_write(void *opaque, hwaddr offset, uint64_t value, unsigned size)
{
    const SealRegion *region = opaque;

    if (seal_model_device_write(region->address + offset, value) == SEAL_BREAK) {
        cpu_interrupt(current_cpu, CPU_INTERRUPT_DEBUG);
    }
}

static const MemoryRegionOps device_ops = {
    .read = device_read,
    .write = device_write,
    .endianness = DEVICE_LITTLE_ENDIAN,
};

static void map_region(const SealRegion *region)
{
    MemoryRegion *memory = g_new(MemoryRegion, 1);
    g_autofree char *name = g_strdup_printf("seal.%08x", region->address);

    if (region->bytes) {
        memory_region_init_ram_ptr(memory, NULL, name, region->size, region->bytes);
    } else {
        memory_region_init_io(memory, NULL, &device_ops, (void *)region, name, region->size);
    }
    memory_region_add_subregion(get_system_memory(), region->address, memory);
}

static void reset_cpu(void *opaque)
{
    CPUState *cpu = opaque;

    cpu_reset(cpu);
    cpu_set_pc(cpu, seal_board->entry);
    cpu->stream_base = seal_board->entry;
}

static void seal_init(MachineState *machine)
{
    CPUState *cpu;

    seal_board = seal_model_start(seal_isa_name, seal_restart_instruction, gdb_exit);
    seal_modelled = seal_board->modelled;
    seal_chains_freely = seal_modelled && !seal_board->debugged;
    for (size_t i = 0; i < seal_board->region_count; i++) {
        map_region(&seal_board->regions[i]);
    }
    cpu = seal_isa_create_cpu(machine);
    qemu_register_reset(reset_cpu, cpu);
    if (seal_board->debugged) {
        seal_serve_debugger(cpu);
    }
}

static void seal_machine_init(MachineClass *mc)
{
    mc->desc = "a chip that runs sealed programs";
    mc->init = seal_init;
}

DEFINE_MACHINE("seal", seal_machine_init)
