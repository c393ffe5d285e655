#pragma once

#include "llvm/IR/PassManager.h"

namespace seal {

/// Names the blocks, and applies the profile if there is one.
struct UseProfile : llvm::PassInfoMixin<UseProfile> {
  static llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &Analyses);
  static bool isRequired() { return true; }
};

} // namespace seal
