// SPDX-License-Identifier: GPL-2.0-or-later
#include "cipher_unit.h"

namespace seal {

CipherUnit::CipherUnit(const Settings &settings, const Isa &isa, const Predictor &predictor,
                       bool iv_slots)
    : predictor_(predictor),
      bits_per_core_cycle_(settings.number("cipher.bits_per_cycle", 32, Trivium::kWarmUpRounds) *
                           settings.number("cipher.clock", 1, 64)),
      restart_cycles_(divide_up(Trivium::kWarmUpRounds, bits_per_core_cycle_)),
      lead_(settings.flag("cipher.starts_in_delay_slot") && isa.delay_slots && !iv_slots ? 1 : 0),
      alignment_shift_(std::countr_zero(isa.alignment)),
      high_bits_(UINT32_MAX << (kTargetBits + alignment_shift_)),
      kept_(settings.number("cipher.states", 0, 65536)),
      free_at_(settings.number("cipher.engines", 1, 64) - 1) {
  const size_t targets = settings.power_of_two("cipher.targets", 1, 1 << kTargetBits);
  const size_t others = settings.power_of_two("cipher.other_targets", 1, 1 << kTargetBits);
  if (!free_at_.empty() && kept_.empty())
    settings.reject("cipher.states",
                    "at least 1 with several engines, which leave their work there");
  if (!free_at_.empty() && !iv_slots) { // an IV in memory cannot be guessed
    next_.resize(targets);
    other_.resize(others);
  }
}

// All that is added to one bare engine.
uint64_t CipherUnit::state_bytes() const {
  constexpr uint64_t kState = 288 / 8, kTagged = kState + sizeof(Address);
  const uint64_t spare = kept_.empty() ? 0 : kState, waiting = free_at_.size() * sizeof(Address);
  return ((kept_.size() + free_at_.size()) * kTagged) + waiting + spare +
         divide_up((next_.size() + other_.size()) * kTargetBits, 8);
}

void CipherUnit::report(Report &report) const {
  report.count("cipher.engines", free_at_.size() + 1);
  report.count("cipher.state_bytes", state_bytes());
  report.count("cipher.early_starts", early_starts_);
}

} // namespace seal
