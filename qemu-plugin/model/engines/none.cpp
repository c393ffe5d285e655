// SPDX-License-Identifier: GPL-2.0-or-later
// No protection: external memory holds what the caches hold.
#include "engine.h"

namespace seal {
namespace {

class NoEngine final : public Engine {
public:
  explicit NoEngine(Hardware &hardware)
      : hardware_(hardware),
        lines_(hardware.allocate("lines", hardware.lines, hardware.line_bytes)) {}

  Arrival fill(const Line &line, Bytes plain, Cycle now) override {
    std::ranges::copy(lines_.read(line.index), plain.begin());
    lines_.note_passed(line.index);
    return fetch(line, now);
  }

  std::optional<Arrival> refill(const Line &line, Cycle now) override {
    return lines_.passed(line.index) ? std::optional(fetch(line, now)) : std::nullopt;
  }

  void write_back(const Line &line, ConstBytes plain, Cycle now) override {
    std::ranges::copy(plain, lines_.write(line.index).begin());
    hardware_.bus.write(line.region, plain.size(), now);
  }

  Footprint footprint(const Line &line, Address /*address*/) override {
    return {line.address, lines_.probe(line.index)};
  }

private:
  // A wide fill has the wanted line first, and then the others that are not cached.
  Arrival fetch(const Line &line, Cycle now) {
    const uint32_t line_bytes = hardware_.line_bytes, width = hardware_.neighbours.fill_bytes();
    uint64_t cached = hardware_.neighbours.cached_around(line.address, width);
    const uint32_t bytes = width - (std::popcount(cached) * line_bytes);
    const Burst burst = hardware_.bus.read(line.region, bytes, now);
    for (Address other = line.address & -width, arrived = line_bytes; arrived < bytes;
         other += line_bytes, cached >>= 1) {
      if (other == line.address || (cached & 1) != 0)
        continue;
      const uint32_t index = hardware_.line_at(other).index;
      hardware_.neighbours.offer(other, lines_.passed(index) ? nullptr : lines_.read(index).data(),
                                 burst.after(arrived += line_bytes));
      lines_.note_passed(index);
    }
    return {burst.after(line_bytes), burst.after(line_bytes)};
  }

  Hardware &hardware_;
  Area &lines_;
};

const Registration registration("none", make<NoEngine>);

} // namespace
} // namespace seal
