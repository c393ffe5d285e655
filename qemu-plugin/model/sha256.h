// SPDX-License-Identifier: GPL-2.0-or-later
// SHA-256, by Nettle.
#pragma once

#include "types.h"

#include <nettle/sha2.h>

namespace seal {

using Sha256 = std::array<uint8_t, SHA256_DIGEST_SIZE>;

inline Sha256 sha256(std::initializer_list<ConstBytes> parts) {
  sha256_ctx context;
  sha256_init(&context);
  for (const ConstBytes part : parts)
    sha256_update(&context, part.size(), part.data());
  Sha256 digest;
  sha256_digest(&context, digest.size(), digest.data());
  return digest;
}

} // namespace seal
