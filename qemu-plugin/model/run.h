// SPDX-License-Identifier: GPL-2.0-or-later
// A run: instructions in a row, from one cache line and one translated block, with every cost
// that is known at translation time already added up.
#pragma once

#include "cache.h"
#include "cipher_unit.h"
#include "clock.h"

namespace seal {

// How the core comes to a run.
enum class Entry : uint8_t {
  Continued,  // from the run before it in its block
  FallenInto, // perhaps past a branch that was not taken
  AtBase,     // by a taken transfer, unless it is being replayed
};

struct Step {
  Address pc;
  uint32_t issue;      // cycles from the start of the run, with this step's own waits
  uint16_t fetch_wait; // on memory without a cache
  uint16_t interlock;  // for the load before it
  uint16_t busy;       // further cycles in the multiplier or divider
  Stall busy_cause;
  bool slot; // a word of an IV, which takes a cycle but is no instruction
  uint8_t access_size;
  bool store;
};

} // namespace seal

struct SealRun {
  // What every execution reads comes first.
  seal::Address pc = 0;
  seal::Address base = 0;
  seal::Cycle *stamp = nullptr; // of its line; one that is never due if every entry needs attention
  uint32_t cycles = 0;
  uint32_t last_start = 0; // cycles before its last instruction
  uint32_t first_reads = 0;
  uint32_t last_loads = 0;
  seal::Branch branch; // the transfer that ends with it
  bool at_base = false;
  seal::Entry entry{};
  bool slot = false;
  uint64_t executions = 0;
  seal::Cycle cipher_stalls = 0; // on entering it
  seal::CipherUnit::Base *cipher_base = nullptr;

  seal::Address end = 0;
  const char *fault = nullptr;
  std::vector<seal::Step> steps;
};

namespace seal {

using Run = SealRun;

// Adds what the first `count` steps of a run cost, `times` over.
inline void tally(const Run &run, size_t count, uint64_t times, Counts &counts) {
  for (const Step &step : std::span(run.steps).first(count)) {
    (step.slot ? counts[Stall::IvSlot] : counts.instructions) += times;
    counts.data_accesses += step.access_size != 0 ? times : 0;
    counts[Stall::InstructionMemory] += step.fetch_wait * times;
    counts[Stall::LoadUse] += step.interlock * times;
    counts[step.busy_cause] += step.busy * times;
  }
}

} // namespace seal
