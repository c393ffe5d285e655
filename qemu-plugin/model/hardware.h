// SPDX-License-Identifier: GPL-2.0-or-later
// What an engine is built from.
#pragma once

#include "external.h"
#include "line_cache.h"
#include "program.h"
#include "units.h"

#include <deque>

namespace seal {

// The aligned lines that come with one fetch of code, from an engine that fetches several.
struct Group {
  uint32_t bytes;
  uint64_t wanted = 0;             // a bit for each of the other lines that is not cached
  std::array<uint8_t, 1024> plain; // the engine fills in these two for those lines
  std::array<Cycle, 64> ready;
};

// A cache line in external memory.
struct Line {
  const Region &region;
  Address address;
  uint32_t index; // among the lines of all external regions
  Group *group = nullptr;
  bool remembered = false; // whether the host still has its bytes from when it was last on chip
  mutable bool reused = false;

  uint64_t others() const { return group != nullptr ? group->wanted : 0; }
  // A shortcut for the host. If this returns true, a fill need do nothing but take its time.
  bool reuse(bool unchanged_and_passed) const {
    return reused = remembered && unchanged_and_passed;
  }
};

// The data cache, for engines whose blocks span lines.
class Neighbours {
public:
  virtual ~Neighbours() = default;
  // The line, if it is cached and as external memory has it. Otherwise nothing.
  virtual ConstBytes cached(Address line) = 0;
  // A line that came along with a fill, and may as well be cached. Its bytes must last until the
  // engine's next fill.
  virtual void offer(Address line, ConstBytes plain) = 0;
};

class Hardware {
public:
  Hardware(const Settings &settings, const Regions &regions, const Program &program,
           Neighbours &neighbours);

  Line line_at(Address address) const { return line_at(*regions.find(address), address); }
  Line line_at(const Region &region, Address address) const {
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
  // Names the line that a violation is reported for.
  void serve(Address line, Cycle now) {
    serving_ = line;
    serving_since_ = now;
  }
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
  Cycle victim_chosen = kNever; // when the miss began that a write-back makes room for

private:
  void find_fixed_pages(const Program &program);

  uint32_t line_shift_;
  Address serving_ = 0;
  Cycle serving_since_ = 0;
  std::vector<uint32_t> first_lines_;
  std::map<Address, Contents> fixed_pages_;
  std::map<std::string, uint64_t> counters_;
  Aes generator_;
  uint64_t drawn_ = 0;
};

} // namespace seal
