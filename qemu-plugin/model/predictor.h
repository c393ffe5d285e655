// SPDX-License-Identifier: GPL-2.0-or-later
// A bimodal branch predictor and a return address stack. Either may have no entries: branches
// are then predicted not taken, and returns not at all.
#pragma once

#include "isa.h"
#include "settings.h"

namespace seal {

// How a run ends, as far as that is known before it runs.
struct Branch {
  Transfer transfer = Transfer::None;
  bool uses_stack = false;
  uint8_t rule = 0;
  uint32_t counter = 0; // 0 is a spare, for what has no counter
  Address return_point = 0;
};

class Predictor {
public:
  Predictor(const Settings &settings, const Isa &isa)
      : entries_(settings.power_of_two("predictor.entries", 0, 1 << 20)), alignment_(isa.alignment),
        counters_(entries_ + 1, kWeaklyNotTaken),
        returns_(settings.number("predictor.return_stack", 0, 1024)) {}

  Branch branch(const Decoded &decoded, Address pc, Address return_point) const {
    Branch branch{.transfer = decoded.transfer, .return_point = return_point};
    branch.uses_stack =
        !returns_.empty() && (decoded.links || decoded.transfer == Transfer::Return);
    if (decoded.transfer == Transfer::Conditional && entries_ != 0) {
      branch.rule = kBimodal;
      branch.counter = 1 + ((pc / alignment_) & (entries_ - 1));
    } else if (decoded.transfer != Transfer::None && decoded.transfer != Transfer::Direct) {
      branch.rule = kNotTaken;
    }
    return branch;
  }

  // Learns from how a run ended, and says whether that came as a surprise.
  [[gnu::always_inline]] bool missed(const Branch &branch, bool taken, Address target) {
    if (branch.uses_stack) [[unlikely]] {
      if (branch.transfer == Transfer::Return) {
        const Address predicted = returns_[top_];
        top_ = (top_ == 0 ? returns_.size() : top_) - 1;
        return predicted != target;
      }
      top_ = top_ + 1 == returns_.size() ? 0 : top_ + 1;
      returns_[top_] = branch.return_point;
    }
    Counter &counter = counters_[branch.counter];
    const Outcome outcome = kRules[branch.rule][static_cast<size_t>(taken)][counter];
    counter = outcome.next;
    return outcome.missed;
  }

  // Where the next return will go, or a later one.
  Address return_address(size_t later) const {
    return returns_.empty() ? 0 : returns_[(top_ < later ? returns_.size() : 0) + top_ - later];
  }

private:
  using Counter = uint16_t; // not a byte, whose stores the compiler must assume to touch anything
  struct Outcome {
    uint8_t next;
    bool missed;
  };
  using Rule = std::array<std::array<Outcome, 4>, 2>; // by whether it was taken, and by the counter

  enum : uint8_t { kKnown, kNotTaken, kBimodal };
  static constexpr Counter kWeaklyNotTaken = 1;
  static constexpr std::array<Rule, 3> kRules{{
      {},
      {{{}, {{{0, true}, {0, true}, {0, true}, {0, true}}}}},
      {{{{{0, false}, {0, false}, {1, true}, {2, true}}},
        {{{1, true}, {2, true}, {3, false}, {3, false}}}}},
  }};

  uint32_t entries_, alignment_;
  std::vector<Counter> counters_;
  std::vector<Address> returns_;
  size_t top_ = 0;
};

} // namespace seal
