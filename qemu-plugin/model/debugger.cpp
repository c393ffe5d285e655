// SPDX-License-Identifier: GPL-2.0-or-later
#include "debugger.h"

namespace seal {

Debugger::Debugger(const Isa &isa, const Program &program, Memory &memory)
    : isa_(isa), program_(program), memory_(memory), fetcher_(isa, program, memory) {
  if (program.code && fetcher_.streaming())
    for (const Range &range : program.code->ranges)
      sweep(range);
}

void Debugger::sweep(const Range &range) {
  bases_.erase(bases_.lower_bound(range.address), bases_.upper_bound(range.end() - 1));
  bool stops_after_slot = false;
  for (Address pc = range.address, base = pc; range.contains(pc);) {
    bases_.insert(base);
    const Decoded decoded = fetcher_.decode(pc, base);
    const bool stops =
        decoded.transfer != Transfer::None && decoded.transfer != Transfer::Conditional;
    const bool delayed = stops && isa_.delay_slots && decoded.transfer != Transfer::TrapReturn;
    const auto known = confirmed_.upper_bound(pc);
    pc += decoded.size;
    if (std::exchange(stops_after_slot, delayed) || (stops && !delayed))
      base = pc = past_padding(pc, base, range);
    if (known != confirmed_.end() && *known <= pc)
      base = pc = *known;
  }
}

// Padding continues the keystream, and ends at an address that is aligned to more than its size.
Address Debugger::past_padding(Address pc, Address base, const Range &range) {
  Address end = pc;
  while (range.contains(end) && isa_.is_padding(fetcher_.stored_word(end, base)))
    end += fetcher_.decode(end, base).size;
  return end % std::bit_ceil(end - pc + 1) == 0 ? end : pc;
}

bool Debugger::is_stream_code(Address address) const {
  return fetcher_.streaming() && memory_.executable(address, 1);
}

void Debugger::confirm(Address base) {
  if (program_.code && is_stream_code(base) && !bases_.contains(base)) {
    confirmed_.insert(base);
    sweep(program_.code->overlapping(base, 1).front());
  }
}

Address Debugger::base_of(Address pc) const {
  return is_stream_code(pc) ? *std::prev(bases_.upper_bound(pc)) : pc;
}

bool Debugger::read(Address address, Bytes bytes) {
  for (uint8_t &byte : bytes) {
    const Region *region = memory_.regions().find(address);
    if (region == nullptr || region->kind == RegionKind::Device)
      return false;
    const Address base = base_of(address);
    if (!is_stream_code(address))
      byte = memory_.view(address, 1)[0];
    else if (fetcher_.in_slot(address, base))
      byte = isa_.nop >> ((address - base) % sizeof isa_.nop * 8);
    else
      byte = fetcher_.stored_word(address, base);
    ++address;
  }
  return true;
}

bool Debugger::write(Address address, ConstBytes bytes) {
  if (!memory_.accessible(address, bytes.size(), true))
    return false;
  memory_.write(address, bytes);
  return true;
}

} // namespace seal
