#pragma once

#include "Profile.h"

#include "llvm/IR/Function.h"

namespace seal {

/// Gives the function its count of calls, and weights to each branch that ran.
void setBranchWeights(llvm::Function &F, const FunctionProfile &Counts);

} // namespace seal
