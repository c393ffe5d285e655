// SPDX-License-Identifier: GPL-2.0-or-later
// The words that every part of the model shares.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <limits>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace seal {

using Address = uint32_t;
using Cycle = uint64_t;
using Bytes = std::span<uint8_t>;
using ConstBytes = std::span<const uint8_t>;

inline constexpr Cycle kNever = std::numeric_limits<Cycle>::max();

struct Range {
  Address address = 0;
  uint64_t size = 0;

  uint64_t end() const { return address + size; }
  bool contains(Address other) const { return other - address < size && other >= address; }
};

// Files and both targets are little-endian; the build refuses other hosts.
template <class T> T load(ConstBytes bytes, size_t offset = 0) {
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

template <class T> Bytes bytes_of(T &value) {
  return {reinterpret_cast<uint8_t *>(&value), sizeof value};
}

constexpr uint64_t divide_up(uint64_t dividend, uint64_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

// For the hot paths: a choice that the host could not predict must not become a branch.
template <class T> [[gnu::always_inline]] inline T pick(bool first, T if_so, T if_not) {
  return __builtin_unpredictable(first) ? if_so : if_not;
}
inline bool both(bool one, bool other) { return (unsigned{one} & unsigned{other}) != 0; }
inline bool either(bool one, bool other) { return (unsigned{one} | unsigned{other}) != 0; }

inline void xor_into(Bytes target, ConstBytes other) {
  for (size_t i = 0; i < target.size(); ++i)
    target[i] ^= other[i];
}

inline std::string hex(uint64_t value) {
  std::array<char, 19> text{};
  std::snprintf(text.data(), text.size(), "0x%08llx", static_cast<unsigned long long>(value));
  return text.data();
}

} // namespace seal
