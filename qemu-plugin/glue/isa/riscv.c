/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The RISC-V CPU of the board, its stream base CSR, and a CLINT on the model's clock. */
#include "qemu/osdep.h"

#include "cpu.h"
#include "exec/address-spaces.h"
#include "exec/translation-block.h"
#include "hw/seal/board.h"
#include "qapi/error.h"

enum {
    CSR_MSTREAMBASE = 0x7c0,
    CSR_HIGH_HALF = 0x80,
    CLINT_ADDRESS = 0x02000000,
    CLINT_SIZE = 0x10000,
    CLINT_MSIP = 0,
    CLINT_MTIMECMP = 0x4000,
    CLINT_MTIME = 0xbff8,
};

typedef struct Clint {
    MemoryRegion registers;
    CPURISCVState *env;
    uint64_t compare;
    uint64_t time_offset;
} Clint;

const char seal_isa_name[] = "riscv";

static Clint clint = {.compare = UINT64_MAX};

static uint64_t clint_time(void)
{
    return *seal_board->clock + clint.time_offset;
}

static uint64_t clint_read(void *opaque, hwaddr offset, unsigned size)
{
    int shift = (offset & 4) * 8;

    switch (offset & ~4) {
    case CLINT_MSIP:
        return offset == CLINT_MSIP && (clint.env->mip & MIP_MSIP);
    case CLINT_MTIMECMP:
        return extract64(clint.compare, shift, 32);
    case CLINT_MTIME:
        return extract64(clint_time(), shift, 32);
    default:
        return 0;
    }
}

static void clint_write(void *opaque, hwaddr offset, uint64_t value, unsigned size)
{
    int shift = (offset & 4) * 8;
    uint64_t alarm = *seal_board->clock;

    if (offset == CLINT_MSIP) {
        riscv_cpu_update_mip(clint.env, MIP_MSIP, BOOL_TO_MASK(value & 1));
        return;
    }
    if ((offset & ~4) == CLINT_MTIMECMP) {
        clint.compare = deposit64(clint.compare, shift, 32, value);
    } else if ((offset & ~4) == CLINT_MTIME) {
        clint.time_offset = deposit64(clint_time(), shift, 32, value) - *seal_board->clock;
    }
    if (clint.compare > clint_time() &&
        uadd64_overflow(alarm, clint.compare - clint_time(), &alarm)) {
        alarm = UINT64_MAX;
    }
    riscv_cpu_update_mip(clint.env, MIP_MTIP, 0);
    seal_model_set_alarm(alarm);
}

static const MemoryRegionOps clint_ops = {
    .read = clint_read,
    .write = clint_write,
    .endianness = DEVICE_LITTLE_ENDIAN,
};

void seal_isa_raise_timer(CPUState *cpu)
{
    riscv_cpu_update_mip(cpu_env(cpu), MIP_MTIP, MIP_MTIP);
}

static RISCVException always(CPURISCVState *env, int csr)
{
    return RISCV_EXCP_NONE;
}

static RISCVException read_stream_base(CPURISCVState *env, int csr, target_ulong *value)
{
    *value = env_cpu(env)->saved_stream_base;
    return RISCV_EXCP_NONE;
}

static RISCVException write_stream_base(CPURISCVState *env, int csr, target_ulong value)
{
    env_cpu(env)->saved_stream_base = value;
    return RISCV_EXCP_NONE;
}

static RISCVException read_counter(CPURISCVState *env, int csr, target_ulong *value)
{
    uint64_t count = *seal_board->clock;

    switch (csr & ~CSR_HIGH_HALF) {
    case CSR_TIME:
        count = clint_time();
        break;
    case CSR_INSTRET:
    case CSR_MINSTRET:
        count = seal_model_instructions();
        break;
    default:
        break;
    }
    *value = csr & CSR_HIGH_HALF ? count >> 32 : count;
    return RISCV_EXCP_NONE;
}

static void define_csrs(void)
{
    static const int counters[] = {CSR_CYCLE, CSR_TIME, CSR_INSTRET, CSR_MCYCLE, CSR_MINSTRET};
    riscv_csr_operations base = {"mstreambase", always, read_stream_base, write_stream_base};
    /* QEMU's own counters follow host time. */
    riscv_csr_operations counter = {"counter", always, read_counter};

    riscv_set_csr_ops(CSR_MSTREAMBASE, &base);
    for (size_t i = 0; i < ARRAY_SIZE(counters); i++) {
        riscv_set_csr_ops(counters[i], &counter);
        riscv_set_csr_ops(counters[i] | CSR_HIGH_HALF, &counter);
    }
}

CPUState *seal_isa_create_cpu(MachineState *machine)
{
    CPUState *cpu = cpu_create(TYPE_RISCV_CPU_SIFIVE_E31);

    /* The keystream depends on the address, so no block may serve two addresses. */
    cpu->tcg_cflags &= ~CF_PCREL;
    define_csrs();
    clint.env = cpu_env(cpu);
    memory_region_init_io(&clint.registers, NULL, &clint_ops, NULL, "seal.clint", CLINT_SIZE);
    memory_region_add_subregion_overlap(get_system_memory(), CLINT_ADDRESS, &clint.registers, 1);
    return cpu;
}

SealTrapKind seal_isa_trap_kind(CPUState *cpu)
{
    if (cpu->exception_index & RISCV_EXCP_INT_FLAG) {
        return SEAL_TRAP_INTERRUPT;
    }
    switch (cpu->exception_index) {
    case RISCV_EXCP_ILLEGAL_INST:
        return SEAL_TRAP_ILLEGAL;
    case RISCV_EXCP_BREAKPOINT:
    case RISCV_EXCP_U_ECALL:
        return SEAL_TRAP_REQUESTED;
    default:
        return SEAL_TRAP_ADDRESS;
    }
}
