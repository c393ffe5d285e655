// SPDX-License-Identifier: GPL-2.0-or-later
// When the keystream of a superblock is ready. This is time only; fetch.h does the decrypting.
//
// One Trivium engine makes the keystream in use, and restarts when a transfer is taken. Two things
// can hide its 1,152 rounds.
//
// Guesses. A table gives the base that last followed each base, or says that a return did, and the
// core's return stack then gives the address. A smaller table gives the base that followed before
// that. Neither has tags, and an entry holds only the low bits of an address. On entering a
// superblock, the other engines drop what they have, unless it is wanted again, and start on
//
//   1. its successor, a cycle later;
//   2. that one's successor, two cycles later;
//   3. its other successor, a cycle later.
//
// Kept states. When the core has to wait for a state, that is kept, first in first out.
//
// Nothing starts before the core knows the target, and no guess before a conditional branch is
// resolved. If the core follows a transfer that proves wrong, a spare register gives the running
// engine its state back. After a wrong return address, the guesses are lost.
//
// The host works out a guess only when it can be compared with what happened.
#pragma once

#include "predictor.h"
#include "trivium.h"

#include <unordered_map>

namespace seal {

class CipherUnit {
public:
  // What the host keeps at hand for one stream base.
  struct Base {
    Address *next, *other;   // its entries in the tables
    uint64_t kept_until = 0; // in the count of all states that were ever kept
  };
  struct Restart {
    Cycle known = kNever; // when the core knew the target
    Cycle certain = 0;    // and that it goes there
    bool returns = false, calls = false;
  };

  CipherUnit(const Settings &settings, const Isa &isa, bool iv_slots);

  Base &base_at(Address address);
  // The cycles of a restart, and of running through so many bytes of keystream.
  Cycle restart_cycles() const { return restart_cycles_; }
  Cycle skip_cycles(uint64_t bytes) const { return divide_up(bytes * 8, bits_per_core_cycle_); }
  // How long before a foreseen transfer takes effect its target is known.
  Cycle lead() const { return lead_; }

  void drop_guesses() { first_started_ = second_started_ = confirmed_second_ = kNever; }

  // Returns when a superblock can begin, given when its first instruction is there.
  [[gnu::always_inline]] Cycle enter(Base &base, Address address, Restart restart, Cycle fetched) {
    const Cycle known = restart.known;
    Cycle started = known;
    if (guesses_ != 0) {
      // What an entry would have to hold. For a target too far away, that is more than it can.
      const Address target = pick(restart.returns, kReturn, address ^ high_bits_);
      if (const Address next = *last_->next; next == target) {
        // A call had not pushed its return address when the second guess was made.
        const Cycle second = pick(both(restart.returns, called_), kNever, confirmed_second_);
        started = std::min(std::min(known, first_started_), second);
        confirmed_second_ = second_started_;
      } else {
        if (*last_->other == target && guesses_ >= 3)
          started = std::min(known, first_started_);
        confirmed_second_ = kNever;
        // Room in the tables is for transfers that neither a miss nor a kept state hides.
        if (known + restart_cycles_ > fetched && base.kept_until <= kept_) {
          *last_->other = next;
          *last_->next = target & low_bits_;
        }
      }
      first_started_ = std::max(known + 1, restart.certain);
      second_started_ = std::max(known + 2, restart.certain) | no_second_;
      called_ = restart.calls;
      last_ = &base;
      high_bits_ = address & ~low_bits_;
    }
    const Cycle ready = started + restart_cycles_;
    if (ready <= fetched || base.kept_until > kept_)
      return fetched;
    base.kept_until = ++kept_ + states_;
    return ready;
  }

  void report(Report &report) const;

private:
  static constexpr unsigned kTargetBits = 17;
  static constexpr Address kReturn = 1;

  uint64_t bits_per_core_cycle_;
  Cycle restart_cycles_, lead_;
  uint64_t states_, guesses_;
  Cycle no_second_; // all ones without an engine for the second guess
  Address alignment_, low_bits_, high_bits_ = 0;
  std::vector<Address> next_, other_;
  std::unordered_map<Address, Base> bases_;
  Base *last_;
  // The second guess counts only if it was made from a first guess that came true.
  Cycle first_started_ = kNever, second_started_ = kNever, confirmed_second_ = kNever;
  bool called_ = false;
  uint64_t kept_ = 0;
};

} // namespace seal
