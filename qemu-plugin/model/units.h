// SPDX-License-Identifier: GPL-2.0-or-later
// The timing of what engines share: the memory bus, and the AES and hash units.
#pragma once

#include "regions.h"

#include <algorithm>
#include <bit>

namespace seal {

// One transfer of consecutive bytes.
struct Burst {
  Cycle first_word;
  Cycle word_cycles;
  unsigned word_shift;

  // When the first `bytes` bytes have crossed the bus.
  Cycle after(size_t bytes) const {
    return first_word + (((bytes - 1) >> word_shift) * word_cycles);
  }
};

// Carries one burst at a time, in the order of the requests.
class Bus {
public:
  explicit Bus(const Settings &settings)
      : word_shift_(std::countr_zero(settings.power_of_two("bus.width", 1, 256))) {}

  Burst read(const Region &region, size_t bytes, Cycle now) {
    bytes_read_ += bytes;
    return occupy(region, bytes, now);
  }
  Burst write(const Region &region, size_t bytes, Cycle now) {
    bytes_written_ += bytes;
    return occupy(region, bytes, now);
  }
  // The burst as it would go if the bus were free.
  Burst plan(const Region &region, Cycle now) const {
    return {now + region.latency, region.next_latency, word_shift_};
  }
  Cycle free_at() const { return free_at_; }
  void hold_until(Cycle cycle) { free_at_ = std::max(free_at_, cycle); }

  void reset() { free_at_ = bytes_read_ = bytes_written_ = 0; }
  void report(Report &report) const {
    report.count("bus.bytes_read", bytes_read_);
    report.count("bus.bytes_written", bytes_written_);
  }

private:
  Burst occupy(const Region &region, size_t bytes, Cycle now) {
    const Burst burst = plan(region, std::max(now, free_at_));
    free_at_ = burst.after(bytes);
    return burst;
  }

  unsigned word_shift_;
  Cycle free_at_ = 0;
  uint64_t bytes_read_ = 0;
  uint64_t bytes_written_ = 0;
};

// A pipelined cipher or hash core. An operation takes the first free start after its input is
// ready.
class PipelinedUnit {
public:
  PipelinedUnit(const Settings &settings, const std::string &name)
      : name_(name), latency_(settings.number(name + ".latency", 1, 1000)),
        interval_(settings.number(name + ".interval", 1, 1000)) {
    reset();
  }

  // Runs independent operations, and returns when the last result is ready.
  Cycle run(Cycle inputs_ready, size_t count = 1) {
    if (count == 0)
      return inputs_ready;
    operations_ += count;
    for (Cycle start = interval_ == 1 ? inputs_ready : divide_up(inputs_ready, interval_);;
         start = (start | 63) + 1) {
      Window &window = windows_[start / 64 % windows_.size()];
      const uint64_t taken = window.number == start / 64 ? window.taken : 0;
      const uint64_t usable = ~taken & (UINT64_MAX << (start % 64));
      uint64_t left = usable, last = 0;
      for (; count != 0 && left != 0; --count)
        last = std::exchange(left, left & (left - 1));
      window = {start / 64, taken | (usable ^ left)};
      if (count == 0) {
        const Cycle done = (((start & -64) + std::countr_zero(last)) * interval_) + latency_;
        idle_at_ = std::max(idle_at_, done);
        return done;
      }
    }
  }
  // When an operation was done at the latest, given when one that came `count` after it was.
  Cycle before(Cycle done, size_t count) const { return done - (count * interval_); }

  Cycle idle_at() const { return idle_at_; }
  uint64_t operations() const { return operations_; }

  void reset() {
    idle_at_ = 0;
    windows_ = {};
    operations_ = 0;
  }
  void report(Report &report) const { report.count(name_ + ".operations", operations_); }

private:
  struct Window { // of 64 starts
    Cycle number;
    uint64_t taken;
  };

  std::string name_;
  Cycle latency_, interval_;
  std::array<Window, 64> windows_{}; // of recent and coming operations
  Cycle idle_at_ = 0;
  uint64_t operations_ = 0;
};

} // namespace seal
