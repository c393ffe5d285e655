// SPDX-License-Identifier: GPL-2.0-or-later
// A set-associative LRU cache's tags, and the table through which translated code hits in it.
//
// The table is direct-mapped and far larger than the cache. A line that is published there needs
// no other check: it is cached, its page is in the TLB, and the access is allowed. A hit only
// writes its time to the table, and the times order the ways when one must go.
#pragma once

#include "seal_model.h"
#include "types.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace seal {

inline constexpr Address kNoLine = UINT32_MAX;

class Cache {
public:
  struct Way {
    Address line = kNoLine;
    bool dirty = false;
    Cycle last_use = 0; // out of date while the line is published
    Cycle ready = 0;    // of a line that came behind another
  };

  // `lines` may be 0: the table then serves memory that needs no cache.
  Cache(uint32_t lines, uint32_t associativity, uint32_t line_bytes)
      : associativity_(std::min(associativity, lines)),
        set_mask_(lines == 0 ? 0 : (lines / associativity_) - 1),
        line_shift_(std::countr_zero(line_bytes)),
        hit_mask_(std::max(4096U, std::bit_ceil(lines) * 4) - 1), ways_(lines),
        hits_(hit_mask_ + 1, kWithdrawn) {}

  SealHitEntry &entry_of(Address line) { return hits_[(line >> line_shift_) & hit_mask_]; }

  bool hit(Address line, Cycle now) {
    SealHitEntry &entry = entry_of(line);
    if (entry.read_tag != line)
      return false;
    entry.last_use = now;
    return true;
  }

  Way *find(Address line) {
    for (Way &way : set_of(line))
      if (way.line == line)
        return &way;
    return nullptr;
  }

  // Puts a line in the place of the least recently used one, which it returns.
  Way replace(Address line, bool dirty, Cycle now, Cycle ready = 0) {
    Way *oldest = nullptr;
    Cycle oldest_use = kNever;
    for (Way &way : set_of(line)) {
      const SealHitEntry &entry = entry_of(way.line);
      const Cycle use = entry.read_tag == way.line ? entry.last_use : way.last_use;
      const Cycle rank = way.line == kNoLine ? 0 : use + 1;
      if (rank < oldest_use) {
        oldest = &way;
        oldest_use = rank;
      }
    }
    if (SealHitEntry &entry = entry_of(oldest->line); entry.read_tag == oldest->line)
      entry = kWithdrawn;
    return std::exchange(*oldest, {line, dirty, now, ready});
  }

  void publish(Address line, bool writable, Cycle now) {
    SealHitEntry &entry = entry_of(line);
    withdraw(entry);
    entry = {line, writable ? line : kNoLine, now};
  }

  void withdraw(Range range) {
    for (uint64_t line = range.address; line < range.end(); line += 1U << line_shift_)
      if (SealHitEntry &entry = entry_of(line); entry.read_tag == line)
        withdraw(entry);
  }

  std::span<Way> ways() { return ways_; }
  SealHitEntry *hits() { return hits_.data(); }
  uint32_t hit_mask() const { return hit_mask_; }

private:
  static constexpr SealHitEntry kWithdrawn{kNoLine, kNoLine, 0};

  std::span<Way> set_of(Address line) {
    return {ways_.data() + (size_t{(line >> line_shift_) & set_mask_} * associativity_),
            associativity_};
  }
  void withdraw(SealHitEntry &entry) {
    if (entry.read_tag == kNoLine)
      return;
    if (Way *way = find(entry.read_tag))
      way->last_use = entry.last_use;
    entry = kWithdrawn;
  }

  uint32_t associativity_, set_mask_, line_shift_, hit_mask_;
  std::vector<Way> ways_;
  std::vector<SealHitEntry> hits_;
};

} // namespace seal
