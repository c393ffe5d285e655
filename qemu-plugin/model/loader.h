// SPDX-License-Identifier: GPL-2.0-or-later
// Turns an ELF file into a program.
#pragma once

#include "image.h"

namespace seal {

Program load_sealed(ConstBytes file, const DeviceKeys &keys, uint16_t elf_machine);
Program load_plain(ConstBytes file, uint16_t elf_machine);

} // namespace seal
