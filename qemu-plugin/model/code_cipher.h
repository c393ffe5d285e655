// SPDX-License-Identifier: GPL-2.0-or-later
// Opens the signer's code blocks, whichever MAC they have.
#pragma once

#include "block_cipher.h"
#include "gcm.h"

namespace seal {

class CodeCipher {
public:
  explicit CodeCipher(const SealedCode &code)
      : paper(code.keys.mask, code.keys.signature, code.keys.pad, {code.mac, code.padded(), true}),
        code_(code), gcm_(code.keys.signature) {}

  // Takes a block and its signature as stored. Returns whether the signature is right.
  bool open(Address address, ConstBytes stored, Bytes block) {
    if (code_.mac == Mac::Gmac)
      return gcm_.open({address}, code_.padded(), stored, block);
    std::ranges::copy(stored.first(block.size()), block.begin());
    paper.pad(address, block);
    return std::ranges::equal(paper.sign(address, block), stored.subspan(block.size(), kAesBytes));
  }

  const BlockCipher paper;

private:
  const SealedCode &code_;
  Gcm gcm_;
};

} // namespace seal
