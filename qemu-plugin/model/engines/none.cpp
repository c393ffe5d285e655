// SPDX-License-Identifier: GPL-2.0-or-later
// No protection: external memory holds what the caches hold.
#include "engine.h"

namespace seal {
namespace {

class NoEngine final : public Engine {
public:
  explicit NoEngine(Hardware &hardware)
      : bus_(hardware.bus), lines_(hardware.allocate("lines", hardware.lines, hardware.line_bytes)),
        group_bytes_(hardware.settings.power_of_two("icache.fill", 16, 1024)) {}

  // The burst has the line first, and then the others of its group.
  Arrival fill(const Line &line, Bytes plain, Cycle now) override {
    const uint32_t first = line.index & -(group_bytes_ >> std::countr_zero(plain.size()));
    const Burst burst = bus_.plan(line.region, now);
    size_t bytes = plain.size();
    for (uint64_t others = line.others(); others != 0; others &= others - 1)
      line.group->ready[std::countr_zero(others)] = burst.after(bytes += plain.size());
    bus_.read(line.region, bytes, now);

    std::ranges::copy(lines_.read(line.index), plain.begin());
    for (uint64_t others = line.others(); others != 0; others &= others - 1) {
      const size_t number = std::countr_zero(others);
      std::ranges::copy(lines_.read(first + number), &line.group->plain[number * plain.size()]);
    }
    return {burst.after(plain.size()), burst.after(plain.size())};
  }

  uint32_t group_bytes() const override { return group_bytes_; }

  void write_back(const Line &line, ConstBytes plain, Cycle now) override {
    std::ranges::copy(plain, lines_.write(line.index).begin());
    bus_.write(line.region, plain.size(), now);
  }

  Footprint footprint(const Line &line, Address /*address*/) override {
    return {line.address, lines_.probe(line.index)};
  }

private:
  Bus &bus_;
  Area &lines_;
  uint32_t group_bytes_;
};

const Registration registration("none", make<NoEngine>);

} // namespace
} // namespace seal
