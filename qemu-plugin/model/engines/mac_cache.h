// SPDX-License-Identifier: GPL-2.0-or-later
// The cache of M-TREE and of its baseline: one of their own, or the L2 (section 4.3.1).
#pragma once

#include "hardware.h"

namespace seal {

class MacCache {
public:
  MacCache(Hardware &hardware, const std::string &engine) {
    const Settings &settings = hardware.settings;
    if (settings.choice(engine + ".cache", {"own", "l2"}) == 0) {
      lines_ = &own_.emplace(settings.number(engine + ".cache_size", 32, 64 << 20),
                             hardware.line_bytes, 4);
      hit_cycles_ = settings.number(engine + ".cache_latency", 0, 1000);
    } else if (hardware.l2) {
      lines_ = &*hardware.l2;
      hit_cycles_ = settings.number("l2.latency", 0, 1000);
    } else {
      settings.reject(engine + ".cache", "own on a machine without an L2");
    }
  }

  LineCache &lines() { return *lines_; }
  Cycle hit_cycles() const { return hit_cycles_; }
  uint64_t own_bytes() const { return own_ ? own_->size() : 0; }

private:
  std::optional<LineCache> own_;
  LineCache *lines_ = nullptr;
  Cycle hit_cycles_ = 0;
};

} // namespace seal
