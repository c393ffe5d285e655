// SPDX-License-Identifier: GPL-2.0-or-later
// No protection: external memory holds what the caches hold.
#include "engine.h"

namespace seal {
namespace {

class NoEngine final : public Engine {
public:
  explicit NoEngine(const Hardware &hardware)
      : bus_(hardware.bus), external_(hardware.regions), line_bytes_(hardware.line_bytes) {}

  Cycle fill(const Region &region, Address line, Bytes plain, Cycle now) override {
    std::ranges::copy(external_.at(region, line, plain.size()), plain.begin());
    return bus_.read(region, plain.size(), now).after(plain.size());
  }

  void write_back(const Region &region, Address line, ConstBytes plain, Cycle now) override {
    std::ranges::copy(plain, external_.at(region, line, plain.size()).begin());
    bus_.write(region, plain.size(), now);
  }

  Footprint footprint(const Region &region, Address address) override {
    const Address line = address & -line_bytes_;
    return {line, external_.at(region, line, line_bytes_), {}};
  }

private:
  Bus &bus_;
  Store external_;
  uint32_t line_bytes_;
};

} // namespace

std::unique_ptr<Engine> make_no_engine(const Hardware &hardware) {
  return std::make_unique<NoEngine>(hardware);
}

} // namespace seal
