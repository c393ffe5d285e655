#pragma once

#include "Passes.h"
#include "Tuning.h"

#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"

namespace seal {

/// How often each block runs in one call of its function.
class Frequencies {
public:
  Frequencies(llvm::MachineFunction &MF, const llvm::MachineBlockFrequencyInfo &Estimates)
      : Estimates(Estimates) {
    double Instructions = 0;
    for (const llvm::MachineBasicBlock &Block : MF)
      Instructions += of(Block) * instructionsIn(Block);
    Correction = Tuning(MF.getFunction()).correction(Instructions);
  }

  double of(const llvm::MachineBasicBlock &Block) const {
    return Correction * Estimates.getBlockFreqRelativeToEntryBlock(&Block);
  }

private:
  const llvm::MachineBlockFrequencyInfo &Estimates;
  double Correction = 1;
};

} // namespace seal
