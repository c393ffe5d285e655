// SPDX-License-Identifier: GPL-2.0-or-later
// The timing of the two resources that engines share: the memory bus and the AES unit.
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

// A pipelined AES core. It starts operations in the order in which they are asked for.
class AesUnit {
public:
  explicit AesUnit(const Settings &settings)
      : latency_(settings.number("aes.latency", 1, 1000)),
        interval_(settings.number("aes.interval", 1, 1000)) {}

  // Returns when the result is ready.
  Cycle run(Cycle input_ready) {
    const Cycle start = std::max(input_ready, next_start_);
    next_start_ = start + interval_;
    ++operations_;
    return start + latency_;
  }

  void reset() { next_start_ = operations_ = 0; }
  void report(Report &report) const { report.count("aes.operations", operations_); }

private:
  Cycle latency_, interval_;
  Cycle next_start_ = 0;
  uint64_t operations_ = 0;
};

} // namespace seal
