// SPDX-License-Identifier: GPL-2.0-or-later
// Memory as a debugger sees it. This is no part of the chip, and execution never uses it.
//
// A debugger reads instructions to step and to unwind, so `stream` code is decrypted for it. Its
// superblocks are found by reading each range from its start: one begins after each instruction
// that never falls through, and after any padding.
#pragma once

#include "fetch.h"

#include <set>

namespace seal {

class Debugger {
public:
  Debugger(const Isa &isa, const Program &program, Memory &memory);

  // Reading takes no cycles. Writing goes through the data cache, like a store.
  bool read(Address address, Bytes bytes);
  bool write(Address address, ConstBytes bytes);
  // The stream base under which an address runs.
  Address base_of(Address pc) const;
  // Ciphertext may look like padding by chance. A base that the core has used puts that right.
  void confirm(Address base);

private:
  void sweep(const Range &range);
  Address past_padding(Address pc, Address base, const Range &range);
  bool is_stream_code(Address address) const;

  const Isa &isa_;
  const Program &program_;
  Memory &memory_;
  Fetcher fetcher_;
  std::set<Address> bases_, confirmed_;
};

} // namespace seal
