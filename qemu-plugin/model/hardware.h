// SPDX-License-Identifier: GPL-2.0-or-later
// What an engine is built from.
#pragma once

#include "external.h"
#include "line_cache.h"
#include "program.h"
#include "units.h"

#include <deque>

namespace seal {

// A cache line in external memory.
struct Line {
  const Region &region;
  Address address;
  uint32_t index; // among the lines of all external regions
};

// The cache that is being filled or written back from, for engines whose blocks span lines.
class Neighbours {
public:
  virtual ~Neighbours() = default;
  // The line, if it is cached and as external memory has it. Otherwise nothing.
  virtual ConstBytes cached(Address line) = 0;
  // A line that came along with a fill, and may as well be cached.
  virtual void offer(Address line, ConstBytes plain) = 0;
};

class Hardware {
public:
  Hardware(const Settings &settings, const Regions &regions, const Program &program,
           Neighbours &neighbours);

  Line line_at(Address address) const {
    const Region &region = *regions.find(address);
    return {region, address & -line_bytes,
            first_lines_[region.index] + ((address - region.address) >> line_shift_)};
  }
  Line line_number(uint32_t index) const;
  // A page is Code or Constants only if no byte of it could be anything else.
  Contents page_contents(Address address) const;
  // The bytes that a key gives as a percentage of the data cache.
  uint64_t share_of_data_cache(const std::string &key) const {
    return settings.number("dcache.size", 0, 64 << 20) * settings.number(key, 1, 10000) / 100;
  }
  // For an engine that follows a paper with one line size.
  void require_line_bytes(uint32_t bytes) const;

  Area &allocate(const std::string &name, uint64_t records, size_t record_bytes) {
    return areas.emplace_back(name, records, record_bytes, watch);
  }
  // A count for the statistics, such as "tree.overflows". It is zeroed after loading.
  uint64_t &counter(const std::string &name) { return counters_[name]; }
  // Fresh at each boot, unless the run has a seed.
  AesBlock random();
  // Ends the run. `when` is the cycle in which the hardware would know.
  [[noreturn]] void violation(const std::string &what, Cycle when) const;

  void reset_counts();
  void report(Report &report) const;

  const Settings &settings;
  const Regions &regions;
  Neighbours &neighbours;
  const uint32_t line_bytes;
  uint32_t lines = 0;          // of all external regions
  const Region *ram = nullptr; // where metadata is kept
  Bus bus;
  PipelinedUnit aes, hash;
  std::optional<LineCache> l2;
  Watch watch;
  std::deque<Area> areas;
  Address serving = 0; // the line that a violation is reported for
  Cycle serving_since = 0;

private:
  void find_fixed_pages(const Program &program);

  uint32_t line_shift_;
  std::vector<uint32_t> first_lines_;
  std::map<Address, Contents> fixed_pages_;
  std::map<std::string, uint64_t> counters_;
  Aes generator_;
  uint64_t drawn_ = 0;
};

} // namespace seal
