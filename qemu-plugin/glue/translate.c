/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Fetches instructions through the model, and plants its calls in translated code. */
#include "qemu/osdep.h"

#include "accel/tcg/internal-common.h"
#include "accel/tcg/tb-hash.h"
#include "board.h"
#include "cpu.h"
#include "exec/translation-block.h"
#include "hooks.h"
#include "tcg/tcg-internal.h"
#include "tcg/tcg-op.h"

#define helper_seal_enter NULL /* each run names its own */
#define helper_seal_access seal_model_access
#define HELPER_H "hw/seal/helper.h"
#include "exec/helper-gen.h.inc"
#include "exec/helper-info.c.inc"
#undef HELPER_H

static SealInstruction fetched;

uint32_t seal_gen_fetch(DisasContextBase *db, bool delay_slot)
{
    fetched = seal_model_translate(db->pc_next, db->tb->cs_base, db->num_insns == 1, delay_slot);
    if (fetched.begins_run) {
        tcg_gen_call1(fetched.enter, &helper_info_seal_enter, NULL,
                      tcgv_ptr_temp(tcg_constant_ptr(fetched.begins_run)));
    }
    return fetched.word;
}

static TCGv_ptr gen_hit_entry(TCGv_i32 address)
{
    TCGv_i32 offset = tcg_temp_new_i32();
    TCGv_ptr entry = tcg_temp_new_ptr();
    int entry_shift = ctz32(sizeof(SealHitEntry));

    tcg_gen_shri_i32(offset, address, seal_board->line_shift - entry_shift);
    tcg_gen_andi_i32(offset, offset, seal_board->hit_mask << entry_shift);
    tcg_gen_ext_i32_ptr(entry, offset);
    tcg_gen_addi_ptr(entry, entry, (intptr_t)seal_board->data_hits);
    return entry;
}

/*
 * A hit only stamps its line. Everything else goes to the model before the
 * access is made. The low address bits stay in the comparison, so that a
 * misaligned access, which may span two lines, never counts as a hit.
 */
static void gen_access(TCGv_i32 base)
{
    TCGv_i32 address = tcg_temp_new_i32();
    TCGv_i32 wanted = tcg_temp_new_i32();
    TCGv_i32 tag = tcg_temp_new_i32();
    TCGv_i64 now = tcg_temp_new_i64();
    TCGLabel *miss = gen_new_label();
    TCGLabel *done = gen_new_label();
    TCGv_ptr entry;

    tcg_gen_addi_i32(address, base, fetched.offset);
    entry = gen_hit_entry(address);
    tcg_gen_ld_i32(tag, entry,
                   fetched.store ? offsetof(SealHitEntry, write_tag)
                                 : offsetof(SealHitEntry, read_tag));
    tcg_gen_andi_i32(wanted, address, (~0u << seal_board->line_shift) | (fetched.access_size - 1));
    tcg_gen_brcond_i32(TCG_COND_NE, tag, wanted, miss);
    tcg_gen_ld_i64(now, tcg_constant_ptr(seal_board->clock), 0);
    tcg_gen_addi_i64(now, now, fetched.issue);
    tcg_gen_st_i64(now, entry, offsetof(SealHitEntry, last_use));
    tcg_gen_br(done);

    gen_set_label(miss);
    /* Computed again, because a value that lives across a label is spilled on hits too. */
    address = tcg_temp_new_i32();
    tcg_gen_addi_i32(address, base, fetched.offset);
    gen_helper_seal_access(address, tcg_constant_i32(fetched.index));
    gen_set_label(done);
}

void seal_gen_operands(DisasContextBase *db, TCGv_i32 *registers)
{
    if (fetched.access_size) {
        gen_access(fetched.base_register ? registers[fetched.base_register] : tcg_constant_i32(0));
    }
    if (fetched.system) {
        /* In a delay slot QEMU would chain past an interrupt that this unmasks. */
        tcg_gen_st16_i32(tcg_constant_i32(-1), tcg_env, SEAL_CPU_OFFSET(neg.icount_decr.u16.high));
        db->max_insns = db->num_insns;
    }
}

void seal_gen_taken(TCGv_i32 target)
{
    if (seal_modelled) {
        tcg_gen_st_i32(target, tcg_env, SEAL_CPU_OFFSET(stream_base));
    }
}

/* As tb_jmp_cache_hash_func(). */
static TCGv_ptr gen_jump_cache_entry(TCGv_i32 pc)
{
    int shift = TARGET_PAGE_BITS - TB_JMP_PAGE_BITS;
    CPUJumpCache *cache = tcg_ctx->cpu->tb_jmp_cache;
    TCGv_i32 hash = tcg_temp_new_i32();
    TCGv_i32 page = tcg_temp_new_i32();
    TCGv_ptr entry = tcg_temp_new_ptr();

    tcg_gen_shri_i32(hash, pc, shift);
    tcg_gen_xor_i32(hash, hash, pc);
    tcg_gen_shri_i32(page, hash, shift);
    tcg_gen_andi_i32(page, page, TB_JMP_PAGE_MASK);
    tcg_gen_andi_i32(hash, hash, TB_JMP_ADDR_MASK);
    tcg_gen_or_i32(hash, hash, page);
    tcg_gen_muli_i32(hash, hash, sizeof(cache->array[0]));
    tcg_gen_ext_i32_ptr(entry, hash);
    tcg_gen_addi_ptr(entry, entry, (intptr_t)cache->array);
    return entry;
}

static void gen_require(TCGv_ptr tb, size_t field, TCGv_i32 wanted, TCGLabel *otherwise)
{
    TCGv_i32 value = tcg_temp_new_i32();

    tcg_gen_ld_i32(value, tb, field);
    tcg_gen_brcond_i32(TCG_COND_NE, value, wanted, otherwise);
}

/*
 * Looks into QEMU's jump cache without its helper, which would first work out
 * the CPU's flags. Only a system instruction can have changed those.
 */
void seal_gen_jump(DisasContextBase *db, TCGv_i32 target, uint32_t branch_flags)
{
    TCGv_ptr tb = tcg_temp_new_ptr();
    TCGLabel *miss;

    if (!seal_chains_freely || fetched.system) {
        return;
    }
    miss = gen_new_label();
    tcg_gen_ld_ptr(tb, gen_jump_cache_entry(target), 0);
    tcg_gen_brcondi_ptr(TCG_COND_EQ, tb, 0, miss);
    gen_require(tb, offsetof(TranslationBlock, pc), target, miss);
    gen_require(tb, offsetof(TranslationBlock, cs_base), target, miss);
    gen_require(tb, offsetof(TranslationBlock, flags),
                tcg_constant_i32(db->tb->flags & ~branch_flags), miss);
    gen_require(tb, offsetof(TranslationBlock, cflags), tcg_constant_i32(curr_cflags(tcg_ctx->cpu)),
                miss);
    tcg_gen_ld_ptr(tb, tb, offsetof(TranslationBlock, tc.ptr));
    tcg_gen_op1(INDEX_op_goto_ptr, TCG_TYPE_PTR, tcgv_ptr_arg(tb));
    gen_set_label(miss);
}
