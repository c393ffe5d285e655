// SPDX-License-Identifier: GPL-2.0-or-later
#include "regions.h"

#include "stop.h"

#include <sys/mman.h>

namespace seal {
namespace {

Region read_region(const Settings &settings, const std::string &name, size_t index) {
  const auto key = [&](const char *field) { return "regions." + name + "." + field; };
  const auto pages = [&](const char *field, uint64_t least, uint64_t most) {
    const uint64_t value = settings.number(key(field), least, most);
    if (value % kPageBytes != 0)
      settings.reject(key(field), "a multiple of " + std::to_string(kPageBytes));
    return value;
  };
  const auto address = static_cast<Address>(pages("address", 0, UINT32_MAX));
  const uint64_t size = pages("size", kPageBytes, (uint64_t{1} << 32) - address);
  return {
      {address, size},
      name,
      static_cast<RegionKind>(settings.choice(key("kind"), {"flash", "ram", "on-chip", "device"})),
      settings.number(key("latency"), 1, 10000),
      settings.number(key("next_latency"), 1, 10000),
      index};
}

} // namespace

Regions::Regions(const Settings &settings) {
  for (const std::string &name : settings.all("region")) {
    Region region = read_region(settings, name, regions_.size());
    for (const Region &other : regions_)
      if (region.address < other.end() && other.address < region.end())
        throw Stop::cannot_start("regions " + other.name + " and " + name + " overlap");
    regions_.push_back(std::move(region));
  }
}

SparseBytes::SparseBytes(size_t size) : bytes_(nullptr, Unmap{size}) {
  void *bytes = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (bytes == MAP_FAILED)
    throw std::bad_alloc();
  bytes_.reset(static_cast<uint8_t *>(bytes));
}

void SparseBytes::Unmap::operator()(uint8_t *bytes) const { munmap(bytes, size); }

Store::Store(const Regions &regions) {
  for (const Region &region : regions)
    bytes_.emplace_back(region.size);
}

} // namespace seal
