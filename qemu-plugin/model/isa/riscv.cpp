// SPDX-License-Identifier: GPL-2.0-or-later
// RV32IMAC.
#include "isa.h"

#include <elf.h>

namespace seal {
namespace {

constexpr uint32_t kNop = 0x00000013;
constexpr uint32_t kShortNop = 1;
constexpr uint32_t kMret = 0x30200073;
constexpr uint32_t kStackPointer = 2;

// The ISA manual's hints for return address stacks.
bool is_link(uint32_t number) { return number == 1 || number == 5; }

void access(Decoded &out, uint32_t size, uint32_t base, int32_t offset) {
  out.access_size = size;
  out.base_register = base;
  out.offset = offset;
  out.reads |= register_bit(base);
}

void jump_to_register(Decoded &out, uint32_t link, uint32_t target) {
  out.reads = register_bit(target);
  out.links = is_link(link);
  out.transfer = !out.links && is_link(target) ? Transfer::Return : Transfer::Indirect;
}

Decoded decode_compressed(uint32_t word) {
  Decoded out{.word = word, .size = 2};
  const uint32_t rd = bits(word, 7, 5), rs2 = bits(word, 2, 5);
  const uint32_t short_rs1 = 8 + (rd & 7), short_rs2 = 8 + (rs2 & 7);
  const auto word_offset =
      static_cast<int32_t>(bits(word, 10, 3) << 3 | bits(word, 6, 1) << 2 | bits(word, 5, 1) << 6);
  switch (bits(word, 0, 2) << 4 | bits(word, 13, 3)) { // quadrant and function
  case 0x00:                                           // c.addi4spn
    out.reads = register_bit(kStackPointer);
    break;
  case 0x02: // c.lw
    out.loads = register_bit(short_rs2);
    access(out, 4, short_rs1, word_offset);
    break;
  case 0x06: // c.sw
    out.store = true;
    out.reads = register_bit(short_rs2);
    access(out, 4, short_rs1, word_offset);
    break;
  case 0x10: // c.addi
  case 0x20: // c.slli
    out.reads = register_bit(rd);
    break;
  case 0x11: // c.jal
  case 0x15: // c.j
    out.transfer = Transfer::Direct;
    out.links = bits(word, 15, 1) == 0;
    break;
  case 0x13: // c.addi16sp, c.lui
    out.reads = rd == kStackPointer ? register_bit(rd) : 0;
    break;
  case 0x14: // shifts and logic
    out.reads = register_bit(short_rs1) | (bits(word, 10, 2) == 3 ? register_bit(short_rs2) : 0);
    break;
  case 0x16: // c.beqz
  case 0x17: // c.bnez
    out.transfer = Transfer::Conditional;
    out.reads = register_bit(short_rs1);
    break;
  case 0x22: // c.lwsp
    out.loads = register_bit(rd);
    access(out, 4, kStackPointer,
           static_cast<int32_t>(bits(word, 12, 1) << 5 | bits(word, 4, 3) << 2 |
                                bits(word, 2, 2) << 6));
    break;
  case 0x24: // c.mv and c.add; c.jr and c.jalr; c.ebreak
    if (rs2 != 0)
      out.reads = register_bit(rs2) | (bits(word, 12, 1) != 0 ? register_bit(rd) : 0);
    else if (rd != 0)
      jump_to_register(out, bits(word, 12, 1), rd);
    break;
  case 0x26: // c.swsp
    out.store = true;
    out.reads = register_bit(rs2);
    access(out, 4, kStackPointer,
           static_cast<int32_t>(bits(word, 9, 4) << 2 | bits(word, 7, 2) << 6));
    break;
  default:
    break;
  }
  return out;
}

Decoded decode(uint32_t word) {
  if (bits(word, 0, 2) != 3)
    return decode_compressed(bits(word, 0, 16));
  Decoded out{.word = word};
  const uint32_t rd = bits(word, 7, 5), rs1 = bits(word, 15, 5), rs2 = bits(word, 20, 5);
  const uint32_t function = bits(word, 12, 3);
  const int32_t immediate = static_cast<int32_t>(word) >> 20;
  switch (bits(word, 0, 7)) {
  case 0x03: // loads
    out.loads = register_bit(rd);
    access(out, 1U << (function & 3), rs1, immediate);
    break;
  case 0x13: // arithmetic with an immediate
    out.reads = register_bit(rs1);
    break;
  case 0x23: // stores
    out.store = true;
    out.reads = register_bit(rs2);
    access(out, 1U << (function & 3), rs1, (immediate & ~31) | static_cast<int32_t>(rd));
    break;
  case 0x2f: // atomics, of which only lr does not store
    out.store = bits(word, 27, 5) != 2;
    out.reads = register_bit(rs2);
    out.loads = register_bit(rd);
    access(out, 4, rs1, 0);
    break;
  case 0x33: // arithmetic on registers
    out.reads = register_bit(rs1) | register_bit(rs2);
    if (bits(word, 25, 7) == 1)
      out.unit = function < 4 ? Unit::Multiply : Unit::Divide;
    break;
  case 0x63: // branches
    out.reads = register_bit(rs1) | register_bit(rs2);
    out.transfer = Transfer::Conditional;
    break;
  case 0x67: // jalr
    jump_to_register(out, rd, rs1);
    break;
  case 0x6f: // jal
    out.transfer = Transfer::Direct;
    out.links = is_link(rd);
    break;
  case 0x73: // CSRs, ecall, wfi, mret
    out.system = true;
    out.reads = function < 4 ? register_bit(rs1) : 0;
    if (word == kMret)
      out.transfer = Transfer::TrapReturn;
    break;
  default:
    break;
  }
  return out;
}

bool is_padding(uint32_t word) { return word == kNop || bits(word, 0, 16) == kShortNop; }

} // namespace

const Isa kRiscv{"riscv", EM_RISCV, 2, false, kNop, decode, is_padding};

} // namespace seal
