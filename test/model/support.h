// The stored images of test/python/test_vectors.py, and a machine to put them in.
#pragma once

#include "engine.h"
#include "loader.h"

#include <elf.h>
#include <fstream>
#include <nettle/eddsa.h>

namespace seal {

inline std::vector<uint8_t> stored_image(const std::string &name, const char *suffix = ".elf") {
  std::ifstream file(SEAL_VECTORS "/format-1/" + name + suffix, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

inline DeviceKeys stored_keys() {
  DeviceKeys keys{};
  CurveKey vendor_private;
  vendor_private.fill(1);
  keys.device_private.fill(2);
  ed25519_sha512_public_key(keys.vendor_public.data(), vendor_private.data());
  return keys;
}

inline Program stored_program(const std::string &name) {
  return load_sealed(stored_image(name), stored_keys(), EM_MIPS);
}

using Keys = std::map<std::string, std::string>;

// The `default` machine without TLBs or address translation, with the given keys changed.
inline Settings test_machine(Keys keys = {}) {
  keys.insert({{"tlb.entries", "0"},
               {"code.translation_cycles", "0"},
               {"data.translation_cycles", "0"},
               {"code.speculation", "0"},
               {"data.speculation", "0"},
               {"shortcuts", "1"},
               {"seed", "1"}});
  std::ifstream file(SEAL_DEFAULT_MACHINE);
  for (std::string key, value; std::getline(file, key, '=') && std::getline(file, value);)
    keys.emplace(key, value);
  Report encoded;
  for (const auto &[key, value] : keys)
    encoded.add(key, value);
  return Settings(encoded.encoded());
}

class NoNeighbours : public Neighbours {
public:
  ConstBytes cached(Address /*line*/) override { return {}; }
  void offer(Address /*line*/, ConstBytes /*plain*/) override {}
};

// One engine alone, with no cache before it.
class Rig final : NoNeighbours {
public:
  static constexpr Address kRam = 0x80000000;
  using Plain = std::array<uint8_t, 32>;

  explicit Rig(const std::string &name, Keys keys = {})
      : settings(test_machine(std::move(keys))), regions(settings),
        hardware(settings, regions, Program{}, *this),
        engine(Registration::known().at(name)(hardware)) {}

  // Each access starts long after the one before.
  void write(Address address, uint8_t value) {
    Plain plain;
    plain.fill(value);
    engine->write_back(hardware.line_at(address), plain, now += kPause);
  }
  uint8_t read(Address address) {
    Plain plain;
    arrival = engine->fill(hardware.line_at(address), plain, now += kPause);
    return plain[0];
  }
  Footprint probe(Address address) {
    engine->flush(now += kPause);
    return engine->footprint(hardware.line_at(address), address);
  }

  Settings settings;
  Regions regions;
  Hardware hardware;
  std::unique_ptr<Engine> engine;
  Cycle now = 0;
  Arrival arrival{};

private:
  static constexpr Cycle kPause = 100000;
};

} // namespace seal
