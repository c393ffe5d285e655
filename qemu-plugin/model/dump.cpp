// SPDX-License-Identifier: GPL-2.0-or-later
#include "dump.h"

#include "stop.h"

namespace seal {
namespace {

// Most of memory was never touched, and becomes holes in the file.
void write_sparsely(std::ofstream &file, uint64_t offset, ConstBytes bytes) {
  static constexpr std::array<uint8_t, kPageBytes> kZeros{};
  for (size_t at = 0; at < bytes.size(); at += kPageBytes) {
    const size_t size = std::min<size_t>(kPageBytes, bytes.size() - at);
    if (std::memcmp(&bytes[at], kZeros.data(), size) != 0 || at + size == bytes.size())
      file.seekp(static_cast<std::streamoff>(offset + at))
          .write(reinterpret_cast<const char *>(&bytes[at]), static_cast<std::streamsize>(size));
  }
}

} // namespace

void dump_memory(Memory &memory, const std::string &path, Report &report) {
  std::vector<std::pair<std::string, ConstBytes>> parts;
  try {
    parts = memory.drain();
  } catch (
      const Stop &) { // after a violation the chip writes nothing more, but a probe still reads
    for (const Area &area : memory.off_chip().hardware.areas)
      parts.emplace_back(area.name(), area.all());
  }
  std::ofstream file(path, std::ios::binary);
  uint64_t offset = 0;
  for (size_t number = 0; number < parts.size(); ++number) {
    auto &[name, bytes] = parts[number];
    std::ranges::replace(name, '.', '_');
    report.count("dump." + std::to_string(number) + "_" + name, offset);
    write_sparsely(file, offset, bytes);
    offset += bytes.size();
  }
  file.close();
  if (!file)
    report.add("lost", "cannot write the dump " + path);
}

} // namespace seal
