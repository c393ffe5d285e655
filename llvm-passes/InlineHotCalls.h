#pragma once

#include "llvm/IR/PassManager.h"

namespace seal {

/// Needs the counts and budgets of a profile.
void inlineHotCalls(llvm::Module &M, llvm::FunctionAnalysisManager &Analyses);

} // namespace seal
