// A profile says how often one named block followed another. That need not be an edge of the IR,
// because the back end drops empty blocks, and copies small ones into their predecessors. Each
// count is therefore credited to the shortest path between its two blocks.

#include "BranchWeights.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;

namespace seal {
namespace {

constexpr unsigned WidestSearch = 64;

using EdgeCounts = DenseMap<std::pair<const BasicBlock *, const BasicBlock *>, double>;

// Searches from the end, since a switch may have very many successors.
void creditPath(const BasicBlock *From, const BasicBlock *To, double Count, EdgeCounts &Edges) {
  if (const auto Direct = Edges.find({From, To}); Direct != Edges.end()) {
    Direct->second += Count;
    return;
  }
  SmallMapVector<const BasicBlock *, const BasicBlock *, 16> Towards;
  Towards[To] = nullptr;
  for (unsigned Done = 0; Done < Towards.size(); ++Done) {
    const BasicBlock *Block = Towards.begin()[Done].first;
    if (Edges.contains({From, Block})) {
      for (; Block != nullptr; From = std::exchange(Block, Towards[Block]))
        Edges[{From, Block}] += Count;
      return;
    }
    for (const BasicBlock *Predecessor : predecessors(Block)) {
      if (Towards.size() >= WidestSearch)
        break;
      Towards.try_emplace(Predecessor, Block);
    }
  }
}

// What came into a block and was not seen to leave went to blocks that had lost their names, as a
// return does when it is merged with another.
void creditUnseenExits(const Function &F, double Calls, EdgeCounts &Edges) {
  DenseMap<const BasicBlock *, double> Surplus;
  Surplus[&F.getEntryBlock()] = Calls;
  for (const auto &[Edge, Count] : Edges) {
    Surplus[Edge.first] -= Count;
    Surplus[Edge.second] += Count;
  }
  for (const BasicBlock *Block : ReversePostOrderTraversal(&F)) {
    const double Missing = Surplus.lookup(Block);
    SmallSetVector<const BasicBlock *, 4> Unseen;
    for (const BasicBlock *Successor : successors(Block))
      if (Missing > 0 && Edges[{Block, Successor}] == 0 && !Successor->isEHPad())
        Unseen.insert(Successor);
    for (const BasicBlock *Successor : Unseen) {
      const double Share = Missing / static_cast<double>(Unseen.size());
      Edges[{Block, Successor}] = Share;
      Surplus[Successor] += Share;
    }
  }
}

// A way that training missed is rare, but not impossible.
void weigh(Instruction &Branch, const EdgeCounts &Edges) {
  const BasicBlock *Block = Branch.getParent();
  SmallDenseMap<const BasicBlock *, unsigned> Cases;
  for (const BasicBlock *Successor : successors(Block))
    ++Cases[Successor];
  SmallVector<uint64_t> Weights;
  for (const BasicBlock *Successor : successors(Block))
    Weights.push_back(static_cast<uint64_t>(
        std::clamp(8 * Edges.lookup({Block, Successor}) / Cases[Successor], 1.0, 1e18)));
  if (any_of(Weights, [](uint64_t Weight) { return Weight > 1; }))
    setFittedBranchWeights(Branch, Weights, /*IsExpected=*/false);
}

} // namespace

void setBranchWeights(Function &F, const FunctionProfile &Counts) {
  const SmallVector<BasicBlock *> Blocks(make_pointer_range(F));
  EdgeCounts Edges;
  for (const BasicBlock *Block : Blocks)
    for (const BasicBlock *Successor : successors(Block))
      Edges[{Block, Successor}] = 0;
  for (const auto &[From, To, Count] : Counts.Edges)
    if (From < Blocks.size() && To < Blocks.size())
      creditPath(Blocks[From], Blocks[To], static_cast<double>(Count), Edges);
  creditUnseenExits(F, static_cast<double>(Counts.Calls), Edges);

  F.setEntryCount(Counts.Calls);
  const DenseSet<uint64_t> Hidden(from_range, make_filter_range(Counts.Hidden, [&](uint64_t Index) {
                                    return Index < Blocks.size();
                                  }));
  for (const auto [Index, Block] : enumerate(Blocks))
    if (Block->getTerminator()->getNumSuccessors() > 1 && !Hidden.contains(Index) &&
        !isa<CallBrInst>(Block->getTerminator()))
      weigh(*Block->getTerminator(), Edges);
}

} // namespace seal
