// Cycle counts worked out by hand. Every instruction is four bytes, and the code starts a line.
//
// DEFINE: %{cc} = %cc -I%{inputs} -nostdlib %s
// RUN: %{cc} -DPIPELINE -o %t.pipeline && %{cc} -DLOOP -o %t.loop && %{cc} -DMEMORY -o %t.memory
// RUN: seal install %t.pipeline --scheme line --mac pmac -o %t.line && seal install %t.pipeline --scheme line -o %t.gcm
// RUN: %{cc} -DLOOP -fseal=stream -o %t.stream && %{cc} -DLOOP -fseal=stream -fseal-iv=inline -o %t.inline

#include "isa.inc"

#ifdef __mips__
    .set    noreorder
#define DIVIDE divu $zero, T1, T1
#else
    .option norvc
    .option norelax
#define DIVIDE divu T1, T1, T1
#endif

FUNCTION(_start)
#if defined PIPELINE
// 8 instructions, 1 cycle for the load's user, 2 more to multiply and 19 more to divide: 30.
// RUN: seal run --unprotected --machine hiscock --stats %t.json %t.pipeline
// RUN: holds '(a.instructions, a.cycles, a.stalls.load_use, a.stalls.multiply, a.stalls.divide) == (8, 30, 1, 2, 19)' %t.json
//
// With caches, the code's line and the data's each add a TLB miss (30) and a fill (12 + 3 * 2).
// RUN: seal run --unprotected --stats %t.json %t.pipeline
// RUN: holds 'a.cycles == 30 + 2 * (30 + 18)' %t.json
//
// A signed block adds 1 cycle to find it, and 13 after its last word (12 for AES, 1 to compare).
// RUN: seal run --set code.speculation=0 --set data.engine=none --stats %t.json %t.line
// RUN: holds '(a.cycles, a.stalls.code_engine) == (126 + 14, 14)' %t.json
//
// Running 4 instructions before they are verified hides 4 of those.
// RUN: seal run --machine rogers --set code.speculation=4 --set data.engine=none --stats %t.json %t.line
// RUN: holds 'a.cycles == 126 + 10' %t.json
//
// With GCM, the block's other line takes 4 more words and the tag 1. GHASH is done by then, and
// the comparison takes 1 cycle.
// RUN: seal run --set code.speculation=0 --set data.engine=none --stats %t.json %t.gcm
// RUN: holds '(a.cycles, a.stalls.code_engine) == (126 + 11, 11)' %t.json
    li      T0, 0x81000000
    lw      A0, 0(T0)
    ADDI    T1, A0, 5
    mul     T1, T1, T1
    DIVIDE
    nop
    EXIT(A0)

#elif defined LOOP
// 2 instructions to get there, 10 rounds of 3, and 2 to exit. The jump and 9 branches are taken.
// RUN: seal run --unprotected --machine hiscock --stats %t.json %t.loop
// RUN: holds '(a.instructions, a.cycles, a.taken_branches) == (34, 34, 10)' %t.json
// RUN: seal run --machine hiscock --stats %t.json %t.stream
// RUN: holds '(a.instructions, a.cycles) == (34, 34 + 10 * 18)' %t.json
//
// Each of the 11 entries into a superblock skips 3 words of IV.
// RUN: seal run --machine hiscock --stats %t.json %t.inline
// RUN: holds '(a.instructions, a.cycles, a.stalls.iv_slot) == (34, 34 + 10 * 18 + 33, 33)' %t.json
//
// On `default` the jump waits 6 cycles, less 1 for a delay slot. The loop then finds its state kept.
// RUN: seal run --stats %t.json %t.stream
// RUN: holds 'a.stalls.cipher == (5 if "%{target}" == "mipsel" else 6) and a.cipher.state_bytes <= 2048' %t.json
//
// The predictor starts at "weakly not taken", so it misses the first round and the last.
// RUN: seal run --unprotected --stats %t.json %t.loop
// RUN: holds '(a.cycles, a.mispredictions) == (34 + 30 + 18 + 2 * 2, 2)' %t.json
#ifdef __mips__
    b       1f
    li      A0, 10
1:  ADDI    A0, A0, -1
    bnez    A0, 1b
    nop
#else
    li      A0, 10
    j       1f
1:  ADDI    A0, A0, -1
    nop
    bnez    A0, 1b
#endif
    EXIT(A0)

#elif defined MEMORY
// With two ways of one line, the third line evicts the least recently used, which is dirty. The
// fourth miss comes 1 cycle into that write-back's 18, and waits out the other 17.
// RUN: seal run --unprotected --set dcache.size=64 --set icache.size=64 --set cache.line=32 --stats %t.json %t.memory
// RUN: holds '(a.dcache.misses, a.dcache.write_backs, a.stalls.data_memory) == (4, 1, 4 * 18 + 17)' %t.json
    li      T0, 0x81000000
    lw      A0, 0(T0)
    sw      T0, 32(T0)
    lw      A0, 4(T0)
    lw      T1, 64(T0)
    lw      T1, 32(T0)
    EXIT(A0)
#endif
