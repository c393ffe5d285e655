// An engine that needs no tree, because it keeps every line's counter on chip. It only signs.
#include "engine.h"

#include <nettle/cmac.h>
#include <unordered_map>

namespace {

using namespace seal;

class FlatEngine final : public Engine {
public:
  explicit FlatEngine(Hardware &hardware)
      : hardware_(hardware), tag_bytes_(hardware.settings.number("flat.tag_bytes", 1, kAesBytes)),
        lines_(hardware.allocate("lines", hardware.lines, hardware.line_bytes + tag_bytes_)),
        tags_checked_(hardware.counter("flat.tags_checked")) {
    cmac_aes128_set_key(&cmac_, hardware.random().data());
  }

  Arrival fill(const Line &line, Bytes plain, Cycle now) override {
    if (!counters_.contains(line.index)) {
      std::ranges::fill(plain, 0);
      return {now, now};
    }
    const Burst burst = hardware_.bus.read(line.region, lines_.record_bytes(), now);
    Cycle chain = hardware_.aes.run(now); // address and counter
    for (size_t bytes = kAesBytes; bytes <= plain.size(); bytes += kAesBytes)
      chain = hardware_.aes.run(std::max(chain, burst.after(bytes)));

    const ConstBytes stored = lines_.read(line.index);
    std::ranges::copy(stored.first(plain.size()), plain.begin());
    ++tags_checked_;
    if (std::memcmp(tag(line, plain).data(), &stored[plain.size()], tag_bytes_) != 0)
      hardware_.violation("wrong tag on the line", chain + 1);
    return {burst.after(plain.size()), chain + 1};
  }

  void write_back(const Line &line, ConstBytes plain, Cycle now) override {
    ++counters_[line.index];
    const Bytes stored = lines_.write(line.index);
    std::ranges::copy(plain, stored.begin());
    std::memcpy(&stored[plain.size()], tag(line, plain).data(), tag_bytes_);
    for (size_t bytes = 0; bytes <= plain.size(); bytes += kAesBytes)
      now = hardware_.aes.run(now);
    hardware_.bus.write(line.region, stored.size(), now);
  }

  Footprint footprint(const Line &line, Address /*address*/) override {
    const Bytes stored = lines_.probe(line.index);
    return {line.address, stored.first(hardware_.line_bytes), stored.last(tag_bytes_)};
  }

  Cost cost() const override {
    return {tag_bytes_ * 8, hardware_.lines * tag_bytes_, counters_.size() * sizeof(uint64_t)};
  }

private:
  AesBlock tag(const Line &line, ConstBytes plain) {
    std::array<uint64_t, 2> place{line.address, counters_[line.index]};
    cmac_aes128_update(&cmac_, sizeof place, bytes_of(place).data());
    cmac_aes128_update(&cmac_, plain.size(), plain.data());
    AesBlock sum;
    cmac_aes128_digest(&cmac_, sum.size(), sum.data());
    return sum;
  }

  Hardware &hardware_;
  size_t tag_bytes_;
  Area &lines_;
  std::unordered_map<uint32_t, uint64_t> counters_;
  cmac_aes128_ctx cmac_{};
  uint64_t &tags_checked_;
};

const Registration registration("flat", make<FlatEngine>);

} // namespace
