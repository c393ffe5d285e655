// SPDX-License-Identifier: GPL-2.0-or-later
// The core's side of memory: the TLBs and the first-level caches.
//
// The emulator's RAM is the core's view. A line's bytes there count only while it is cached: a
// fill overwrites them with what the engine makes of external memory. Memory that the core reaches
// without a cache is *direct*, and has no second copy. Caches write back and allocate on a write.
#pragma once

#include "clock.h"
#include "code_cache.h"
#include "off_chip.h"
#include "tlb.h"

namespace seal {

class Memory final : private Neighbours {
public:
  Memory(const Settings &settings, const Program &program, Clock &clock);

  // The slow paths. `ahead` is how far the instruction is past the clock.
  // A fetch returns whether the line differs from what was translated.
  bool fetch(Address line);
  void access(Address address, uint32_t size, bool store, Cycle ahead);
  Cycle &fetch_stamp(Address address) { return code_cache_.stamp(address); }

  // For host calls, which go through the data cache like any other access.
  void read(Address address, Bytes bytes);
  void write(Address address, ConstBytes bytes);
  bool accessible(Address address, uint64_t size, bool store) const;

  bool executable(Address address, uint32_t size) const;
  bool is_device(Address address) const;
  Cycle fetch_wait(Address address) const;
  // Where external memory keeps an address. Throws if it does not.
  Footprint footprint(Address address);
  // Sends all that is dirty to external memory, and returns that by named parts.
  std::vector<std::pair<std::string, ConstBytes>> drain();

  Bytes view(Address address, size_t size) const {
    return view_.at(*regions_.find(address), address, size);
  }
  const Regions &regions() const { return regions_; }
  uint32_t line_bytes() const { return line_bytes_; }
  bool has_caches() const { return cached_; }
  Cache &data_cache() { return data_cache_; }
  OffChip &off_chip() { return off_chip_; }
  void report(Report &report);

private:
  struct Side {
    Tlb tlb;
    Cycle speculation; // instructions that may run before a line is verified
    Stall tlb_stall, memory_stall, engine_stall;
    uint64_t misses = 0;
  };
  struct Offer {
    Address line;
    ConstBytes plain;
  };

  ConstBytes cached(Address line) override;
  void offer(Address line, ConstBytes plain) override;

  bool direct(const Region &region) const { return !cached_ || !region.external(); }
  bool overlaps_code(Address address, uint64_t size) const {
    return code_ != nullptr && !code_->overlapping(address, size).empty();
  }
  // Whether two engines each hold a part of the line.
  bool is_split(Address line) const {
    return off_chip_.code_apart() && overlaps_code(line, line_bytes_);
  }
  const char *refusal(const Region *region, Address address, uint32_t size, bool store) const;

  template <class Withdraw>
  void translate(Side &side, Address line, Cycle ahead, Withdraw withdraw);
  void wait_until_verified(const Side &side, Cycle ahead);
  bool fill(Side &side, Stream stream, Line &line, Bytes bytes, Cycle ahead);
  bool fill_code(const Region &region, Address line, Cycle &stamp);
  bool take_group(Address line);
  bool take_code(Address line, ConstBytes filled);
  void access_line(Address address, uint32_t size, bool store, Cycle ahead);
  Cache::Way &fill_data(const Region &region, Address line, bool store, Cycle ahead);
  void fill_split(Line &line, Bytes seen, Cycle ahead);
  Cache::Way &make_room(Address line, bool dirty, Cycle now, Cycle missed);
  ConstBytes data_of(Address line);
  void copy_code(Address line, ConstBytes from, Bytes to) const;
  template <class Visit> void each_host_line(Address address, size_t size, bool store, Visit visit);

  // In boot.cpp.
  void boot(const Settings &settings, const Program &program);
  void check_placement(const Range &range, const char *what) const;
  void place(Address address, ConstBytes bytes);
  void place_code();

  Clock &clock_;
  const SealedCode *code_;
  Regions regions_;
  Store view_;
  OffChip off_chip_;
  uint32_t line_bytes_;
  Cycle tlb_cycles_;
  Side instruction_, data_;
  CodeCache code_cache_;
  Cache data_cache_;
  bool cached_, holds_bus_;
  Cycle unverified_until_ = 0;
  bool has_neighbours_ = false; // whether an engine may use the data cache
  Group group_;
  std::vector<Offer> offers_;
  std::vector<uint8_t> line_buffer_;
  uint64_t write_backs_ = 0;
};

} // namespace seal
