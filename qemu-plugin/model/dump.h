// SPDX-License-Identifier: GPL-2.0-or-later
#pragma once

#include "memory.h"

namespace seal {

// Writes external memory to a file, its parts one after another, and reports where each begins.
void dump_memory(Memory &memory, const std::string &path, Report &report);

} // namespace seal
