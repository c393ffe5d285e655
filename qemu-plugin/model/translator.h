// SPDX-License-Identifier: GPL-2.0-or-later
// Builds runs while the emulator translates, so that running them takes no work per instruction.
#pragma once

#include "fetch.h"
#include "run.h"

#include <deque>

namespace seal {

class Translator {
public:
  Translator(const Settings &settings, const Isa &isa, Fetcher &fetcher, Memory &memory,
             Predictor &predictor, CipherUnit &cipher);

  SealInstruction translate(Address pc, Address base, bool first_in_block, bool delay_slot);
  const std::deque<Run> &runs() const { return runs_; }

private:
  Run &begin_run(Address pc, Address base, const Decoded &decoded, bool first_in_block);
  Step &append(Run &run, Address pc, const Decoded &decoded);
  Branch branch_at(Address pc, const Decoded &decoded) const;

  const Isa &isa_;
  Fetcher &fetcher_;
  Memory &memory_;
  Predictor &predictor_;
  CipherUnit &cipher_;
  uint16_t load_use_cycles_, multiply_cycles_, divide_cycles_;
  std::deque<Run> runs_;
  Cycle never_ = kNever;
  bool open_ = false; // whether the last run can take more instructions
};

} // namespace seal
