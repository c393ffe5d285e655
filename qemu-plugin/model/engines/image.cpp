// SPDX-License-Identifier: GPL-2.0-or-later
// Checks the signer's code blocks in place, as Rogers and Milenković's verification unit does.
// Each signature follows its block in external memory, and comes in the same burst.
#include "block_cipher.h"

namespace seal {
namespace {

class ImageEngine final : public Engine {
public:
  ImageEngine(Hardware &hardware, const SealedCode &code)
      : hardware_(hardware), code_(code), cipher_(code),
        blocks_(hardware.allocate("code", code.blocks.size(), code.stored_bytes())),
        checked_(code.stored.size()), opened_(code.blocks.size() * code.block_bytes),
        ever_checked_(code.blocks.size()), assembled_(code.stored_bytes()),
        translation_cycles_(hardware.settings.number("code.translation_cycles", 0, 1000)),
        compare_cycles_(hardware.settings.number("code.compare_cycles", 0, 1000)) {
    std::memcpy(blocks_.write(0).data(), code.stored.data(), code.stored.size());
  }

  Arrival fill(const Line &line, Bytes plain, Cycle now) override {
    const uint32_t step = std::min<uint32_t>(code_.block_bytes, plain.size());
    Arrival arrival{now, now};
    for (Address offset = 0; offset < plain.size(); offset += step)
      if (const size_t index = find(line.address + offset); index != kNoBlock)
        arrival =
            fetch(line.region, index, line.address + offset, plain.subspan(offset, step), now);
    return arrival;
  }

  void write_back(const Line & /*line*/, ConstBytes /*plain*/, Cycle now) override {
    hardware_.violation("write to code", now);
  }

  Footprint footprint(const Line & /*line*/, Address address) override {
    const size_t index = find(address);
    const Bytes stored = blocks_.probe(index);
    return {code_.blocks[index], stored.first(code_.block_bytes), stored.last(kAesBytes)};
  }

  Cost cost() const override { return {kAesBytes * 8, code_.blocks.size() * kAesBytes, 0}; }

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

  Arrival fetch(const Region &region, size_t index, Address address, Bytes wanted, Cycle now) {
    const Address first = code_.blocks[index];
    const bool spans_lines = code_.block_bytes > wanted.size();
    uint64_t on_chip = 0;
    const ConstBytes stored = spans_lines ? assemble(index, address, on_chip) : blocks_.read(index);
    Arrival arrival = cipher_.time(
        hardware_, {region, code_.block_bytes, {address - first, wanted.size()}, on_chip, false},
        now + translation_cycles_);
    arrival.verified += compare_cycles_;

    const ConstBytes block = open(index, stored, arrival.verified);
    std::ranges::copy(block.subspan(address - first, wanted.size()), wanted.begin());
    for (Address offset = 0; spans_lines && offset < block.size(); offset += wanted.size())
      if (first + offset != address)
        hardware_.neighbours.offer(first + offset, block.subspan(offset, wanted.size()));
    return arrival;
  }

  // The lines of a long block that are cached come from there, as they were when they passed.
  ConstBytes assemble(size_t index, Address wanted, uint64_t &on_chip) {
    const uint32_t line_bytes = hardware_.line_bytes;
    for (Address offset = 0; offset < code_.block_bytes; offset += line_bytes) {
      const Address line = code_.blocks[index] + offset;
      const bool cached =
          line != wanted && ever_checked_[index] && !hardware_.neighbours.cached(line).empty();
      const uint8_t *source = cached ? &checked_[(index * assembled_.size()) + offset]
                                     : blocks_.read(index, offset, line_bytes).data();
      std::memcpy(&assembled_[offset], source, line_bytes);
      on_chip |=
          cached ? ((uint64_t{1} << (line_bytes / kAesBytes)) - 1) << (offset / kAesBytes) : 0;
    }
    std::ranges::copy(blocks_.read(index, code_.block_bytes, kAesBytes),
                      &assembled_[code_.block_bytes]);
    return assembled_;
  }

  // The same bytes give the same verdict, so the host recomputes it only for other bytes.
  ConstBytes open(size_t index, ConstBytes stored, Cycle when) {
    uint8_t *checked = &checked_[index * stored.size()];
    const Bytes block(&opened_[index * code_.block_bytes], code_.block_bytes);
    if (ever_checked_[index] && std::memcmp(stored.data(), checked, stored.size()) == 0)
      return block;
    if (!cipher_.open(code_.blocks[index], stored, block))
      hardware_.violation("wrong signature on the code block", when);
    std::ranges::copy(stored, checked);
    ever_checked_[index] = true;
    return block;
  }

  Hardware &hardware_;
  const SealedCode &code_;
  BlockCipher cipher_;
  Area &blocks_;
  std::vector<uint8_t> checked_; // each block as it was when it last passed
  std::vector<uint8_t> opened_;  // and what that gave; `stream` code is still ciphertext here
  std::vector<bool> ever_checked_;
  std::vector<uint8_t> assembled_;
  Cycle translation_cycles_, compare_cycles_;
};

} // namespace

std::unique_ptr<Engine> make_image_engine(Hardware &hardware, const SealedCode &code) {
  return std::make_unique<ImageEngine>(hardware, code);
}

} // namespace seal
