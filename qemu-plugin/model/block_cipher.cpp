// SPDX-License-Identifier: GPL-2.0-or-later
#include "block_cipher.h"

#include <nettle/memops.h>

namespace seal {
namespace {

enum class Purpose : uint8_t { Content, Signature };

// The paper's secure padding function.
AesBlock widen(Address address, Purpose purpose = Purpose::Content) {
  AesBlock wide{};
  std::memcpy(wide.data(), &address, sizeof address);
  wide[sizeof address] = static_cast<uint8_t>(purpose);
  return wide;
}

} // namespace

bool BlockCipher::open(Address address, ConstBytes stored, Bytes block) const {
  AesBlock expected{};
  for (Address offset = 0; offset < block.size(); offset += kAesBytes) {
    auto part = load<AesBlock>(stored, offset);
    if (padded_)
      xor_into(part, pad_(widen(address + offset)));
    std::ranges::copy(part, &block[offset]);

    const bool chained = mac_ == Mac::Cbc && offset != 0;
    xor_into(part, chained ? expected : mask_(widen(address + offset)));
    if (chained)
      expected = {};
    xor_into(expected, signature_(part));
  }
  xor_into(expected, pad_(widen(address, Purpose::Signature)));
  return memeql_sec(expected.data(), &stored[block.size()], kAesBytes) != 0;
}

} // namespace seal
