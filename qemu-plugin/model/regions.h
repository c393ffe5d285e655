// SPDX-License-Identifier: GPL-2.0-or-later
// The machine's address map, and byte stores shaped like it.
#pragma once

#include "settings.h"

#include <memory>

namespace seal {

inline constexpr Address kPageBytes = 4096;
inline constexpr size_t kPages = (uint64_t{1} << 32) / kPageBytes;

enum class RegionKind : uint8_t { Flash, Ram, OnChip, Device };

struct Region : Range {
  std::string name;
  RegionKind kind;
  Cycle latency;      // until the first bus word
  Cycle next_latency; // for each later word of a burst
  size_t index;

  bool external() const { return kind == RegionKind::Flash || kind == RegionKind::Ram; }
};

// The keys `table.address` and `table.size`.
Range read_pages(const Settings &settings, const std::string &table);

// Zeroed, page-aligned bytes that take host memory only where they are touched.
class SparseBytes {
public:
  explicit SparseBytes(size_t size);
  uint8_t *data() const { return bytes_.get(); }

private:
  struct Unmap {
    size_t size;
    void operator()(uint8_t *bytes) const;
  };
  std::unique_ptr<uint8_t, Unmap> bytes_;
};

// The same, of values for which zero bytes are a valid start.
template <class T> class SparseArray {
public:
  explicit SparseArray(size_t count) : bytes_(count * sizeof(T)) {}
  T &operator[](size_t index) const { return reinterpret_cast<T *>(bytes_.data())[index]; }

private:
  SparseBytes bytes_;
};

class Regions {
public:
  explicit Regions(const Settings &settings);

  const Region *find(Address address) const { return by_page_[address / kPageBytes]; }
  auto begin() const { return regions_.begin(); }
  auto end() const { return regions_.end(); }

private:
  std::vector<Region> regions_;
  SparseArray<const Region *> by_page_{kPages};
};

// One byte for each address of each region.
class Store {
public:
  explicit Store(const Regions &regions);

  Bytes at(const Region &region, Address address, size_t size) const {
    return {bytes_[region.index].data() + (address - region.address), size};
  }

private:
  std::vector<SparseBytes> bytes_;
};

} // namespace seal
