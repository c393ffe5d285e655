// SPDX-License-Identifier: GPL-2.0-or-later
// Checks the signer's code blocks in place, as Rogers and Milenković's verification unit does.
// Each signature follows its block in external memory, and comes in the same burst.
#include "block_cipher.h"
#include "engine.h"
#include "stop.h"

namespace seal {
namespace {

class ImageEngine final : public Engine {
public:
  ImageEngine(const Hardware &hardware, const SealedCode &code)
      : bus_(hardware.bus), aes_(hardware.aes), code_(code), cipher_(code), external_(code.stored),
        checked_(code.stored.size()), opened_(code.blocks.size() * code.block_bytes),
        ever_checked_(code.blocks.size()), inputs_ready_(code.block_bytes / kAesBytes),
        translation_cycles_(hardware.settings.number("code.translation_cycles", 0, 1000)),
        compare_cycles_(hardware.settings.number("code.compare_cycles", 0, 1000)) {}

  Cycle fill(const Region &region, Address line, Bytes plain, Cycle now) override {
    const uint32_t step = std::min<uint32_t>(code_.block_bytes, plain.size());
    Cycle verified = now;
    for (Address offset = 0; offset < plain.size(); offset += step) {
      const Address address = line + offset;
      const size_t index = find(address);
      if (index == kNoBlock)
        continue;
      verified = time_verification(region, now + translation_cycles_);
      std::memcpy(&plain[offset], open(index) + (address - code_.blocks[index]), step);
    }
    return verified;
  }

  void write_back(const Region & /*region*/, Address line, ConstBytes /*plain*/,
                  Cycle /*now*/) override {
    throw Stop::bad_address("store to code", line);
  }

  Footprint footprint(const Region & /*region*/, Address address) override {
    const size_t index = find(address);
    const Bytes stored =
        Bytes(external_).subspan(index * code_.stored_bytes(), code_.stored_bytes());
    return {code_.blocks[index], stored.first(code_.block_bytes), stored.last(kAesBytes)};
  }

private:
  static constexpr size_t kNoBlock = SIZE_MAX;

  size_t find(Address address) const {
    const Address block = address & -code_.block_bytes;
    // Most programs have one stretch of code.
    const size_t guess = (block - code_.blocks[0]) >> std::countr_zero(code_.block_bytes);
    if (guess < code_.blocks.size() && code_.blocks[guess] == block)
      return guess;
    const auto found = std::ranges::lower_bound(code_.blocks, block);
    return found != code_.blocks.end() && *found == block ? found - code_.blocks.begin() : kNoBlock;
  }

  // The same bytes give the same verdict, so the host recomputes it only for other bytes.
  const uint8_t *open(size_t index) {
    const size_t size = code_.stored_bytes();
    const ConstBytes stored(&external_[index * size], size);
    const Bytes block(&opened_[index * code_.block_bytes], code_.block_bytes);
    if (ever_checked_[index] && std::memcmp(stored.data(), &checked_[index * size], size) == 0)
      return block.data();
    if (!cipher_.open(code_.blocks[index], stored, block))
      throw Stop::violation("wrong signature on the code block", code_.blocks[index]);
    std::ranges::copy(stored, &checked_[index * size]);
    ever_checked_[index] = true;
    return block.data();
  }

  // Masks and pads need only the address, so they overlap the memory access.
  Cycle time_verification(const Region &region, Cycle start) {
    const Burst burst = bus_.read(region, code_.stored_bytes(), start);
    for (size_t part = 0; part < inputs_ready_.size(); ++part) {
      Cycle &ready = inputs_ready_[part];
      ready = burst.after((part + 1) * kAesBytes);
      if (part == 0 || code_.mac == Mac::Pmac)
        ready = std::max(ready, aes_.run(start));
      if (code_.padded())
        ready = std::max(ready, aes_.run(start));
    }
    const Cycle stored_signature = std::max(burst.after(code_.stored_bytes()), aes_.run(start));
    Cycle computed = 0;
    for (const Cycle ready : inputs_ready_)
      computed = aes_.run(code_.mac == Mac::Cbc ? std::max(ready, computed) : ready);
    return std::max(computed, stored_signature) + compare_cycles_;
  }

  Bus &bus_;
  AesUnit &aes_;
  const SealedCode &code_;
  BlockCipher cipher_;
  std::vector<uint8_t> external_;
  std::vector<uint8_t> checked_; // each block as it was when it last passed
  std::vector<uint8_t> opened_;  // and what that gave; `stream` code is still ciphertext here
  std::vector<bool> ever_checked_;
  std::vector<Cycle> inputs_ready_;
  Cycle translation_cycles_, compare_cycles_;
};

} // namespace

std::unique_ptr<Engine> make_image_engine(const Hardware &hardware, const SealedCode &code) {
  return std::make_unique<ImageEngine>(hardware, code);
}

} // namespace seal
