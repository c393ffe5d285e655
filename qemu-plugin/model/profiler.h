// SPDX-License-Identifier: GPL-2.0-or-later
// Counts how often each run follows each other, for `seal run --profile`. It is no part of the
// modelled hardware, and changes no other count.
#pragma once

#include "program.h"
#include "run.h"

#include <unordered_map>

namespace seal {

class Profiler {
public:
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

  Run nothing_;
  const Run *previous_ = &nothing_;
  std::unordered_map<Pair, uint64_t, Hash> counts_;
};

} // namespace seal
