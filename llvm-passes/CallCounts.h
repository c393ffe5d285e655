#pragma once

#include "Tuning.h"

#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/IR/InstrTypes.h"

namespace seal {

/// How often each of a function's calls was made in the run that trained the profile.
class CallCounts {
public:
  CallCounts(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses)
      : Frequencies(Analyses.getResult<llvm::BlockFrequencyAnalysis>(F)) {
    double Instructions = 0;
    for (const llvm::BasicBlock &Block : F)
      Instructions += frequency(Block) * static_cast<double>(Block.size());
    Scale = Tuning(F).calls() * Tuning(F).correction(Instructions);
  }

  double of(llvm::ArrayRef<llvm::CallBase *> Calls) const {
    double Sum = 0;
    for (const llvm::CallBase *Each : Calls)
      Sum += Scale * frequency(*Each->getParent());
    return Sum;
  }

private:
  double frequency(const llvm::BasicBlock &Block) const {
    return static_cast<double>(Frequencies.getBlockFreq(&Block).getFrequency()) /
           static_cast<double>(Frequencies.getEntryFreq().getFrequency());
  }

  const llvm::BlockFrequencyInfo &Frequencies;
  double Scale;
};

} // namespace seal
