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
        assembled_(code.stored_bytes()), opened_(code.block_bytes),
        translation_cycles_(hardware.settings.number("code.translation_cycles", 0, 1000)),
        compare_cycles_(hardware.settings.number("code.compare_cycles", 0, 1000)) {
    std::memcpy(blocks_.write(0).data(), code.stored.data(), code.stored.size());
  }

  Arrival fill(const Line &line, Bytes plain, Cycle now) override {
    Arrival arrival{now, now};
    for (Address offset = 0; offset < plain.size(); offset += part_bytes_) {
      const Address address = line.address + offset;
      if (const size_t index = find(address); index != kNoBlock) {
        const uint64_t cached = hardware_.neighbours.cached_around(address, code_.block_bytes);
        arrival = time(line.region, address, cached, opened_.data(), now);
        open(index, cached, arrival.verified);
        std::memcpy(&plain[offset], &opened_[address - code_.blocks[index]], part_bytes_);
      }
    }
    return arrival;
  }

  std::optional<Arrival> refill(const Line &line, Cycle now) override {
    const size_t index = find(line.address);
    if (part_bytes_ != hardware_.line_bytes || index == kNoBlock || !blocks_.passed(index))
      return {};
    return time(line.region, line.address,
                hardware_.neighbours.cached_around(line.address, code_.block_bytes), nullptr, now);
  }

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

  // Times the fetch, and offers the other lines that it brings, which will be in `block` if given.
  Arrival time(const Region &region, Address wanted, uint64_t cached, const uint8_t *block,
               Cycle now) {
    const Address first = wanted & -code_.block_bytes;
    const auto offer = [&](Address offset, Cycle ready) {
      hardware_.neighbours.offer(first + offset, block != nullptr ? block + offset : nullptr,
                                 ready);
    };
    return code_.mac == Mac::Gmac ? time_by_gcm(region, wanted - first, cached, now, offer)
                                  : time_by_paper(region, wanted - first, cached, now, offer);
  }

  // The burst has the wanted line first, then those that are not cached, then the tag. Cached lines
  // are hashed meanwhile, once their pads have turned them back into ciphertext.
  template <class Offer>
  Arrival time_by_gcm(const Region &region, Address wanted, uint64_t cached, Cycle now,
                      Offer offer) {
    const uint32_t bytes = code_.block_bytes - (std::popcount(cached) * part_bytes_);
    const Burst burst =
        hardware_.bus.read(region, bytes + Gcm::kTagBytes, now + gcm_.translation_cycles);
    const size_t pads = code_.padded() ? code_.block_bytes / kAesBytes : 0;
    const Cycle mask = hardware_.aes.run(now, pads + 1);
    // The pads were made in the order of the burst, just before the mask.
    const auto plain = [&](uint32_t arrived) {
      const Cycle pad =
          pads == 0 ? 0 : hardware_.aes.before(mask, pads + 1 - (arrived / kAesBytes));
      return std::max(pad, burst.after(arrived));
    };
    for (Address offset = 0, arrived = part_bytes_; arrived < bytes; offset += part_bytes_) {
      if (offset != wanted && (cached & 1) == 0)
        offer(offset, plain(arrived += part_bytes_));
      cached >>= 1;
    }
    const bool some_cached = bytes != code_.block_bytes;
    const Cycle hashed =
        gcm_.hashed(code_.block_bytes, some_cached && pads == 0 ? now : burst.after(kAesBytes),
                    std::max(burst.after(bytes), some_cached ? mask : 0));
    return {plain(part_bytes_), gcm_.verified(hashed, mask, burst.after(bytes + Gcm::kTagBytes))};
  }

  template <class Offer>
  Arrival time_by_paper(const Region &region, Address wanted, uint64_t cached, Cycle now,
                        Offer offer) {
    BlockCipher::Fetch fetch{region, code_.block_bytes, part_bytes_, cached, false};
    const BlockCipher::Times times =
        cipher_.paper.time(hardware_, fetch, now + translation_cycles_);
    for (Address offset = 0; offset < code_.block_bytes; offset += part_bytes_, cached >>= 1)
      if (offset != wanted && (cached & 1) == 0)
        offer(offset, times.ready[offset / part_bytes_]);
    return {times.ready[wanted / part_bytes_], times.signed_at + compare_cycles_};
  }

  Hardware &hardware_;
  const SealedCode &code_;
  CodeCipher cipher_;
  GcmTiming gcm_;
  Area &blocks_;
  uint32_t part_bytes_; // what a block and a line have in common
  std::vector<uint8_t> assembled_;
  std::vector<uint8_t> opened_; // `stream` code is still ciphertext here
  Cycle translation_cycles_, compare_cycles_;
};

} // namespace

std::unique_ptr<Engine> make_image_engine(Hardware &hardware, const SealedCode &code) {
  return std::make_unique<ImageEngine>(hardware, code);
}

} // namespace seal
