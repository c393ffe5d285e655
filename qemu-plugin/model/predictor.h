// SPDX-License-Identifier: GPL-2.0-or-later
// A bimodal branch predictor and a return address stack. Either may have no entries: branches
// are then predicted not taken, and returns not at all.
#pragma once

#include "isa.h"
#include "settings.h"

namespace seal {

using Counter = uint16_t; // not a byte, whose stores the compiler must assume to touch anything

// How a run ends, as far as that is known before it runs.
struct Branch {
  Transfer transfer = Transfer::None;
  bool pushes = false, pops = false;
  uint8_t taken_from = 0; // the least count at which it is predicted taken
  Address return_point = 0;
  Counter *counter = nullptr; // a spare one, for what has no counter
};

class Predictor {
public:
  Predictor(const Settings &settings, const Isa &isa)
      : entries_(settings.power_of_two("predictor.entries", 0, 1 << 20)), alignment_(isa.alignment),
        counters_(entries_ + 1, kWeaklyTaken - 1),
        returns_(settings.number("predictor.return_stack", 0, 1024)), top_(returns_.data()) {}

  Branch branch(const Decoded &decoded, Address pc, Address return_point) {
    Branch branch{.transfer = decoded.transfer,
                  .pushes = !returns_.empty() && decoded.links,
                  .pops = !returns_.empty() && decoded.transfer == Transfer::Return,
                  .taken_from = kStronglyTaken + 1,
                  .return_point = return_point,
                  .counter = &counters_.back()};
    if (decoded.transfer == Transfer::Direct) {
      branch.taken_from = 0;
    } else if (decoded.transfer == Transfer::Conditional && entries_ != 0) {
      branch.taken_from = kWeaklyTaken;
      branch.counter = &counters_[(pc / alignment_) & (entries_ - 1)];
    }
    return branch;
  }

  // These two learn from how a run ended, and say whether that came as a surprise.
  [[gnu::always_inline]] bool missed_taken(const Branch &branch, Address target) {
    if (branch.pops) {
      const Address predicted = *top_;
      top_ = (top_ == returns_.data() ? top_ + returns_.size() : top_) - 1;
      return predicted != target;
    }
    if (branch.pushes) {
      top_ = top_ == &returns_.back() ? returns_.data() : top_ + 1;
      *top_ = branch.return_point;
    }
    const Counter count = *branch.counter;
    *branch.counter = count + static_cast<Counter>(count != kStronglyTaken);
    return count < branch.taken_from;
  }
  [[gnu::always_inline]] static bool missed_not_taken(const Branch &branch) {
    const Counter count = *branch.counter;
    *branch.counter = count - static_cast<Counter>(count != 0);
    return count >= branch.taken_from;
  }

private:
  static constexpr Counter kWeaklyTaken = 2, kStronglyTaken = 3;

  uint32_t entries_, alignment_;
  std::vector<Counter> counters_;
  std::vector<Address> returns_;
  Address *top_;
};

} // namespace seal
