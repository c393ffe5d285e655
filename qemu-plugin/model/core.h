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
  template <Entry kEntry> [[gnu::always_inline]] SealAction enter(Run &run) {
    Run &previous = *current_;
    Cycle now = complete(previous);
    Restart restart;
    if constexpr (kEntry != Entry::Continued) {
      if (previous.branch.transfer == Transfer::TrapReturn) [[unlikely]]
        return enter_after_trap(run, now);
      restart = resolve(previous.branch, run.pc, kEntry != Entry::FallenInto, now);
    }
    if (run.hit->read_tag != run.hit_line || now + run.last_start + longest_issue_ >= deadline_)
        [[unlikely]] {
      clock_.now = now;
      if (kEntry == Entry::AtStreamBase && restart.known != kNever)
        pending_ = restart;
      return attend(run, previous.last_loads);
    }
    run.hit->last_use = now;
    if (kEntry == Entry::AtStreamBase && restart.known != kNever)
      now = wait_for_cipher(run, restart, now);
    clock_.now = interlock(run, previous.last_loads, now);
    current_ = &run;
    return SEAL_CONTINUE;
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

  // A new stream base, and the cycle in which the core knew it.
  struct Restart {
    Cycle known = kNever;
    bool returned = false;
    Cycle skip = 0; // after a trap, to run on from the base to the PC
  };

  // These four are the hot path. They keep the time in a local, and avoid branches that the
  // host could not predict.
  [[gnu::always_inline]] Cycle complete(Run &run) {
    ++run.executions;
    return clock_.now + run.cycles;
  }

  [[gnu::always_inline]] Restart resolve(const Branch &branch, Address next_pc, bool at_base,
                                         Cycle &now) {
    const bool taken = at_base && branch.transfer != Transfer::None;
    const bool missed = predictor_.missed(branch, taken, next_pc);
    mispredictions_ += static_cast<uint64_t>(missed);
    taken_branches_ += static_cast<uint64_t>(taken);
    now += mispredict_cycles_ * static_cast<Cycle>(missed);
    if (!taken)
      return {};
    return {missed ? now : now - cipher_.lead(), branch.transfer == Transfer::Return && !missed};
  }

  [[gnu::always_inline]] Cycle wait_for_cipher(Run &run, const Restart &restart, Cycle now) {
    const Cycle ready =
        std::max(now, cipher_.enter(run.base, restart.known, now, restart.returned) + restart.skip);
    run.cipher_stalls += ready - now;
    return ready;
  }

  [[gnu::always_inline]] Cycle interlock(const Run &run, uint32_t pending_loads, Cycle now) {
    const Cycle cycles =
        load_use_cycles_ * static_cast<Cycle>((pending_loads & run.first_reads) != 0);
    clock_.counts[Stall::LoadUse] += cycles;
    return now + cycles;
  }

  bool event_within(const Run &run) const {
    return clock_.now + run.last_start >= deadline_ && run.last_start != 0;
  }
  SealAction attend(Run &run, uint32_t pending_loads);
  SealAction resume(Run &run);
  SealAction enter_after_trap(Run &run, Cycle now);
  void retire_current(Address next_pc, Address next_base);
  bool fetch(const Run &run);
  SealAction replay(Replay done, bool retranslate);
  void abandon_at(uint32_t index);
  void return_from_trap(Address pc, Address base);

  Clock &clock_;
  Run *current_ = &nothing_;
  Cycle deadline_ = 0;
  Restart pending_; // for the next entry, which is then attended to
  uint64_t taken_branches_ = 0, mispredictions_ = 0, traps_ = 0, trap_returns_ = 0;
  Memory &memory_;
  Events &events_;
  Fetcher fetcher_;
  Predictor predictor_;
  Translator translator_;
  Cycle load_use_cycles_, mispredict_cycles_, trap_cycles_;
  CipherUnit cipher_;
  Cycle longest_issue_;
  Run nothing_;
  Replay replay_ = Replay::No;
  const Run *replayed_ = nullptr;
  bool replayed_access_done_ = false;
  uint32_t index_ = 0; // of the latest access that reached the model
  Address pc_ = 0;
};

} // namespace seal
