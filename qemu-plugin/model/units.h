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

  // Returns when the result is ready.
  Cycle run(Cycle input_ready) {
    Cycle slot = interval_ == 1 ? input_ready : (input_ready + interval_ - 1) / interval_;
    while (taken_[slot % taken_.size()] == slot)
      ++slot;
    taken_[slot % taken_.size()] = slot;
    ++operations_;
    idle_at_ = std::max(idle_at_, (slot * interval_) + latency_);
    return (slot * interval_) + latency_;
  }
  // Several independent operations; returns when the last is done.
  Cycle run(Cycle inputs_ready, size_t count) {
    Cycle done = inputs_ready;
    for (size_t i = 0; i < count; ++i)
      done = run(inputs_ready);
    return done;
  }

  Cycle idle_at() const { return idle_at_; }
  uint64_t operations() const { return operations_; }

  void reset() {
    idle_at_ = 0;
    taken_.fill(kNever);
    operations_ = 0;
  }
  void report(Report &report) const { report.count(name_ + ".operations", operations_); }

private:
  std::string name_;
  Cycle latency_, interval_;
  std::array<Cycle, 1024> taken_{}; // the starts of recent and coming operations
  Cycle idle_at_ = 0;
  uint64_t operations_ = 0;
};

} // namespace seal
