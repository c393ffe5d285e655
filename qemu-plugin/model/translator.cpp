// SPDX-License-Identifier: GPL-2.0-or-later
#include "translator.h"

namespace seal {

Translator::Translator(const Settings &settings, const Isa &isa, Fetcher &fetcher, Memory &memory,
                       Predictor &predictor, CipherUnit &cipher)
    : isa_(isa), fetcher_(fetcher), memory_(memory), predictor_(predictor), cipher_(cipher),
      load_use_cycles_(settings.number("core.load_use_cycles", 0, 1000)),
      multiply_cycles_(settings.number("core.multiply_cycles", 1, 1000)),
      divide_cycles_(settings.number("core.divide_cycles", 1, 1000)) {}

Run &Translator::begin_run(Address pc, Address base, const Decoded &decoded, bool first_in_block) {
  const bool follows_plainly = !first_in_block && runs_.back().branch.transfer == Transfer::None;
  Run &run = runs_.emplace_back();
  run.pc = run.end = pc;
  run.base = base;
  run.at_base = pc == base;
  if (run.at_base)
    run.entry = Entry::AtBase;
  else
    run.entry = follows_plainly ? Entry::Continued : Entry::FallenInto;
  run.branch = branch_at(pc, {});
  if (fetcher_.streaming())
    run.cipher_base = &cipher_.base_at(base);
  run.slot = fetcher_.in_slot(pc, base);
  run.first_reads = decoded.reads;
  run.stamp = &never_;
  return run;
}

Step &Translator::append(Run &run, Address pc, const Decoded &decoded) {
  Step step{};
  step.pc = pc;
  step.fetch_wait = memory_.fetch_wait(pc);
  step.interlock = (run.last_loads & decoded.reads) != 0 ? load_use_cycles_ : 0;
  step.issue = run.cycles + step.fetch_wait + step.interlock;
  if (decoded.unit != Unit::Simple) {
    const bool divides = decoded.unit == Unit::Divide;
    step.busy = (divides ? divide_cycles_ : multiply_cycles_) - 1;
    step.busy_cause = divides ? Stall::Divide : Stall::Multiply;
  }
  step.slot = run.slot;
  step.access_size = decoded.access_size;
  step.store = decoded.store;

  run.last_start = run.cycles;
  run.cycles = step.issue + 1 + step.busy;
  run.last_loads = decoded.loads;
  run.end = pc + decoded.size;
  return run.steps.emplace_back(step);
}

Branch Translator::branch_at(Address pc, const Decoded &decoded) const {
  const Address return_point = pc + (decoded.size * (isa_.delay_slots ? 2 : 1));
  return predictor_.branch(decoded, pc, return_point);
}

SealInstruction Translator::translate(Address pc, Address base, bool first_in_block,
                                      bool delay_slot) {
  const char *fault = fetcher_.fault(pc, base, isa_.alignment);
  const Decoded decoded = fault != nullptr ? Decoded{} : fetcher_.decode(pc, base);
  if (fault == nullptr)
    fault = fetcher_.fault(pc, base, decoded.size);
  if (fault != nullptr) { // which matters only if execution gets this far
    Run &run = begin_run(pc, base, {}, first_in_block);
    run.fault = fault;
    open_ = false;
    return {.word = isa_.nop, .begins_run = &run, .system = true};
  }

  const Address line_mask = -memory_.line_bytes();
  const Address line = pc & line_mask;
  const bool straddles = ((pc + decoded.size - 1) & line_mask) != line;
  const bool continues = open_ && !first_in_block && !decoded.system && !straddles &&
                         runs_.back().end == pc && (runs_.back().pc & line_mask) == line &&
                         runs_.back().slot == fetcher_.in_slot(pc, base);
  Run &run = continues ? runs_.back() : begin_run(pc, base, decoded, first_in_block);
  // The cipher restarts only behind an IV.
  if (!straddles && !run.slot && !fetcher_.follows_slot(run.pc, base))
    run.stamp = &memory_.fetch_stamp(line);
  const Step &step = append(run, pc, decoded);

  // With delay slots, a transfer takes effect one instruction late.
  if (delay_slot)
    run.branch = branch_at(pc - decoded.size, fetcher_.decode(pc - decoded.size, base));
  else if (!isa_.delay_slots || decoded.transfer == Transfer::TrapReturn)
    run.branch = branch_at(pc, decoded);
  open_ = run.branch.transfer == Transfer::None && !decoded.system;

  return {.word = decoded.word,
          .begins_run = continues ? nullptr : &run,
          .index = static_cast<uint32_t>(run.steps.size() - 1),
          .issue = step.issue,
          .system = decoded.system,
          .access_size = decoded.access_size,
          .store = decoded.store,
          .base_register = decoded.base_register,
          .offset = decoded.offset};
}

} // namespace seal
