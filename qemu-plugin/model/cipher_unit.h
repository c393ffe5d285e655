// SPDX-License-Identifier: GPL-2.0-or-later
// When the keystream of a superblock is ready. This is time only; fetch.h does the decrypting.
//
// One Trivium engine makes the keystream in use, and restarts when a transfer is taken. Three
// things can hide its 1,152 rounds:
//
//  1. Warmed-up states are kept, by stream base, first in first out.
//  2. A table gives the base that last followed each base, or says that a return did, and the
//  core's
//     return stack then gives the address. A smaller one gives the base that followed before that.
//     Neither has tags, and an entry holds only the low bits of an address.
//  3. On entering a superblock, the other engines start on its two successors and on the first
//  one's
//     successor, unless their states are kept. A wrong guess costs an engine's time and a kept
//     state.
//
// Nothing starts before the core knows the target. The core may follow a conditional branch that
// proves not taken; the work of those few cycles is dropped, and a spare register gives the running
// engine its state back.
#pragma once

#include "predictor.h"
#include "regions.h"
#include "trivium.h"

namespace seal {

class CipherUnit {
public:
  CipherUnit(const Settings &settings, const Isa &isa, const Predictor &predictor, bool iv_slots);

  // The cycles of a restart, and of running through so many bytes of keystream.
  Cycle restart_cycles() const { return restart_cycles_; }
  Cycle skip_cycles(uint64_t bytes) const { return divide_up(bytes * 8, bits_per_core_cycle_); }
  // How long before a transfer that was foreseen takes effect its target is known.
  Cycle lead() const { return lead_; }

  // Returns when the keystream is ready for a base that is known at one cycle, and fetched at
  // another.
  [[gnu::always_inline]] Cycle enter(Address base, Cycle known, Cycle fetched, bool returned) {
    Cycle ready = known + restart_cycles_;
    if (kept_.empty())
      return ready;
    const bool hidden = ready <= fetched;
    if (Kept &kept = find(base); kept.base == base)
      kept.ready = ready = std::min(ready, kept.ready);
    else
      keep(base, ready);
    if (!next_.empty()) {
      // Room in the tables is for transfers that neither a miss nor the last state hides.
      if (!hidden && base != base_)
        learn(returned ? kReturn : low_bits(base));
      base_ = base;
      look_ahead(base, known);
    }
    return ready;
  }

  uint64_t state_bytes() const;
  void report(Report &report) const;

private:
  static constexpr unsigned kTargetBits = 17;
  static constexpr uint32_t kReturn = (1U << kTargetBits) - 1;

  struct Kept {
    Address base = 1;
    Cycle ready = 0;
  };

  uint32_t low_bits(Address address) const { return (address >> alignment_shift_) & kReturn; }
  uint32_t hash(Address base) const { return low_bits(base) ^ (low_bits(base) >> 9); }
  Kept &find(Address base) { return kept_[places_[low_bits(base)]]; }

  void keep(Address base, Cycle ready) {
    newest_ = newest_ + 1 == kept_.size() ? 0 : newest_ + 1;
    kept_[newest_] = {base, ready};
    places_[low_bits(base)] = newest_;
  }

  void learn(uint32_t target) {
    const uint32_t index = hash(base_);
    if (uint32_t &next = next_[index & (next_.size() - 1)]; next != target)
      other_[index & (other_.size() - 1)] = std::exchange(next, target);
  }

  [[gnu::always_inline]] void look_ahead(Address base, Cycle known) {
    const auto target = [&](uint32_t entry, Address from, size_t returns) {
      return entry == kReturn ? predictor_.return_address(returns)
                              : (from & high_bits_) | (entry << alignment_shift_);
    };
    const uint32_t entry = next_[hash(base) & (next_.size() - 1)];
    const Address first = target(entry, base, 0);
    // A table is read once in a cycle.
    start(first, known + 1);
    start(target(next_[hash(first) & (next_.size() - 1)], first, entry == kReturn ? 1 : 0),
          known + 2);
    start(target(other_[hash(base) & (other_.size() - 1)], base, 0), known + 1);
  }

  // The engines take turns, and one request may wait for each.
  [[gnu::always_inline]] void start(Address base, Cycle now) {
    Cycle &free = free_at_[turn_];
    if (find(base).base == base || free > now + restart_cycles_)
      return;
    free = std::max(free, now) + restart_cycles_;
    keep(base, free);
    turn_ = turn_ + 1 == free_at_.size() ? 0 : turn_ + 1;
    ++early_starts_;
  }

  const Predictor &predictor_;
  uint64_t bits_per_core_cycle_;
  Cycle restart_cycles_, lead_;
  unsigned alignment_shift_;
  Address high_bits_;
  std::vector<Kept> kept_;
  SparseArray<uint16_t> places_{kReturn + 1}; // the host's way to search them
  size_t newest_ = 0;
  std::vector<Cycle> free_at_; // of the other engines
  size_t turn_ = 0;
  std::vector<uint32_t> next_, other_;
  Address base_ = 0;
  uint64_t early_starts_ = 0;
};

} // namespace seal
