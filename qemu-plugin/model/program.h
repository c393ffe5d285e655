// SPDX-License-Identifier: GPL-2.0-or-later
// A program as the loader leaves it: verified, its data decrypted, its code still sealed.
#pragma once

#include "aes.h"

#include <algorithm>
#include <optional>

namespace seal {

enum class Scheme : uint8_t { Stream = 1, Line = 2 };
enum class IvScheme : uint8_t { Pc, Inline, Mixed };
enum class Mac : uint8_t { Pmac, Cbc, Gmac };

constexpr uint32_t signature_bytes(Mac mac) { return mac == Mac::Gmac ? 8 : kAesBytes; }

enum class Contents : uint8_t { Code, Constants, Variables };

inline constexpr Address kIvSlotBytes = 12;

struct ProgramKeys {
  AesBlock stream;
  AesBlock mask;      // Rogers' Key1
  AesBlock signature; // Key2
  AesBlock pad;       // Key3
  AesBlock data;
  AesBlock build_id;
};

struct SealedCode {
  Scheme scheme;
  IvScheme iv_scheme;
  Mac mac;
  bool integrity_only;
  uint32_t block_bytes;
  AesBlock base_iv;
  ProgramKeys keys;
  std::vector<Range> ranges;   // ascending
  std::vector<Address> blocks; // those that the ranges touch, ascending
  std::vector<uint8_t> stored; // each block, followed by its signature

  bool padded() const { return scheme == Scheme::Line && !integrity_only; }
  size_t stored_bytes() const { return block_bytes + signature_bytes(mac); }

  // The ranges that share a byte with [address, address + size).
  std::span<const Range> overlapping(Address address, uint64_t size) const {
    if (address >= ranges.back().end())
      return {};
    const auto first =
        std::ranges::partition_point(ranges, [&](const Range &r) { return r.end() <= address; });
    auto last = first;
    while (last != ranges.end() && last->address < address + size)
      ++last;
    return {first, last};
  }
};

struct Segment : Range {
  std::vector<uint8_t> bytes; // empty if the segment only reserves room
  bool constant = false;
};

struct Program {
  Address entry = 0;
  std::vector<Segment> segments; // without sealed code
  std::optional<SealedCode> code;
  std::vector<uint8_t> block_map; // for profiles; it is never loaded
};

} // namespace seal
