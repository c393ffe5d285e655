// SPDX-License-Identifier: GPL-2.0-or-later
// Elbaz et al.'s PE-ICE: a tag inside each AES block, which any change to the block scrambles.
//
// A line takes three blocks, with 12, 12 and 8 bytes of it (Figure 5). A read-only block's tag is
// its address. A writable one's is 24 bits of that and a random byte, which the chip remembers.
// Without integrity, this is the paper's baseline: the line in two blocks, with no tags.
#include "engine.h"

namespace seal {
namespace {

constexpr uint32_t kLineBytes = 32, kMostBlocks = 3;

class PeIceEngine final : public Engine {
public:
  explicit PeIceEngine(Hardware &hardware)
      : hardware_(hardware), tags_(hardware.settings.flag("peice.integrity")),
        payload_(tags_ ? 12 : kAesBytes), blocks_(divide_up(kLineBytes, payload_)),
        key_(hardware.random()), encryption_(key_), decryption_(key_),
        lines_(hardware.allocate("lines", hardware.lines, blocks_ * kAesBytes)),
        randoms_(size_t{hardware.lines} * kMostBlocks), written_(hardware.lines),
        read_cycles_(
            hardware.settings.number(tags_ ? "peice.read_cycles" : "peice.aes_cycles", 0, 1000)),
        write_cycles_(
            hardware.settings.number(tags_ ? "peice.write_cycles" : "peice.aes_cycles", 0, 1000)),
        operations_(hardware.counter("peice.aes_operations")) {
    hardware.require_line_bytes(kLineBytes);
  }

  // Table 1 gives the whole penalty over a bare line, the longer burst included.
  Arrival fill(const Line &line, Bytes plain, Cycle now) override {
    const Cycle ready =
        hardware_.bus.read(line.region, lines_.record_bytes(), now).after(kLineBytes) +
        read_cycles_;
    operations_ += blocks_;
    if (line.reuse(lines_.passed(line.index)))
      return {ready, ready};
    std::ranges::fill(plain, 0);
    for (uint32_t part = 0; written_[line.index] && part < blocks_; ++part) {
      const AesBlock block =
          decryption_(load<AesBlock>(lines_.read(line.index, part * kAesBytes, kAesBytes)));
      const Bytes payload = payload_of(plain, part);
      std::memcpy(payload.data(), block.data(), payload.size());
      if (block != with_tag(line, part, payload))
        hardware_.violation("wrong tag in a block of the line", ready);
    }
    lines_.note_passed(line.index);
    return {ready, ready};
  }

  void write_back(const Line &line, ConstBytes plain, Cycle now) override {
    if (tags_ && writable(line)) {
      writable_lines_ += written_[line.index] ? 0 : 1;
      std::memcpy(randoms_of(line), hardware_.random().data(), kMostBlocks);
    }
    written_[line.index] = true;
    const Bytes stored = lines_.write(line.index);
    for (uint32_t part = 0; part < blocks_; ++part)
      std::ranges::copy(encryption_(with_tag(line, part, payload_of(plain, part))),
                        &stored[part * kAesBytes]);
    operations_ += blocks_;
    const Cycle start = std::max(now, hardware_.bus.free_at());
    hardware_.bus.hold_until(
        hardware_.bus.write(line.region, stored.size(), start).after(kLineBytes) + write_cycles_);
  }

  // Each AES block stands alone, so an attack is on the one that holds the address.
  Footprint footprint(const Line &line, Address address) override {
    const uint32_t part = (address - line.address) / payload_;
    return {line.address + (part * payload_),
            lines_.probe(line.index).subspan(part * kAesBytes, kAesBytes)};
  }

  Cost cost() const override {
    return {tags_ ? 32U : 0U, lines_.all().size() - (uint64_t{hardware_.lines} * kLineBytes),
            writable_lines_ * kMostBlocks};
  }

private:
  bool writable(const Line &line) const {
    return hardware_.page_contents(line.address) == Contents::Variables;
  }
  uint8_t *randoms_of(const Line &line) const {
    return randoms_.data() + (size_t{line.index} * kMostBlocks);
  }
  template <class Span> Span payload_of(Span plain, uint32_t part) const {
    return plain.subspan(size_t{part} * payload_,
                         std::min(payload_, kLineBytes - (part * payload_)));
  }

  AesBlock with_tag(const Line &line, uint32_t part, ConstBytes payload) const {
    AesBlock block{};
    std::ranges::copy(payload, block.begin());
    const uint32_t number = (line.index * blocks_) + part;
    uint32_t tag = writable(line) ? number << 8 | randoms_of(line)[part] : number * kAesBytes;
    if (tags_)
      std::ranges::copy(bytes_of(tag), &block[payload_]);
    return block;
  }

  Hardware &hardware_;
  bool tags_;
  uint32_t payload_, blocks_;
  AesBlock key_;
  Aes encryption_;
  InverseAes decryption_;
  Area &lines_;
  SparseBytes randoms_;
  std::vector<bool> written_; // stands for a loader that wrote zeros to all the others
  uint64_t writable_lines_ = 0;
  Cycle read_cycles_, write_cycles_;
  uint64_t &operations_;
};

const Registration registration("peice", make<PeIceEngine>);

} // namespace
} // namespace seal
