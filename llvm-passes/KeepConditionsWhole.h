#pragma once

#include "llvm/IR/PassManager.h"

namespace seal {

/// Needs the counts of a profile.
void keepConditionsWhole(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

} // namespace seal
