#pragma once

#include "llvm/IR/PassManager.h"

namespace seal {

/// Needs the counts and budgets of a profile. `Apply` gives them to a function from the library.
void specialiseHotCalls(llvm::Module &M, llvm::FunctionAnalysisManager &Analyses,
                        llvm::function_ref<void(llvm::Function &)> Apply);

} // namespace seal
