// SPDX-License-Identifier: GPL-2.0-or-later
// Decryption at fetch. All that it knows of the program's structure is the stream base.
#pragma once

#include "isa.h"
#include "memory.h"
#include "trivium.h"

#include <unordered_map>

namespace seal {

class Fetcher {
public:
  Fetcher(const Isa &isa, const Program &program, const Memory &memory);

  bool streaming() const { return stream_ != nullptr; }
  // How many bytes at a stream base hold its IV.
  Address slot_bytes() const { return slot_bytes_; }
  bool in_slot(Address pc, Address base) const { return pc - base < slot_bytes_; }
  bool follows_slot(Address pc, Address base) const {
    return slot_bytes_ != 0 && pc - base == slot_bytes_;
  }

  // Why nothing can be fetched here, or null.
  const char *fault(Address pc, Address base, uint32_t size) const;
  // The next four bytes, decrypted.
  uint32_t stored_word(Address pc, Address base);
  Decoded decode(Address pc, Address base);
  // For when code has changed, and with it perhaps an IV.
  void forget() { keystreams_.clear(); }

private:
  struct Keystream {
    Trivium cipher;
    std::vector<uint64_t> words;
  };

  Trivium::Wide iv(Address base) const;
  uint8_t keystream_byte(Address base, Address offset);

  const Isa &isa_;
  const Memory &memory_;
  const SealedCode *stream_;
  Address slot_bytes_;
  std::unordered_map<Address, Keystream> keystreams_; // a long superblock is translated in pieces
};

} // namespace seal
