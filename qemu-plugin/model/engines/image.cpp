// SPDX-License-Identifier: GPL-2.0-or-later
// Checks the signer's code blocks in place, as Rogers and Milenković's verification unit does.
// Each signature follows its block in external memory, and comes in the same burst. A block of
// several lines is cached whole, and those that are cached already are signed from there.
#include "code_cipher.h"

namespace seal {
namespace {

class ImageEngine final : public Engine {
public:
  ImageEngine(Hardware &hardware, const SealedCode &code)
      : hardware_(hardware), code_(code), cipher_(code), gcm_(hardware.settings),
        blocks_(hardware.allocate("code", code.blocks.size(), code.stored_bytes())),
        part_bytes_(std::min(code.block_bytes, hardware.line_bytes)),
        all_parts_(UINT64_MAX >> (64 - (code.block_bytes / part_bytes_))),
        pads_(code.padded() ? code.block_bytes / kAesBytes : 0), assembled_(code.stored_bytes()),
        opened_(code.block_bytes),
        translation_cycles_(hardware.settings.number("code.translation_cycles", 0, 1000)),
        compare_cycles_(hardware.settings.number("code.compare_cycles", 0, 1000)) {
    std::memcpy(blocks_.write(0).data(), code.stored.data(), code.stored.size());
  }

  Arrival fill(const Line &line, Bytes plain, Cycle now) override {
    const size_t index = find(line.address);
    if (line.reuse(part_bytes_ == plain.size() && index != kNoBlock && blocks_.passed(index)))
      return time(line, line.address, now);
    return fetch_and_open(line, plain, now);
  }

  uint32_t group_bytes() const override { return code_.block_bytes; }

  void write_back(const Line & /*line*/, ConstBytes /*plain*/, Cycle now) override {
    hardware_.violation("write to code", now);
  }

  Footprint footprint(const Line & /*line*/, Address address) override {
    const size_t index = find(address);
    const Bytes stored = blocks_.probe(index);
    return {code_.blocks[index], stored.first(code_.block_bytes),
            stored.subspan(code_.block_bytes)};
  }

  Cost cost() const override {
    const uint64_t bytes = signature_bytes(code_.mac);
    return {bytes * 8, code_.blocks.size() * bytes, 0};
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

  [[gnu::noinline]] Arrival fetch_and_open(const Line &line, Bytes plain, Cycle now) {
    Arrival arrival{now, now};
    for (Address offset = 0; offset < plain.size(); offset += part_bytes_) {
      const Address address = line.address + offset;
      if (const size_t index = find(address); index != kNoBlock) {
        arrival = time(line, address, now);
        open(index, cached(line, address), arrival.verified);
        std::memcpy(&plain[offset], &opened_[address - code_.blocks[index]], part_bytes_);
        if (line.group != nullptr)
          std::ranges::copy(opened_, line.group->plain.begin());
      }
    }
    return arrival;
  }

  // A cached line passed once, so it stands for the bytes that the signer stored.
  void open(size_t index, uint64_t cached, Cycle when) {
    for (size_t offset = 0; offset < assembled_.size(); offset += part_bytes_, cached >>= 1) {
      const size_t size = std::min<size_t>(part_bytes_, assembled_.size() - offset);
      std::memcpy(&assembled_[offset],
                  (cached & 1) != 0 ? &code_.stored[(index * assembled_.size()) + offset]
                                    : blocks_.read(index, offset, size).data(),
                  size);
    }
    if (!cipher_.open(code_.blocks[index], assembled_, opened_))
      hardware_.violation("wrong signature on the code block", when);
    blocks_.note_passed(index);
  }

  // A bit for each line of the block.
  uint64_t cached(const Line &line, Address address) const {
    const uint64_t own = uint64_t{1} << ((address & (code_.block_bytes - 1)) / part_bytes_);
    return line.group != nullptr ? all_parts_ & ~line.group->wanted & ~own : 0;
  }

  [[gnu::always_inline]] Arrival time(const Line &line, Address address, Cycle now) {
    return code_.mac == Mac::Gmac ? time_by_gcm(line, now) : time_by_paper(line, address, now);
  }

  // The burst has the wanted line first, then those that are not cached, then the tag. Cached lines
  // are hashed meanwhile, once their pads have turned them back into ciphertext.
  [[gnu::always_inline]] Arrival time_by_gcm(const Line &line, Cycle now) {
    const Cycle asked = now + gcm_.translation_cycles;
    const Burst burst = hardware_.bus.plan(line.region, asked);
    const Cycle mask = hardware_.aes.run(now, pads_ + 1);
    // The pads were made in the order of the burst, just before the mask.
    const auto plain = [&](size_t bytes) {
      const Cycle pad =
          pads_ == 0 ? 0 : hardware_.aes.before(mask, pads_ + 1 - (bytes / kAesBytes));
      return std::max(pad, burst.after(bytes));
    };
    size_t bytes = part_bytes_;
    const Cycle ready = plain(bytes);
    if (line.group == nullptr)
      bytes = code_.block_bytes;
    else
      for (uint64_t wanted = line.group->wanted; wanted != 0; wanted &= wanted - 1)
        line.group->ready[std::countr_zero(wanted)] = plain(bytes += part_bytes_);
    hardware_.bus.read(line.region, bytes + Gcm::kTagBytes, asked);
    const Cycle first = burst.after(kAesBytes), last = burst.after(bytes);
    const Cycle hashed =
        bytes == code_.block_bytes
            ? gcm_.hashed(bytes, first, last)
            : gcm_.hashed(code_.block_bytes, pads_ == 0 ? now : first, std::max(last, mask));
    return {ready, gcm_.verified(hashed, mask, hardware_.bus.free_at())};
  }

  [[gnu::noinline]] Arrival time_by_paper(const Line &line, Address address, Cycle now) {
    const BlockCipher::Times times = cipher_.paper.time(
        hardware_, {line.region, code_.block_bytes, part_bytes_, cached(line, address), false},
        now + translation_cycles_);
    if (line.group != nullptr)
      std::copy_n(times.ready.begin(), std::bit_width(all_parts_), line.group->ready.begin());
    return {times.ready[(address & (code_.block_bytes - 1)) / part_bytes_],
            times.signed_at + compare_cycles_};
  }

  Hardware &hardware_;
  const SealedCode &code_;
  CodeCipher cipher_;
  GcmTiming gcm_;
  Area &blocks_;
  uint32_t part_bytes_; // what a block and a line have in common
  uint64_t all_parts_;
  size_t pads_;
  std::vector<uint8_t> assembled_;
  std::vector<uint8_t> opened_; // `stream` code is still ciphertext here
  Cycle translation_cycles_, compare_cycles_;
};

} // namespace

std::unique_ptr<Engine> make_image_engine(Hardware &hardware, const SealedCode &code) {
  return std::make_unique<ImageEngine>(hardware, code);
}

} // namespace seal
