// SPDX-License-Identifier: GPL-2.0-or-later
// The data cache's tags, set-associative and LRU, and the table through which translated code hits
// in it.
//
// The table is direct-mapped and far larger than the cache. A line that is published there needs
// no other check: it is cached, its page is in the TLB, and the access is allowed. A hit only
// writes its time to the table, and the times order the ways when one must go.
#pragma once

#include "regions.h"
#include "seal_model.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace seal {

inline constexpr Address kNoLine = UINT32_MAX;

// With no lines, a cache's table still serves memory that needs no cache.
struct CacheShape {
  static constexpr uint32_t kMostWays = 1024;

  CacheShape(uint32_t lines, uint32_t associativity, uint32_t line_bytes)
      : lines(lines), ways(std::min(associativity, lines)),
        set_mask(lines == 0 ? 0 : (lines / ways) - 1), line_shift(std::countr_zero(line_bytes)) {}

  size_t first_way(Address line) const { return size_t{(line >> line_shift) & set_mask} * ways; }

  // The host runs a loop of known length much faster, and most caches have four ways.
  template <class Visit> [[gnu::always_inline]] void each_way(Visit visit) const {
    if (ways == 4) [[likely]]
      for (size_t number = 0; number < 4; ++number)
        visit(number);
    else
#pragma clang loop unroll(disable) vectorize(disable)
      for (size_t number = 0; number < ways; ++number)
        visit(number);
  }

  // The way with the least time, whose top bits are ignored.
  template <class TimeOf> [[gnu::always_inline]] size_t oldest(TimeOf time_of) const {
    uint64_t least = UINT64_MAX;
    each_way(
        [&](size_t number) { least = std::min(least, (time_of(number) * kMostWays) + number); });
    return least % kMostWays;
  }

  uint32_t lines, ways, set_mask, line_shift;
};

class Cache {
public:
  struct Way {
    Address line = kNoLine;
    bool dirty = false;
    Cycle *last_use = &unpublished_use; // in the table, while the line is there
    Cycle unpublished_use = 0;
  };
  struct Victim {
    Address line;
    bool dirty;
  };

  explicit Cache(const CacheShape &shape)
      : shape_(shape), hit_mask_(std::max(4096U, std::bit_ceil(shape.lines) * 4) - 1),
        ways_(shape.lines), hits_(hit_mask_ + 1, kWithdrawn) {}

  SealHitEntry &entry_of(Address line) { return hits_[(line >> shape_.line_shift) & hit_mask_]; }

  Way *find(Address line) {
    Way *found = nullptr;
    Way *set = ways_.data() + shape_.first_way(line);
    shape_.each_way(
        [&](size_t number) { found = pick(set[number].line == line, &set[number], found); });
    return found;
  }

  // Gives a line the place of the least recently used one.
  [[gnu::always_inline]] Way &replace(Address line, bool dirty, Cycle now, Victim &victim) {
    Way *set = &ways_[shape_.first_way(line)];
    Way &way = set[shape_.oldest([&](size_t number) { return *set[number].last_use; })];
    victim = {way.line, way.dirty};
    if (way.last_use != &way.unpublished_use)
      entry_of(way.line) = kWithdrawn;
    way = {line, dirty, &way.unpublished_use, now};
    return way;
  }

  // `way` is null for memory without a cache.
  [[gnu::always_inline]] void publish(Address line, Way *way, bool writable, Cycle now) {
    SealHitEntry &entry = entry_of(line);
    if (entry.read_tag != kNoLine) [[unlikely]]
      withdraw(entry);
    entry = {line, writable ? line : kNoLine, now};
    published_[line / kPageBytes] |= uint64_t{1} << (line % kPageBytes / kPartBytes);
    if (way != nullptr)
      way->last_use = &entry.last_use;
  }

  void withdraw(Range page) {
    for (uint64_t parts = std::exchange(published_[page.address / kPageBytes], 0); parts != 0;
         parts &= parts - 1) {
      const Address first = page.address + (std::countr_zero(parts) * kPartBytes);
      for (Address offset = 0; offset < kPartBytes; offset += 1U << shape_.line_shift)
        if (SealHitEntry &entry = entry_of(first + offset); entry.read_tag == first + offset)
          withdraw(entry);
    }
  }

  std::span<Way> ways() { return ways_; }
  SealHitEntry *hits() { return hits_.data(); }
  uint32_t line_shift() const { return shape_.line_shift; }
  uint32_t hit_mask() const { return hit_mask_; }

private:
  static constexpr Address kPartBytes = kPageBytes / 64;
  static constexpr SealHitEntry kWithdrawn{kNoLine, kNoLine, 0};

  void withdraw(SealHitEntry &entry) {
    if (Way *way = find(entry.read_tag))
      *(way->last_use = &way->unpublished_use) = entry.last_use;
    entry = kWithdrawn;
  }

  CacheShape shape_;
  uint32_t hit_mask_;
  std::vector<Way> ways_;
  std::vector<SealHitEntry> hits_;
  SparseArray<uint64_t> published_{kPages}; // the parts of each page that may be in the table
};

} // namespace seal
