// SPDX-License-Identifier: GPL-2.0-or-later
// Trivium (De Cannière and Preneel), 64 rounds at a step.
#pragma once

#include "types.h"

namespace seal {

class Trivium {
public:
  static constexpr size_t kKeyBytes = 10;
  static constexpr unsigned kWarmUpRounds = 1152;
  using Wide = unsigned __int128;

  // Key and IV are 80-bit integers whose top bits are K1 and IV1. Each register keeps its
  // first cell in bit 127, so a shift lines up 64 rounds of a cell, earliest lowest.
  Trivium(Wide key, Wide iv) : a_(key << 48), b_(iv << 48), c_(Wide{7} << (128 - 111)) {
    for (unsigned round = 0; round < kWarmUpRounds; round += 64)
      next();
  }

  static Wide integer(ConstBytes little_endian) {
    Wide value = 0;
    std::memcpy(&value, little_endian.data(), kKeyBytes);
    return value;
  }

  // The next 8 bytes of keystream, as a little-endian word.
  uint64_t next() {
    const uint64_t from_a = cell(a_, 66) ^ cell(a_, 93);
    const uint64_t from_b = cell(b_, 69) ^ cell(b_, 84);
    const uint64_t from_c = cell(c_, 66) ^ cell(c_, 111);
    const uint64_t into_b = from_a ^ (cell(a_, 91) & cell(a_, 92)) ^ cell(b_, 78);
    const uint64_t into_c = from_b ^ (cell(b_, 82) & cell(b_, 83)) ^ cell(c_, 87);
    const uint64_t into_a = from_c ^ (cell(c_, 109) & cell(c_, 110)) ^ cell(a_, 69);
    a_ = a_ >> 64 | Wide{into_a} << 64;
    b_ = b_ >> 64 | Wide{into_b} << 64;
    c_ = c_ >> 64 | Wide{into_c} << 64;
    return from_a ^ from_b ^ from_c;
  }

private:
  static uint64_t cell(Wide cells, unsigned number) {
    return static_cast<uint64_t>(cells >> (128 - number));
  }

  Wide a_, b_, c_;
};

} // namespace seal
