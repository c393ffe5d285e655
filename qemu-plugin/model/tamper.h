// SPDX-License-Identifier: GPL-2.0-or-later
// An attacker who changes external memory at chosen cycles. Nothing tells the engines.
#pragma once

#include "memory.h"

namespace seal {

class Attacker {
public:
  Attacker(const Settings &settings, Memory &memory);

  Cycle next() const { return attacks_.empty() ? kNever : attacks_.back().cycle; }
  // Carries out what is due, and says whether anything was.
  bool strike(Cycle now);

private:
  struct Attack {
    Cycle cycle;
    Address address;
    std::optional<Address> from; // a splice; without it, a spoof
  };

  Memory &memory_;
  std::vector<Attack> attacks_; // latest first
};

} // namespace seal
