/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Fetches instructions through the model, and plants its calls in translated code. */
#include "qemu/osdep.h"

#include "board.h"
#include "cpu.h"
#include "exec/translation-block.h"
#include "hooks.h"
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
