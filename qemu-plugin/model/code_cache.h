// SPDX-License-Identifier: GPL-2.0-or-later
// The instruction cache's tags: set-associative, and LRU.
//
// The lines that code is in are known when it is translated, so each has a stamp of its own, and
// nothing is searched. A line can be fetched from without more ado if its stamp is in the past.
// The stamp is the line's last use, or its arrival if it is *late*: it came behind another line.
#pragma once

#include "cache.h"
#include "regions.h"

#include <deque>

namespace seal {

class CodeCache {
public:
  static constexpr Cycle kAbsent = kNever;
  static constexpr Cycle kUnmapped = Cycle{1} << 63; // added while its page is not in the TLB

  explicit CodeCache(const CacheShape &shape) : shape_(shape), empty_(shape.lines) {
    for (Cycle &stamp : empty_)
      ways_.push_back(&stamp);
  }

  // The stamps of a page's lines are in a row.
  Cycle &stamp(Address line) {
    Cycle *&page = pages_[line / kPageBytes];
    if (page == nullptr) [[unlikely]]
      page = stamps_.emplace_back(kPageBytes >> shape_.line_shift, kAbsent).data();
    return page[(line % kPageBytes) >> shape_.line_shift];
  }

  // Gives a line the place of the least recently used one.
  [[gnu::always_inline]] void replace(Address line, Cycle &stamp, Cycle now) {
    Cycle **set = &ways_[shape_.first_way(line)];
    Cycle *&way = set[shape_.oldest([&](size_t number) { return *set[number]; })];
    *std::exchange(way, &stamp) = kAbsent;
    stamp = now;
  }

  void replace_late(Address line, Cycle &stamp, Cycle arrival) {
    replace(line, stamp, arrival);
    late_[late_count_++] = {&stamp, arrival};
  }

  // Returns when a cached line can be used.
  Cycle use(Cycle &stamp, Cycle now) {
    for (Late &late : std::span(late_).first(late_count_))
      late.arrival = late.stamp == &stamp ? 0 : late.arrival;
    return stamp = std::max(stamp & ~kUnmapped, now);
  }

  // A stamp is set once for each run, so only the order of uses means anything, and not how they
  // compare with an arrival. A late line that is still unused at the next miss counts as used just
  // before the line that it came behind.
  [[gnu::always_inline]] void begin_fill(Cycle now) {
    for (const Late &late : std::span(late_).first(std::exchange(late_count_, 0))) {
      const bool unused = (*late.stamp & ~kUnmapped) == late.arrival;
      *late.stamp -= pick<Cycle>(unused, late.arrival - (filled_ - 1), 0);
    }
    filled_ = now;
  }

  void unmap(Address page) {
    for (Cycle &each : std::span(&stamp(page), kPageBytes >> shape_.line_shift))
      each |= kUnmapped;
  }

  const CacheShape &shape() const { return shape_; }

private:
  struct Late {
    Cycle *stamp;
    Cycle arrival;
  };

  CacheShape shape_;
  std::array<Late, 64> late_{}; // of the last fill
  size_t late_count_ = 0;
  Cycle filled_ = 0;
  std::vector<Cycle *> ways_;
  std::vector<Cycle> empty_; // what the ways start with
  SparseArray<Cycle *> pages_{kPages};
  std::deque<std::vector<Cycle>> stamps_;
};

} // namespace seal
