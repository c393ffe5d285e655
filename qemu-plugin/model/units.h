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
  // A burst as it would go, without taking the bus.
  Burst plan(const Region &region, Cycle now) const {
    return {std::max(now, free_at_) + region.latency, region.next_latency, word_shift_};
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
    const Burst burst = plan(region, now);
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
    const Cycle first = interval_ == 1 ? inputs_ready : divide_up(inputs_ready, interval_);
    const Stretch latest = stretch(0);
    if (first < latest.begin) [[unlikely]]
      return done(fill_gaps(first, count));
    const bool apart = first > latest.end;
    newest_ += static_cast<size_t>(apart);
    const Cycle end = std::max(first, latest.end) + count;
    stretch(0) = {pick(apart, first, latest.begin), end};
    return done(end);
  }
  // When an operation was done at the latest, given when one that came `count` after it was.
  Cycle before(Cycle done, size_t count) const { return done - (count * interval_); }

  Cycle idle_at() const { return done(stretches_[newest_ % kKept].end); }
  uint64_t operations() const { return operations_; }

  void reset() {
    stretches_ = {};
    operations_ = 0;
  }
  void report(Report &report) const { report.count(name_ + ".operations", operations_); }

private:
  // Starts in a row that are taken, counted in intervals.
  struct Stretch {
    Cycle begin, end;
  };
  static constexpr size_t kKept = 256;

  Stretch &stretch(size_t age) { return stretches_[(newest_ - age) % kKept]; }
  Cycle done(Cycle end) const { return ((end - 1) * interval_) + latency_; }

  // Returns the end of the last start that it took.
  [[gnu::noinline]] Cycle fill_gaps(Cycle first, size_t count) {
    size_t age = 0;
    while (age + 2 < kKept && stretch(age).begin > first)
      ++age;
    if (stretch(age).end < first) {
      ++newest_;
      for (size_t younger = 0; younger < age; ++younger)
        stretch(younger) = stretch(younger + 1);
      stretch(age) = {first, first};
    }
    for (;; --age) {
      Cycle &end = stretch(age).end;
      const Cycle taken = age == 0 ? count : std::min<Cycle>(count, stretch(age - 1).begin - end);
      end += taken;
      count -= taken;
      if (count == 0)
        return end;
    }
  }

  std::string name_;
  Cycle latency_, interval_;
  std::array<Stretch, kKept> stretches_{}; // recent and coming ones, in order
  size_t newest_ = 0;
  uint64_t operations_ = 0;
};

} // namespace seal
