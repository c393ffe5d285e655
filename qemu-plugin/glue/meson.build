# SPDX-License-Identifier: GPL-2.0-or-later
# This folder becomes hw/seal in QEMU's tree. The model is found beside the emulator.
seal_model = declare_dependency(link_args: ['-lsealmodel', '-Wl,-rpath,$ORIGIN'],
                                compile_args: ['-fno-plt'])
specific_ss.add(files('board.c', 'debugger.c', 'execute.c', 'translate.c'), seal_model)
specific_ss.add(when: 'TARGET_MIPS', if_true: files('isa/mips.c'))
specific_ss.add(when: 'TARGET_RISCV32', if_true: files('isa/riscv.c'))
