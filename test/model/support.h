// The stored images of test/python/test_vectors.py, and a machine to put them in.
#pragma once

#include "loader.h"
#include "settings.h"

#include <elf.h>
#include <fstream>
#include <nettle/eddsa.h>

namespace seal {

inline std::vector<uint8_t> stored_image(const std::string &name) {
  std::ifstream file(SEAL_VECTORS "/format-1/" + name + ".elf", std::ios::binary);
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

// Rogers and Milenković's memory and AES unit, with the given keys changed.
inline Settings test_machine(std::map<std::string, std::string> keys = {}) {
  keys.insert({{"region", "ram"},
               {"regions.ram.kind", "ram"},
               {"regions.ram.address", "2147483648"},
               {"regions.ram.size", "1048576"},
               {"regions.ram.latency", "12"},
               {"regions.ram.next_latency", "2"},
               {"cache.line", "32"},
               {"icache.size", "4096"},
               {"icache.ways", "4"},
               {"dcache.size", "4096"},
               {"dcache.ways", "4"},
               {"tlb.entries", "0"},
               {"tlb.miss_cycles", "30"},
               {"bus.width", "8"},
               {"aes.latency", "12"},
               {"aes.interval", "1"},
               {"code.engine", "image"},
               {"code.translation_cycles", "0"},
               {"code.compare_cycles", "1"},
               {"data.engine", "none"}});
  Report encoded;
  for (const auto &[key, value] : keys)
    encoded.add(key, value);
  return Settings(encoded.encoded());
}

} // namespace seal
