// SPDX-License-Identifier: GPL-2.0-or-later
// What happens at a given cycle instead of at an instruction: the timer, attacks, the cycle limit.
// Each happens before the first instruction that would start in or after its cycle.
#pragma once

#include "seal_model.h"
#include "stop.h"
#include "tamper.h"

#include <functional>

namespace seal {

class Events {
public:
  // `poll` is called every so often, and may throw.
  Events(const Settings &settings, Memory &memory, std::function<void()> poll)
      : attacker_(settings, memory), limit_(settings.number("max_cycles", 0, kNever)),
        poll_(std::move(poll)) {}

  Cycle next() const { return std::min({alarm_, limit_, attacker_.next(), next_poll_}); }
  void report(Report &report) const { attacker_.report(report); }
  void set_alarm(Cycle cycle) { alarm_ = cycle; }

  // When a core that waits for an interrupt has something to do.
  Cycle wake_up() const {
    if (alarm_ == kNever)
      throw Stop::cycle_limit("the program waits for an interrupt, but no timer is set");
    return std::min(alarm_, limit_);
  }

  SealAction fire(Cycle now) {
    if (now >= limit_)
      throw Stop::cycle_limit("the limit of " + std::to_string(limit_) + " cycles was reached");
    if (now >= next_poll_) {
      poll_();
      next_poll_ = now + kPollCycles;
    }
    if (now >= alarm_) {
      alarm_ = kNever;
      return SEAL_ALARM;
    }
    return attacker_.strike(now) ? SEAL_RETRANSLATE : SEAL_CONTINUE;
  }

private:
  static constexpr Cycle kPollCycles = 1 << 22;

  Attacker attacker_;
  Cycle limit_;
  std::function<void()> poll_;
  Cycle alarm_ = kNever;
  Cycle next_poll_ = kPollCycles;
};

} // namespace seal
