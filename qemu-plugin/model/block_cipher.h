// SPDX-License-Identifier: GPL-2.0-or-later
// Pads and signatures of blocks, after Rogers and Milenković, Eq. 1-10, and the time they take.
#pragma once

#include "engine.h"

namespace seal {

struct BlockMode {
  Mac mac;
  bool pads_content;
  bool pads_signature;
};

// A static block has no sequence number.
using Sequence = std::optional<uint64_t>;

class BlockCipher {
public:
  BlockCipher(const AesBlock &key1, const AesBlock &key2, const AesBlock &key3, BlockMode mode)
      : mask_(key1), signature_(key2), pad_(key3), mode_(mode) {}

  // Encrypts or decrypts whole AES blocks, if the mode does that.
  void pad(Address address, Bytes bytes, Sequence sequence = {}) const;
  // As it is stored.
  AesBlock sign(Address address, ConstBytes plain, Sequence sequence = {}) const;
  // Eq. 6 and 7 alone, for sequence numbers.
  AesBlock mac(Address address, ConstBytes plain) const;

  struct Fetch {
    const Region &region;
    uint32_t block_bytes, line_bytes;
    uint64_t cached; // a bit for each line
    bool sequenced;
  };
  struct Times {
    std::array<Cycle, 64> ready; // of each line; blocks have at most 1,024 bytes
    Cycle signed_at;
  };
  // Puts the fetch of a block and its signing on the bus and the AES unit.
  Times time(Hardware &hardware, const Fetch &fetch, Cycle start) const;

private:
  Aes mask_, signature_, pad_;
  BlockMode mode_;
};

} // namespace seal
