// SPDX-License-Identifier: GPL-2.0-or-later
// Counts how often each run follows each other, and what protection cost it, for `--profile` and
// `--costs`. It is no part of the modelled hardware, and changes no other count.
#pragma once

#include "program.h"
#include "run.h"

#include <unordered_map>

namespace seal {

class Profiler {
public:
  explicit Profiler(const Counts &counts) : stalls_(counts) {}

  // Before the core comes to a run, and once it has.
  void leave(const Run &next);
  void enter(const Run &run);
  void report(const Program &program, Report &report) const;

private:
  using Pair = std::pair<const Run *, const Run *>;
  struct Hash {
    size_t operator()(const Pair &pair) const noexcept {
      const std::hash<const Run *> hash;
      return (hash(pair.first) * 31) + hash(pair.second);
    }
  };

  struct Step {
    uint64_t times = 0;
    Cycle cipher = 0, code = 0; // waits on entering the second run
    Cycle data = 0;             // and within it
  };

  const Counts &stalls_;
  Cycle cipher_before_ = 0, code_seen_ = 0, data_seen_ = 0;
  Step before_all_;
  Step *step_ = &before_all_;
  Run nothing_;
  const Run *previous_ = &nothing_;
  std::unordered_map<Pair, Step, Hash> steps_;
};

} // namespace seal
