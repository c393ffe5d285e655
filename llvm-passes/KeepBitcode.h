#pragma once

#include "llvm/IR/PassManager.h"

namespace seal {

/// The first half runs before the optimiser, and the second once blocks have their names.
struct KeepBitcode : llvm::PassInfoMixin<KeepBitcode> {
  static llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &Analyses);
  static bool isRequired() { return true; }
};

struct IndexBitcode : llvm::PassInfoMixin<IndexBitcode> {
  static llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &Analyses);
  static bool isRequired() { return true; }
};

} // namespace seal
