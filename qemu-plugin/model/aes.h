// SPDX-License-Identifier: GPL-2.0-or-later
// AES-128 on single blocks, by Nettle.
#pragma once

#include "types.h"

#include <nettle/aes.h>

namespace seal {

inline constexpr size_t kAesBytes = 16;
using AesBlock = std::array<uint8_t, kAesBytes>;

class Aes {
public:
  explicit Aes(const AesBlock &key) { aes128_set_encrypt_key(&context_, key.data()); }

  AesBlock operator()(const AesBlock &input) const {
    AesBlock output;
    aes128_encrypt(&context_, kAesBytes, output.data(), input.data());
    return output;
  }
  // The host is much quicker on several blocks at once.
  void operator()(std::span<AesBlock> blocks) const {
    aes128_encrypt(&context_, blocks.size_bytes(), blocks.data()->data(), blocks.data()->data());
  }
  const aes128_ctx &context() const { return context_; }

private:
  aes128_ctx context_{};
};

class InverseAes {
public:
  explicit InverseAes(const AesBlock &key) { aes128_set_decrypt_key(&context_, key.data()); }

  AesBlock operator()(const AesBlock &input) const {
    AesBlock output;
    aes128_decrypt(&context_, kAesBytes, output.data(), input.data());
    return output;
  }
  const aes128_ctx &context() const { return context_; }

private:
  aes128_ctx context_{};
};

} // namespace seal
