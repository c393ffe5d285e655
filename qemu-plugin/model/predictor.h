// SPDX-License-Identifier: GPL-2.0-or-later
// A bimodal branch predictor and a return address stack. Either may have no entries: branches
// are then predicted not taken, and returns not at all.
#pragma once

#include "isa.h"
#include "settings.h"

namespace seal {

// A transfer instruction, as far as it is known before it runs.
struct Branch {
  Transfer transfer = Transfer::None;
  bool links = false;
  uint32_t counter = 0;
  Address return_point = 0;
};

class Predictor {
public:
  Predictor(const Settings &settings, const Isa &isa)
      : entries_(settings.power_of_two("predictor.entries", 0, 1 << 20)), alignment_(isa.alignment),
        counters_(std::max(entries_, 1U), kWeaklyNotTaken),
        returns_(settings.number("predictor.return_stack", 0, 1024)) {}

  uint32_t counter_of(Address pc) const { return (pc / alignment_) & (counters_.size() - 1); }

  // Learns from a transfer, and says whether it was foreseen.
  bool foresaw(const Branch &branch, bool taken, Address target) {
    if (branch.transfer == Transfer::Conditional) {
      uint8_t &counter = counters_[branch.counter];
      const bool predicted = counter > kWeaklyNotTaken;
      if (entries_ != 0)
        counter = kNextCounter[taken ? 1 : 0][counter];
      return predicted == taken;
    }
    if (returns_.empty())
      return branch.transfer == Transfer::Direct;
    if (branch.links) {
      top_ = top_ + 1 == returns_.size() ? 0 : top_ + 1;
      returns_[top_] = branch.return_point;
    }
    if (branch.transfer != Transfer::Return)
      return branch.transfer == Transfer::Direct;
    const Address predicted = returns_[top_];
    top_ = (top_ == 0 ? returns_.size() : top_) - 1;
    return predicted == target;
  }

private:
  static constexpr uint8_t kWeaklyNotTaken = 1;
  static constexpr std::array<std::array<uint8_t, 4>, 2> kNextCounter{{{0, 0, 1, 2}, {1, 2, 3, 3}}};

  uint32_t entries_, alignment_;
  std::vector<uint8_t> counters_;
  std::vector<Address> returns_;
  size_t top_ = 0;
};

} // namespace seal
