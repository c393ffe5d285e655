// SPDX-License-Identifier: GPL-2.0-or-later
// What the timing model needs to know of an instruction. Each file in isa/ defines one Isa.
#pragma once

#include "types.h"

#include <string_view>

namespace seal {

enum class Transfer : uint8_t { None, Conditional, Direct, Indirect, Return, TrapReturn };
enum class Unit : uint8_t { Simple, Multiply, Divide };

struct Decoded {
  uint32_t word = 0; // what the emulator executes
  uint8_t size = 4;
  uint32_t reads = 0; // a bit for each register
  uint32_t loads = 0; // registers that get a value from memory
  Unit unit = Unit::Simple;
  Transfer transfer = Transfer::None;
  bool links = false;
  bool system = false; // may read the clock, or change what interrupts are taken
  uint8_t access_size = 0;
  bool store = false;
  uint8_t base_register = 0;
  int32_t offset = 0;
};

struct Isa {
  std::string_view name;
  uint16_t elf_machine;
  uint8_t alignment;
  bool delay_slots;
  uint32_t nop; // four bytes long
  Decoded (*decode)(uint32_t word);
  bool (*is_padding)(uint32_t word); // as the assembler or the linker aligns code
};

extern const Isa kMips;
extern const Isa kRiscv;
inline constexpr std::array kIsas{&kMips, &kRiscv};

constexpr uint32_t bits(uint32_t word, unsigned low, unsigned count) {
  return (word >> low) & ((1U << count) - 1);
}

// Register 0 is always zero on both ISAs, so nothing waits for it.
constexpr uint32_t register_bit(uint32_t number) { return (1U << number) & ~1U; }

} // namespace seal
