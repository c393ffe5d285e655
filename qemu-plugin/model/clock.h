// SPDX-License-Identifier: GPL-2.0-or-later
// The cycle count, and what each cycle without an instruction was spent on.
#pragma once

#include "types.h"

#include <string_view>

namespace seal {

enum class Stall : uint8_t {
  LoadUse,
  Multiply,
  Divide,
  Branch,
  Trap,
  Idle,
  InstructionTlb,
  InstructionMemory,
  DataTlb,
  DataMemory,
  CodeEngine,
  DataEngine,
  Cipher,
  IvSlot,
};

inline constexpr auto kStallNames = std::to_array<std::string_view>(
    {"load_use", "multiply", "divide", "branch", "trap", "idle", "instruction_tlb",
     "instruction_memory", "data_tlb", "data_memory", "code_engine", "data_engine", "cipher",
     "iv_slot"});

struct Counts {
  uint64_t instructions = 0;
  uint64_t data_accesses = 0;
  std::array<Cycle, kStallNames.size()> stalls{};

  Cycle &operator[](Stall cause) { return stalls[static_cast<size_t>(cause)]; }
  Cycle operator[](Stall cause) const { return stalls[static_cast<size_t>(cause)]; }
};

struct Clock {
  Cycle now = 0;
  Counts counts;

  void stall(Stall cause, Cycle cycles) {
    now += cycles;
    counts[cause] += cycles;
  }
};

} // namespace seal
