// SPDX-License-Identifier: GPL-2.0-or-later
#include "core.h"

namespace seal {

Core::Core(const Settings &settings, const Isa &isa, const Program &program, Memory &memory,
           Clock &clock, Events &events)
    : clock_(clock), memory_(memory), events_(events), fetcher_(isa, program, memory),
      predictor_(settings, isa), cipher_(settings, isa, fetcher_.slot_bytes() != 0),
      translator_(settings, isa, fetcher_, memory, predictor_, cipher_),
      load_use_cycles_(settings.number("core.load_use_cycles", 0, 1000)),
      mispredict_cycles_(settings.number("core.mispredict_cycles", 0, 1000)),
      trap_cycles_(settings.number("core.trap_cycles", 1, 1000)),
      longest_issue_(cipher_.restart_cycles() + load_use_cycles_), pc_(program.entry) {
  nothing_.branch = predictor_.branch({}, 0, 0);
}

// Every entry that is not a plain hit. The previous run has been retired.
SealAction Core::attend(Run &run) {
  const Run &previous = *std::exchange(current_, &nothing_);
  const uint32_t pending_loads = previous.last_loads;
  came_from_ = &previous;
  if (previous.branch.transfer == Transfer::TrapReturn) [[unlikely]]
    return_from_trap(run.pc, run.base);
  pc_ = run.pc;
  if (clock_.now >= deadline_) [[unlikely]] {
    if (replay_ != Replay::No)
      return resume(run);
    replayed_ = nullptr;
    const SealAction action = events_.fire(clock_.now);
    if (action != SEAL_CONTINUE) { // the entry will be made again, and come here again
      nothing_.last_loads = pending_loads;
      if (action == SEAL_RETRANSLATE)
        fetcher_.forget();
      return action;
    }
    deadline_ = events_.next();
  }

  // The cipher needs its IV, but then starts while the line is fetched.
  if (fetcher_.slot_bytes() != 0 && pending_.known != kNever) [[unlikely]]
    pending_.known = clock_.now;
  const bool changed = fetch(run);
  if (!run.slot) {
    if (pending_.known != kNever) {
      // The skip may overlap the fetch, but not the restart.
      const Cycle skip = std::exchange(pending_skip_, 0);
      const Cycle ready = std::max(pending_.known + skip, clock_.now);
      run.cipher_stalls += ready - clock_.now;
      clock_.now = wait_for_cipher(run, std::exchange(pending_, {}), ready - skip) + skip;
    }
    clock_.now = interlock(run, pending_loads, clock_.now);
  }
  if (changed || event_within(run)) [[unlikely]]
    return replay(Replay::Fetched, changed);
  current_ = &run;
  return SEAL_CONTINUE;
}

// The deadline stays at 0, so that the next entry is attended to as well.
SealAction Core::resume(Run &run) {
  if (run.fault != nullptr)
    throw Stop::bad_address(run.fault, run.pc);
  replayed_ = current_ = &run;
  replayed_access_done_ = std::exchange(replay_, Replay::No) == Replay::Accessed;
  return SEAL_CONTINUE;
}

void Core::retire_current(Address next_pc, Address next_base) {
  Run &run = *std::exchange(current_, &nothing_);
  clock_.now = complete(run);
  if (run.branch.transfer == Transfer::TrapReturn)
    return_from_trap(next_pc, next_base);
  else if (run.branch.transfer != Transfer::None && next_pc == next_base)
    take<true>(run.branch, next_pc, clock_.now);
  else
    pass(run.branch, clock_.now);
}

[[gnu::always_inline]] inline bool Core::fetch(const Run &run) {
  if (run.fault != nullptr) [[unlikely]]
    throw Stop::bad_address(run.fault, run.pc);
  bool changed = false;
  Address line = run.pc & -memory_.line_bytes();
  for (const Address last = (run.end - 1) & -memory_.line_bytes();; line = last) {
    changed |= memory_.fetch(line);
    if (line == last) [[likely]]
      return changed;
  }
}

SealAction Core::replay(Replay done, bool retranslate) {
  replay_ = done;
  deadline_ = 0;
  if (!retranslate)
    return SEAL_STEP;
  fetcher_.forget();
  return SEAL_RETRANSLATE;
}

// Charges the steps before this one, and its wait for them.
void Core::abandon_at(uint32_t index) {
  const Run &run = *std::exchange(current_, &nothing_);
  const Step &step = run.steps[index];
  tally(run, index, 1, clock_.counts);
  clock_.counts[Stall::LoadUse] += step.interlock;
  clock_.now += step.issue - step.fetch_wait;
}

SealAction Core::access(Address address, uint32_t index) {
  const Run &run = *current_;
  const Step &step = run.steps[index];
  const bool alone = &run == replayed_;
  if (alone && replayed_access_done_)
    return SEAL_CONTINUE;
  // QEMU would restart a device access in mid-block by itself, and the device needs the time.
  if (!alone && memory_.is_device(address)) [[unlikely]] {
    abandon_at(index);
    return replay(Replay::Fetched, false);
  }
  index_ = index;
  pc_ = step.pc;
  memory_.access(address, step.access_size, step.store, step.issue);
  if (index + 1 < run.steps.size() && event_within(run)) [[unlikely]] {
    abandon_at(index);
    return replay(Replay::Accessed, false);
  }
  return SEAL_CONTINUE;
}

void Core::trap(SealTrapKind kind, Address pc, Address base, Address vector) {
  const auto step = std::ranges::find(current_->steps, pc, &Step::pc);
  if (kind != SEAL_TRAP_INTERRUPT && step != current_->steps.end())
    abandon_at(step - current_->steps.begin());
  else
    retire_current(pc, base);
  pc_ = pc;
  if (!memory_.executable(vector, 1)) {
    if (kind == SEAL_TRAP_ADDRESS)
      throw Stop::bad_address("misaligned or faulting access by the instruction", pc);
    throw Stop::illegal(kind == SEAL_TRAP_ILLEGAL     ? "illegal instruction"
                        : kind == SEAL_TRAP_REQUESTED ? "trap without a handler"
                                                      : "interrupt without a handler",
                        pc);
  }
  ++traps_;
  clock_.stall(Stall::Trap, trap_cycles_);
  nothing_.last_loads = 0;
  restart_for_trap();
}

// The next entry is attended to, since it follows no transfer.
void Core::restart_for_trap() {
  if (fetcher_.streaming())
    pending_ = {.known = clock_.now};
  pending_skip_ = 0;
}

// The cipher restarts from the saved base, and runs on to the PC.
void Core::return_from_trap(Address pc, Address base) {
  ++trap_returns_;
  clock_.stall(Stall::Trap, trap_cycles_);
  restart_for_trap();
  if (!fetcher_.streaming() || fetcher_.fault(pc, base, 1) != nullptr)
    return;
  const Address iv_behind = std::min(pc - base, fetcher_.slot_bytes());
  for (Address offset = 0; offset < iv_behind; offset += 4) {
    memory_.fetch((base + offset) & -memory_.line_bytes());
    clock_.stall(Stall::IvSlot, 1);
  }
  pending_skip_ = cipher_.skip_cycles(pc - base - iv_behind);
}

void Core::set_alarm(Cycle cycle) {
  events_.set_alarm(cycle);
  deadline_ = std::min(deadline_, cycle);
}

void Core::idle() {
  const Cycle done = clock_.now + current_->cycles;
  clock_.stall(Stall::Idle, std::max(events_.wake_up(), done) - done);
}

void Core::halt(bool completes) {
  if (current_ == &nothing_)
    return;
  if (completes)
    clock_.now = complete(*std::exchange(current_, &nothing_));
  else
    abandon_at(current_->steps.size() == 1 ? 0 : index_);
}

Counts Core::counts() const {
  Counts counts = clock_.counts;
  for (const Run &run : translator_.runs()) {
    tally(run, run.steps.size(), run.executions, counts);
    counts[Stall::Cipher] += run.cipher_stalls;
  }
  counts[Stall::Branch] = mispredictions_ * mispredict_cycles_;
  return counts;
}

void Core::report(Report &report) const {
  const Counts counts = this->counts();
  report.count("instructions", counts.instructions);
  report.count("cycles", clock_.now);
  report.count("taken_branches", taken_branches_);
  report.count("mispredictions", mispredictions_);
  report.count("traps", traps_);
  report.count("cipher.restarts",
               fetcher_.streaming() ? taken_branches_ + traps_ + trap_returns_ : 0);
  if (fetcher_.streaming())
    cipher_.report(report);
  report.count("data_accesses", counts.data_accesses);
  for (size_t cause = 0; cause < kStallNames.size(); ++cause)
    report.count("stalls." + std::string(kStallNames[cause]), counts.stalls[cause]);
}

} // namespace seal
