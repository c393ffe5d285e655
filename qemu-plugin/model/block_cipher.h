// SPDX-License-Identifier: GPL-2.0-or-later
// Pads and signatures of code blocks, after Rogers and Milenković, Eq. 1-7.
#pragma once

#include "program.h"

namespace seal {

class BlockCipher {
public:
  explicit BlockCipher(const SealedCode &code)
      : mask_(code.keys.mask), signature_(code.keys.signature), pad_(code.keys.pad), mac_(code.mac),
        padded_(code.padded()) {}

  // Takes a block and its signature as stored. Returns whether the signature is right.
  bool open(Address address, ConstBytes stored, Bytes block) const;

private:
  Aes mask_, signature_, pad_;
  Mac mac_;
  bool padded_;
};

} // namespace seal
