// SPDX-License-Identifier: GPL-2.0-or-later
// AES-GCM with a 64-bit tag, by Nettle, and the time that it takes beside the bus.
#pragma once

#include "engine.h"

#include <nettle/gcm.h>

namespace seal {

class Gcm {
public:
  static constexpr size_t kTagBytes = 8;
  using Nonce = std::array<uint32_t, 3>;

  explicit Gcm(const AesBlock &key) { gcm_aes128_set_key(&context_, key.data()); }

  // What is stored is the bytes and then their tag. Bytes that are not encrypted are the
  // associated data, which makes this GMAC.
  void seal(Nonce nonce, bool encrypts, ConstBytes plain, Bytes stored) {
    gcm_aes128_set_iv(&context_, sizeof nonce, bytes_of(nonce).data());
    if (encrypts)
      gcm_aes128_encrypt(&context_, plain.size(), stored.data(), plain.data());
    else
      authenticate(plain, stored);
    gcm_aes128_digest(&context_, kTagBytes, &stored[plain.size()]);
  }

  // Returns whether the tag is right.
  bool open(Nonce nonce, bool encrypted, ConstBytes stored, Bytes plain) {
    gcm_aes128_set_iv(&context_, sizeof nonce, bytes_of(nonce).data());
    if (encrypted)
      gcm_aes128_decrypt(&context_, plain.size(), plain.data(), stored.data());
    else
      authenticate(stored.first(plain.size()), plain);
    uint64_t tag = 0;
    gcm_aes128_digest(&context_, kTagBytes, bytes_of(tag).data());
    return tag == load<uint64_t>(stored, plain.size());
  }

private:
  void authenticate(ConstBytes from, Bytes to) {
    gcm_aes128_update(&context_, from.size(), from.data());
    std::memcpy(to.data(), from.data(), from.size());
  }

  gcm_aes128_ctx context_{};
};

// Pads and the tag's mask need only the nonce, so the AES unit makes them during the memory access.
// The engine's one multiplier then follows the bus words. It keeps a power of the hash key for each
// 16 bytes of a block, so they may come in any order, and the term for the lengths is a constant.
class GcmTiming {
public:
  explicit GcmTiming(const Settings &settings)
      : translation_cycles(settings.number("gcm.translation_cycles", 0, 1000)),
        ghash_cycles_(settings.number("gcm.ghash_cycles", 1, 1000)),
        compare_cycles_(settings.number("gcm.compare_cycles", 0, 1000)) {}

  // When GHASH is done with `bytes`, given when it has the first 16 and the last.
  Cycle hashed(size_t bytes, Cycle first, Cycle last) {
    busy_until_ = std::max(busy_until_, first) + (divide_up(bytes, kAesBytes) * ghash_cycles_);
    return std::max(busy_until_, last + ghash_cycles_);
  }
  Cycle verified(Cycle hashed, Cycle mask, Cycle tag) const {
    return std::max({hashed, mask, tag}) + compare_cycles_;
  }

  void reset() { busy_until_ = 0; }

  const Cycle translation_cycles;

private:
  Cycle ghash_cycles_, compare_cycles_;
  Cycle busy_until_ = 0; // were its products made without gaps
};

} // namespace seal
