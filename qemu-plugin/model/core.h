// SPDX-License-Identifier: GPL-2.0-or-later
// An in-order, single-issue pipeline, timed a run at a time.
//
// A run is charged when the next one is entered; until then the clock stands at its start, and a
// miss within it is timed by its step's offset. No count may depend on how instructions fall into
// runs. So when an event comes due inside a run, the core charges the steps so far and has the
// emulator *replay* the current instruction alone, skipping what was already done for it.
#pragma once

#include "events.h"
#include "translator.h"

namespace seal {

class Core {
public:
  Core(const Settings &settings, const Isa &isa, const Program &program, Memory &memory, Clock &clock,
       Events &events);

  SealInstruction translate(Address pc, Address base, bool first_in_block, bool delay_slot) {
    return translator_.translate(pc, base, first_in_block, delay_slot);
  }

  SealAction enter(Run &run) {
    retire(run.pc, run.base, run.at_base);
    if (clock_.now >= deadline_) [[unlikely]]
      return attend(run);
    return issue(run);
  }

  SealAction access(Address address, uint32_t index);
  void trap(SealTrapKind kind, Address pc, Address base, Address vector);
  Address resume_base(Address pc, Address saved) const { return fetcher_.streaming() ? saved : pc; }
  void set_alarm(Cycle cycle);
  void idle();

  // Charges what has run of the current run. A program's exit completes its instruction.
  void halt(bool completes);
  Address pc() const { return pc_; }
  Counts counts() const;
  void report(Report &report) const;

private:
  enum class Replay : uint8_t { No, Fetched, Accessed };

  const Run &complete() {
    Run &run = *std::exchange(current_, &nothing_);
    ++run.executions;
    clock_.now += run.cycles;
    pending_loads_ = run.last_loads;
    return run;
  }

  void retire(Address next_pc, Address next_base, bool taken) {
    const Run &run = complete();
    if (run.branch.transfer == Transfer::None)
      return;
    if (run.branch.transfer == Transfer::TrapReturn) [[unlikely]] {
      return_from_trap(next_pc, next_base);
      return;
    }
    const bool missed = !predictor_.foresaw(run.branch, taken, next_pc);
    mispredictions_ += missed ? 1 : 0;
    clock_.stall(Stall::Branch, missed ? mispredict_cycles_ : 0);
    taken_branches_ += taken ? 1 : 0;
    cipher_owed_ = taken ? restart_cycles_ : 0;
  }

  SealAction issue(Run &run) {
    const Cycle cipher_ready = clock_.now + cipher_owed_; // a restart overlaps the fetch
    bool changed = false;
    if (run.hit_line == kNoLine || !memory_.fetch_hits(run.hit_line)) [[unlikely]]
      changed = fetch(run);
    if (!run.slot) { // the cipher cannot start before its IV is read
      clock_.stall(Stall::Cipher, std::max(cipher_ready, clock_.now) - clock_.now);
      cipher_owed_ = 0;
    }
    clock_.stall(Stall::LoadUse, (pending_loads_ & run.first_reads) != 0 ? load_use_cycles_ : 0);
    if (changed || event_within(run)) [[unlikely]]
      return replay(Replay::Fetched, changed);
    current_ = &run;
    return SEAL_CONTINUE;
  }

  bool event_within(const Run &run) const { return clock_.now + run.last_start >= deadline_ && run.last_start != 0; }
  SealAction attend(Run &run);
  bool fetch(const Run &run);
  SealAction replay(Replay done, bool retranslate);
  void abandon_at(uint32_t index);
  void return_from_trap(Address pc, Address base);

  Clock &clock_;
  Run *current_ = &nothing_;
  Cycle deadline_ = 0;
  uint32_t pending_loads_ = 0;
  Cycle cipher_owed_ = 0;
  uint64_t taken_branches_ = 0, mispredictions_ = 0, traps_ = 0;
  Memory &memory_;
  Events &events_;
  Fetcher fetcher_;
  Predictor predictor_;
  Translator translator_;
  Cycle load_use_cycles_, mispredict_cycles_, trap_cycles_;
  uint32_t cipher_bits_per_cycle_;
  Cycle restart_cycles_;
  Run nothing_;
  Replay replay_ = Replay::No;
  const Run *replayed_ = nullptr;
  bool replayed_access_done_ = false;
  uint32_t index_ = 0; // of the latest access that reached the model
  Address pc_ = 0;
};

} // namespace seal
