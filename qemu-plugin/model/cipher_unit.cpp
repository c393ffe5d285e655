// SPDX-License-Identifier: GPL-2.0-or-later
#include "cipher_unit.h"

namespace seal {

CipherUnit::CipherUnit(const Settings &settings, const Isa &isa, bool iv_slots)
    : bits_per_core_cycle_(settings.number("cipher.bits_per_cycle", 32, Trivium::kWarmUpRounds) *
                           settings.number("cipher.clock", 1, 64)),
      restart_cycles_(divide_up(Trivium::kWarmUpRounds, bits_per_core_cycle_)),
      lead_(settings.flag("cipher.starts_in_delay_slot") && isa.delay_slots ? 1 : 0),
      states_(settings.number("cipher.states", 0, 65536)),
      guesses_(settings.number("cipher.engines", 1, 4) - 1), no_second_(guesses_ < 2 ? kNever : 0),
      alignment_(isa.alignment), low_bits_((alignment_ << kTargetBits) - 1),
      next_(settings.power_of_two("cipher.targets", 1, 1 << kTargetBits)),
      other_(settings.power_of_two("cipher.other_targets", 1, 1 << kTargetBits)),
      last_(&base_at(0)) {
  if (iv_slots) // an IV in memory cannot be guessed
    guesses_ = 0;
}

CipherUnit::Base &CipherUnit::base_at(Address address) {
  const Address hash = (address ^ (address >> 9)) / alignment_;
  return bases_.try_emplace(address, &next_[hash % next_.size()], &other_[hash % other_.size()])
      .first->second;
}

void CipherUnit::report(Report &report) const {
  // All that is added to one bare engine. Each state comes with its base.
  const uint64_t spare = states_ + guesses_ != 0 ? 1 : 0;
  const uint64_t entries = (guesses_ >= 1 ? next_.size() : 0) + (guesses_ >= 3 ? other_.size() : 0);
  report.count("cipher.engines", guesses_ + 1);
  report.count("cipher.state_bytes",
               ((states_ + guesses_ + spare) * ((288 / 8) + sizeof(Address))) +
                   divide_up(entries * kTargetBits, 8));
}

} // namespace seal
