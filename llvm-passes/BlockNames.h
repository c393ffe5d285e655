// Names for basic blocks that are the same in every build of the same source at the same -O level,
// with or without -fseal, its tuning, debug information or a profile. They are given when LLVM's
// own optimiser is done, and a profile is applied at that same point.
#pragma once

#include "Profile.h"

#include "llvm/IR/Function.h"

#include <optional>

namespace seal {

struct BlockName {
  FunctionKey Function;
  uint32_t Index;
  bool Hidden = false; ///< Its branch became selects, so a run cannot tell which way it went.
};

/// Numbers the blocks in their order. A block keeps its name if it is inlined.
FunctionKey nameBlocks(llvm::Function &F);
std::optional<FunctionKey> keyOf(const llvm::Function &F);
std::optional<BlockName> nameOf(const llvm::BasicBlock &Block);
void hideBranch(const llvm::BasicBlock &Block);

} // namespace seal
