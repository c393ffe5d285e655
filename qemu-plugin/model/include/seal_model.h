/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The chip model as an emulator sees it. There is one chip per process.
 *
 * The emulator executes; the model decrypts, verifies and keeps time. Any call
 * may end the process, after writing the report, when the program exits or the
 * chip stops it. docs/architecture.md describes the protocol.
 */
#ifndef SEAL_MODEL_H
#define SEAL_MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* What the emulator does instead of going on with the current instruction. */
typedef enum SealAction {
    SEAL_CONTINUE,
    SEAL_STEP,        /* start it again, alone in its block, with interrupts held */
    SEAL_RETRANSLATE, /* the same, after dropping all translations */
    SEAL_ALARM,       /* raise the timer interrupt, then start it again */
    SEAL_BREAK,       /* show the debugger the instruction that ends the run */
} SealAction;

typedef enum SealTrapKind {
    SEAL_TRAP_INTERRUPT,
    SEAL_TRAP_ILLEGAL,
    SEAL_TRAP_ADDRESS,
    SEAL_TRAP_REQUESTED, /* a system call, breakpoint or trap instruction */
} SealTrapKind;

/* Instructions in a row that come from one cache line and one translated block. */
typedef struct SealRun SealRun;

/* A line that can be used without telling the model, if `last_use` is kept. */
typedef struct SealHitEntry {
    uint32_t read_tag;
    uint32_t write_tag;
    uint64_t last_use;
} SealHitEntry;

typedef struct SealRegion {
    uint32_t address;
    uint64_t size;
    uint8_t *bytes; /* as the core sees them; null for a device */
} SealRegion;

typedef struct SealBoard {
    uint32_t entry;
    bool modelled; /* false: only memory and devices, for comparisons of host speed */
    bool debugged;
    int lifeline; /* a descriptor that becomes readable when the run is no longer wanted */
    const SealRegion *regions;
    size_t region_count;
    const uint64_t *clock;
    SealHitEntry *data_hits; /* indexed by (address >> line_shift) & hit_mask */
    uint32_t line_shift;
    uint32_t hit_mask;
} SealBoard;

typedef struct SealInstruction {
    uint32_t word;
    SealRun *begins_run; /* if set, pass it to `enter` before the instruction */
    void (*enter)(SealRun *run);
    uint32_t index;      /* in its run */
    uint32_t issue;      /* cycles from the run's start */
    bool system;         /* ends its block, and interrupts are looked at after it */
    uint8_t access_size; /* of a load or store; otherwise 0 */
    bool store;
    uint8_t base_register;
    int32_t offset;
} SealInstruction;

/* Does not return. `host_pc` is where translated code called the model. */
typedef void SealRestart(SealAction action, uintptr_t host_pc);

/* `ending` is told the status before the process ends. */
const SealBoard *seal_model_start(const char *isa, SealRestart *restart, void (*ending)(int));

/* While translating. */
SealInstruction seal_model_translate(uint32_t pc, uint32_t base, bool first, bool delay_slot);

/* Straight from translated code. Like `enter`, it may call the restart function. */
void seal_model_access(uint32_t address, uint32_t index);

/* While running. */
SealAction seal_model_trap(SealTrapKind kind, uint32_t pc, uint32_t base, uint32_t vector);
uint32_t seal_model_resume_base(uint32_t pc, uint32_t saved_base);
uint32_t seal_model_device_read(uint32_t address);
SealAction seal_model_device_write(uint32_t address, uint32_t value);

/* Time, exact during a system instruction or a device access. */
uint64_t seal_model_instructions(void);
void seal_model_set_alarm(uint64_t cycle);
void seal_model_idle(void);

/* For a debugger, while the CPU is stopped under the given stream base. */
bool seal_model_debug_access(uint32_t address, uint8_t *bytes, size_t size, bool store,
                             uint32_t base);
uint32_t seal_model_debug_base(uint32_t new_pc, uint32_t base);
void seal_model_abandon(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
