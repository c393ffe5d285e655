// SPDX-License-Identifier: GPL-2.0-or-later
// No protection: external memory holds what the caches hold.
#include "engine.h"

namespace seal {
namespace {

class NoEngine final : public Engine {
public:
  explicit NoEngine(Hardware &hardware)
      : bus_(hardware.bus),
        lines_(hardware.allocate("lines", hardware.lines, hardware.line_bytes)) {}

  Arrival fill(const Line &line, Bytes plain, Cycle now) override {
    std::ranges::copy(lines_.read(line.index), plain.begin());
    const Cycle ready = bus_.read(line.region, plain.size(), now).after(plain.size());
    return {ready, ready};
  }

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
};

const Registration registration("none", make<NoEngine>);

} // namespace
} // namespace seal
