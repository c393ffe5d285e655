/* SPDX-License-Identifier: GPL-2.0-or-later */
/* No include guard: QEMU reads this list once for each thing it derives from it. */
DEF_HELPER_FLAGS_1(seal_enter, TCG_CALL_NO_WG, void, ptr)
DEF_HELPER_FLAGS_2(seal_access, TCG_CALL_NO_WG, void, i32, i32)
