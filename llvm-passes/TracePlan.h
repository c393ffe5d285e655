// Decides which blocks to copy, and in what order to lay them out. It knows nothing of LLVM's code.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <vector>

namespace seal {

struct PlanEdge {
  unsigned To;
  double Probability;
};

constexpr unsigned NoBlock = ~0U;

/// Blocks that fall into each other. Every way out leads to the first block of some trace.
using Trace = llvm::SmallVector<unsigned, 4>;

struct PlanBlock {
  /// Its own number, unless it is a block's run in one turn of a peeled loop. Ways name originals.
  unsigned Original = NoBlock;
  unsigned Loop = NoBlock; ///< The header of its loop, if that has no inner one.
  unsigned Bytes = 0;      ///< Without any jump at its end.
  double Frequency = 0;    ///< In one call of the function.
  /// The two ways of a branch, the likelier first; or the one way on; or none.
  llvm::SmallVector<PlanEdge, 2> Ways;
  /// Successors that it cannot fall into, such as those of a jump table.
  llvm::SmallVector<PlanEdge, 0> Others;
  bool Pinned = false; ///< It is entered in a way that cannot be redirected.
  bool Copyable = true;
  bool EndsAtRestart = false; ///< As after a call, so that it can run into a trace for free.
  Trace Peeled; ///< The turns of the loop that it goes into, which follow it in its trace.
};

struct PlanCosts {
  double RestartCycles, JumpCycles;
  unsigned JumpBytes;    ///< With the IV slot that follows, if there are slots.
  unsigned LongestTrace; ///< In bytes. Branches must reach out of it.
  double Price;          ///< The cycles that an added byte must save.
  uint64_t Budget;       ///< In bytes.
  bool Measured;         ///< Whether the frequencies are a profile's.
};

/// The traces, in the order of their layout. Block 0 is the entry, and begins the first. Blocks for
/// peeled turns may be added.
std::vector<Trace> planTraces(std::vector<PlanBlock> &Blocks, PlanCosts Costs);

} // namespace seal
