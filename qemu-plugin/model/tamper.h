// SPDX-License-Identifier: GPL-2.0-or-later
// An attacker who changes external memory at chosen cycles. Nothing tells the engines.
#pragma once

#include "memory.h"

#include <list>

namespace seal {

class Attacker {
public:
  Attacker(const Settings &settings, Memory &memory);

  Cycle next() const { return waiting_.empty() ? kNever : waiting_.back().cycle; }
  // Carries out what is due, and says whether anything was.
  bool strike(Cycle now);
  void report(Report &report) const;

private:
  struct Attack {
    std::string kind; // spoof, splice or replay
    Cycle cycle = 0;
    Address address = 0;
    Address from = 0;
    bool on_metadata = false; // on one piece of the signature, counters and nodes, not on the block
    uint32_t pick = 0;        // which piece, and for a spoof which of its bits
  };
  struct Replay {
    Attack attack;
    std::vector<std::vector<uint8_t>> kept; // empty until the first write-back
  };

  std::vector<Bytes> targets(const Attack &attack, Address address) const;
  void overwrite(Bytes target, ConstBytes with);
  void spoof(const Attack &attack);
  void splice(const Attack &attack);
  void follow_write_back(Address line, Cycle now);

  Memory &memory_;
  std::vector<Attack> waiting_; // latest first
  std::list<Replay> replays_;
  uint64_t changed_bytes_ = 0;
  bool planned_ = false;
};

} // namespace seal
