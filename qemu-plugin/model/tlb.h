// SPDX-License-Identifier: GPL-2.0-or-later
// A fully associative TLB that replaces its entries in turn. It only costs time: the board
// maps every address to itself.
#pragma once

#include "regions.h"

#include <optional>
#include <utility>

namespace seal {

class Tlb {
public:
  explicit Tlb(size_t entries) : pages_(entries, kEmpty), present_(kPages) {}

  bool holds(Address address) const {
    return pages_.empty() || present_.data()[address / kPageBytes] != 0;
  }

  // Returns the page that had to go, if any.
  [[gnu::noinline]] std::optional<Range> insert(Address address) {
    const uint32_t evicted = std::exchange(pages_[misses_++ % pages_.size()], address / kPageBytes);
    present_.data()[address / kPageBytes] = 1;
    if (evicted == kEmpty)
      return {};
    present_.data()[evicted] = 0;
    return Range{evicted * kPageBytes, kPageBytes};
  }

  uint64_t misses() const { return misses_; }

private:
  static constexpr uint32_t kEmpty = UINT32_MAX;

  std::vector<uint32_t> pages_;
  SparseBytes present_;
  uint64_t misses_ = 0;
};

} // namespace seal
