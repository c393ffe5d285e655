// SPDX-License-Identifier: GPL-2.0-or-later
// An in-order, single-issue pipeline, timed a run at a time.
//
// A run is charged when the next one is entered; until then the clock stands at its start, and a
// miss within it is timed by its step's offset. No count may depend on how instructions fall into
// runs. So when an event comes due inside a run, the core charges the steps so far and has the
// emulator *replay* the current instruction alone, skipping what was already done for it.
#pragma once

#include "cipher_unit.h"
#include "events.h"
#include "translator.h"

namespace seal {

class Core {
public:
  Core(const Settings &settings, const Isa &isa, const Program &program, Memory &memory,
       Clock &clock, Events &events);

  SealInstruction translate(Address pc, Address base, bool first_in_block, bool delay_slot) {
    return translator_.translate(pc, base, first_in_block, delay_slot);
  }

  // There is one of these for each way into a run, so that each leaves out what it cannot meet.
  // If it returns false, attend() must follow.
  template <Entry kEntry, bool kStreaming> [[gnu::always_inline]] bool enter(Run &run) {
    Run &previous = *current_;
    Cycle now = complete(previous);
    Restart restart;
    if constexpr (kEntry != Entry::Continued) {
      const Transfer transfer = previous.branch.transfer;
      if (transfer == Transfer::TrapReturn ||
          (kEntry == Entry::AtBase && transfer == Transfer::None)) [[unlikely]] {
        clock_.now = now;
        return false;
      }
      if constexpr (kEntry == Entry::AtBase)
        restart = take<kStreaming>(previous.branch, run.pc, now);
      else
        pass(previous.branch, now);
    }
    if (*run.stamp >= now || now + run.last_start + longest_issue_ >= deadline_) [[unlikely]] {
      clock_.now = now;
      if constexpr (kEntry == Entry::AtBase && kStreaming)
        pending_ = restart;
      return false;
    }
    *run.stamp = now;
    if constexpr (kEntry == Entry::AtBase && kStreaming)
      now = wait_for_cipher(run, restart, now);
    clock_.now = interlock(run, previous.last_loads, now);
    current_ = &run;
    return true;
  }
  SealAction attend(Run &run);

  bool streaming() const { return fetcher_.streaming(); }
  SealAction access(Address address, uint32_t index);
  void trap(SealTrapKind kind, Address pc, Address base, Address vector);
  Address resume_base(Address pc, Address saved) const { return fetcher_.streaming() ? saved : pc; }
  void set_alarm(Cycle cycle);
  void idle();

  // Charges what has run of the current run. A program's exit completes its instruction.
  void halt(bool completes);
  Address pc() const { return pc_; }
  // The instruction before a fetch that has just failed, or 0.
  Address previous_pc() const {
    return came_from_->steps.empty() ? 0 : came_from_->steps.back().pc;
  }
  Counts counts() const;
  void report(Report &report) const;

private:
  enum class Replay : uint8_t { No, Fetched, Accessed };

  using Restart = CipherUnit::Restart;

  // These are the hot path. They keep the time in a local.
  [[gnu::always_inline]] Cycle complete(Run &run) {
    ++run.executions;
    return clock_.now + run.cycles;
  }

  template <bool kStreaming>
  [[gnu::always_inline]] Restart take(const Branch &branch, Address target, Cycle &now) {
    const bool missed = predictor_.missed_taken(branch, target);
    ++taken_branches_;
    Restart restart{now - cipher_.lead(), 0, branch.pops, branch.pushes};
    if (missed) {
      ++mispredictions_;
      restart.known = now += mispredict_cycles_;
      if (kStreaming && branch.pops)
        cipher_.drop_guesses();
    } else if (branch.transfer == Transfer::Conditional) {
      restart.certain = now + mispredict_cycles_;
    }
    return restart;
  }

  [[gnu::always_inline]] void pass(const Branch &branch, Cycle &now) {
    const bool missed = Predictor::missed_not_taken(branch);
    mispredictions_ += static_cast<uint64_t>(missed);
    now = pick(missed, now + mispredict_cycles_, now);
  }

  [[gnu::always_inline]] Cycle wait_for_cipher(Run &run, Restart restart, Cycle now) {
    const Cycle ready = cipher_.enter(*run.cipher_base, run.base, restart, now);
    run.cipher_stalls += ready - now;
    return ready;
  }

  [[gnu::always_inline]] Cycle interlock(const Run &run, uint32_t pending_loads, Cycle now) {
    const auto cycles = pick<Cycle>((pending_loads & run.first_reads) != 0, load_use_cycles_, 0);
    clock_.counts[Stall::LoadUse] += cycles;
    return now + cycles;
  }

  bool event_within(const Run &run) const {
    return clock_.now + run.last_start >= deadline_ && run.last_start != 0;
  }
  SealAction resume(Run &run);
  void retire_current(Address next_pc, Address next_base);
  bool fetch(const Run &run);
  SealAction replay(Replay done, bool retranslate);
  void abandon_at(uint32_t index);
  void restart_for_trap();
  void return_from_trap(Address pc, Address base);

  Clock &clock_;
  Run *current_ = &nothing_;
  Cycle deadline_ = 0;
  Restart pending_;        // for the next entry, which is then attended to
  Cycle pending_skip_ = 0; // after a trap, to run on from the base to the PC
  uint64_t taken_branches_ = 0, mispredictions_ = 0, traps_ = 0, trap_returns_ = 0;
  Memory &memory_;
  Events &events_;
  Fetcher fetcher_;
  Predictor predictor_;
  CipherUnit cipher_;
  Translator translator_;
  Cycle load_use_cycles_, mispredict_cycles_, trap_cycles_;
  Cycle longest_issue_;
  Run nothing_;
  Replay replay_ = Replay::No;
  const Run *replayed_ = nullptr, *came_from_ = &nothing_;
  bool replayed_access_done_ = false;
  uint32_t index_ = 0; // of the latest access that reached the model
  Address pc_ = 0;
};

} // namespace seal
