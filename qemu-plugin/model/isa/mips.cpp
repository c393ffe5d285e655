// SPDX-License-Identifier: GPL-2.0-or-later
// MIPS32 release 2, without a floating-point unit.
#include "isa.h"

#include <elf.h>

namespace seal {
namespace {

constexpr uint32_t kNop = 0;
constexpr uint32_t kReserved = 0xec000000;
constexpr uint32_t kLinkerFill = 0x04170001;
constexpr uint32_t kEret = 0x42000018;
constexpr uint32_t kReturnAddress = 31;

uint32_t rs(uint32_t word) { return bits(word, 21, 5); }
uint32_t rt(uint32_t word) { return bits(word, 16, 5); }

void decode_special(uint32_t word, Decoded &out) {
  switch (bits(word, 0, 6)) {
  case 0x00: // sll
  case 0x02: // srl and rotr, which keeps a flag in rs
  case 0x03: // sra
    out.reads = register_bit(rt(word));
    break;
  case 0x05: // QEMU's "pmon" prints from host memory
    out.word = kReserved;
    break;
  case 0x08: // jr
    out.transfer = rs(word) == kReturnAddress ? Transfer::Return : Transfer::Indirect;
    break;
  case 0x09: // jalr
    out.transfer = Transfer::Indirect;
    out.links = bits(word, 11, 5) != 0;
    break;
  case 0x0c: // syscall
  case 0x0d: // break
    out.reads = 0;
    break;
  case 0x18: // mult
  case 0x19: // multu
    out.unit = Unit::Multiply;
    break;
  case 0x1a: // div
  case 0x1b: // divu
    out.unit = Unit::Divide;
    break;
  default:
    break;
  }
}

void decode_regimm(uint32_t word, Decoded &out) {
  out.reads = register_bit(rs(word));
  if ((rt(word) & 0x0c) != 0) // traps and synci
    return;
  const bool always = rs(word) == 0 && (rt(word) & 1) != 0;
  out.transfer = always ? Transfer::Direct : Transfer::Conditional;
  out.links = always && (rt(word) & 0x10) != 0;
}

void decode_access(uint32_t word, Decoded &out) {
  const uint32_t opcode = bits(word, 26, 6);
  const bool partial_word = (opcode & 3) == 2; // lwl, lwr, swl and swr stay within one word
  const bool linked = opcode >= 0x30;
  out.store = (opcode & 8) != 0;
  out.access_size = partial_word ? 1 : (opcode & 3) + 1;
  if (linked)
    out.access_size = 4;
  out.base_register = rs(word);
  out.offset = static_cast<int16_t>(word);
  if (!out.store || linked)
    out.loads = register_bit(rt(word));
  if (!out.store && !partial_word)
    out.reads = register_bit(rs(word));
}

Decoded decode(uint32_t word) {
  Decoded out{.word = word, .reads = register_bit(rs(word)) | register_bit(rt(word))};
  switch (bits(word, 26, 6)) {
  case 0x00:
    decode_special(word, out);
    break;
  case 0x01:
    decode_regimm(word, out);
    break;
  case 0x02: // j
  case 0x03: // jal
    out.reads = 0;
    out.transfer = Transfer::Direct;
    out.links = bits(word, 26, 1) != 0;
    break;
  case 0x04 ... 0x07: // beq, bne, blez, bgtz
  case 0x14 ... 0x17: // their "likely" forms
    out.transfer =
        bits(word, 26, 1) == 0 && rs(word) == rt(word) ? Transfer::Direct : Transfer::Conditional;
    break;
  case 0x08 ... 0x0f: // arithmetic with an immediate
    out.reads = register_bit(rs(word));
    break;
  case 0x10: // coprocessor 0
    out.reads = rs(word) == 4 ? register_bit(rt(word)) : 0;
    out.system = true;
    if ((word & 0xfe00003f) == kEret)
      out.transfer = Transfer::TrapReturn;
    break;
  case 0x1c: // mul, madd and msub; clz and clo
    if (bits(word, 0, 6) <= 5)
      out.unit = Unit::Multiply;
    break;
  case 0x1f: // ext, ins, byte shuffles, rdhwr
    if (bits(word, 0, 6) == 0)
      out.reads = register_bit(rs(word));
    if (bits(word, 0, 6) == 0x3b) {
      out.reads = 0;
      out.system = bits(word, 11, 5) == 2; // the cycle counter
    }
    break;
  case 0x20 ... 0x26:
  case 0x28 ... 0x2b:
  case 0x2e:
  case 0x30:
  case 0x38:
    decode_access(word, out);
    break;
  case 0x2f: // cache: the modelled caches are coherent, and QEMU has no tags to store
    out = {.word = kNop};
    break;
  default:
    out.reads = 0;
    break;
  }
  return out;
}

bool is_padding(uint32_t word) { return word == kNop || word == kLinkerFill; }

} // namespace

const Isa kMips{"mips", EM_MIPS, 4, true, kNop, decode, is_padding};

} // namespace seal
