// SPDX-License-Identifier: GPL-2.0-or-later
// No protection: external memory holds what the caches hold.
#include "engine.h"

namespace seal {
namespace {

class NoEngine final : public Engine {
public:
  explicit NoEngine(Hardware &hardware)
      : hardware_(hardware),
        lines_(hardware.allocate("lines", hardware.lines, hardware.line_bytes)),
        group_bytes_(hardware.settings.power_of_two("icache.fill", 16, 1024)) {}

  Arrival fill(const Line &line, Bytes plain, Cycle now) override {
    read(line.index, plain.data());
    for (uint64_t wanted = others(line); wanted != 0; wanted &= wanted - 1) {
      const size_t number = std::countr_zero(wanted);
      read(first_of(line) + number, &line.group->plain[number * plain.size()]);
    }
    return time(line, now);
  }

  std::optional<Arrival> refill(const Line &line, Cycle now) override {
    bool passed = lines_.passed(line.index);
    for (uint64_t wanted = others(line); wanted != 0; wanted &= wanted - 1)
      passed = passed && lines_.passed(first_of(line) + std::countr_zero(wanted));
    return passed ? std::optional(time(line, now)) : std::nullopt;
  }

  uint32_t group_bytes() const override { return group_bytes_; }

  void write_back(const Line &line, ConstBytes plain, Cycle now) override {
    std::ranges::copy(plain, lines_.write(line.index).begin());
    hardware_.bus.write(line.region, plain.size(), now);
  }

  Footprint footprint(const Line &line, Address /*address*/) override {
    return {line.address, lines_.probe(line.index)};
  }

private:
  static uint64_t others(const Line &line) {
    return line.group != nullptr ? line.group->wanted : 0;
  }
  uint32_t first_of(const Line &line) const {
    return line.index & -(group_bytes_ >> std::countr_zero(hardware_.line_bytes));
  }

  void read(uint32_t index, uint8_t *plain) {
    std::ranges::copy(lines_.read(index), plain);
    lines_.note_passed(index);
  }

  // The burst has the line first, and then the others of its group.
  Arrival time(const Line &line, Cycle now) {
    const Burst burst = hardware_.bus.plan(line.region, now);
    size_t bytes = hardware_.line_bytes;
    const Cycle ready = burst.after(bytes);
    for (uint64_t wanted = others(line); wanted != 0; wanted &= wanted - 1)
      line.group->ready[std::countr_zero(wanted)] = burst.after(bytes += hardware_.line_bytes);
    hardware_.bus.read(line.region, bytes, now);
    return {ready, ready};
  }

  Hardware &hardware_;
  Area &lines_;
  uint32_t group_bytes_;
};

const Registration registration("none", make<NoEngine>);

} // namespace
} // namespace seal
