// SPDX-License-Identifier: GPL-2.0-or-later
#include "regions.h"

#include "stop.h"

#include <algorithm>
#include <sys/mman.h>

namespace seal {
namespace {

Region read_region(const Settings &settings, const std::string &name, size_t index) {
  const std::string table = "regions." + name;
  return {read_pages(settings, table),
          name,
          static_cast<RegionKind>(
              settings.choice(table + ".kind", {"flash", "ram", "on-chip", "device"})),
          settings.number(table + ".latency", 1, 10000),
          settings.number(table + ".next_latency", 1, 10000),
          index};
}

} // namespace

Range read_pages(const Settings &settings, const std::string &table) {
  const auto pages = [&](const std::string &key, uint64_t least, uint64_t most) {
    const uint64_t value = settings.number(key, least, most);
    if (value % kPageBytes != 0)
      settings.reject(key, "a multiple of " + std::to_string(kPageBytes));
    return value;
  };
  const auto address = static_cast<Address>(pages(table + ".address", 0, UINT32_MAX));
  return {address, pages(table + ".size", kPageBytes, (uint64_t{1} << 32) - address)};
}

Regions::Regions(const Settings &settings) {
  for (const std::string &name : settings.tables_in("regions")) {
    Region region = read_region(settings, name, regions_.size());
    for (const Region &other : regions_)
      if (region.address < other.end() && other.address < region.end())
        throw Stop::cannot_start("regions " + other.name + " and " + name + " overlap");
    regions_.push_back(std::move(region));
  }
  for (const Region &region : regions_)
    std::fill_n(&by_page_[region.address / kPageBytes], region.size / kPageBytes, &region);
}

SparseBytes::SparseBytes(size_t size) : bytes_(nullptr, Unmap{size}) {
  void *bytes = mmap(nullptr, std::max<size_t>(size, 1), PROT_READ | PROT_WRITE,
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
