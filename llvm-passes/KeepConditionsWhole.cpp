// Where LLVM's optimiser has made one test of `a && b`, its back end makes two branches again. If
// the test often fails, no layout suits both, and a profile does not say which of them it is. This
// pass has the back end keep the one branch:
//
//     beqz a0, skip               snez t0, a0
//     bgez a1, skip      =>       slti t1, a1, 0
//                                 and  t0, t0, t1
//                                 beqz t0, skip

#include "KeepConditionsWhole.h"

#include "Tuning.h"

#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace seal {

void keepConditionsWhole(Function &F, FunctionAnalysisManager &Analyses) {
  // Two more instructions must pay, though only some of the short ways would have been taken.
  constexpr double LeastCycles = 6;
  if (!Tuning::appliesTo(F) || Tuning(F).calls() == 0)
    return;
  const BranchProbabilityInfo &Chances = Analyses.getResult<BranchProbabilityAnalysis>(F);
  for (BasicBlock &Block : F) {
    auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
    if (Branch == nullptr || !Branch->isConditional() ||
        !match(Branch->getCondition(), m_LogicalOp()))
      continue;
    const BranchProbability Short =
        Chances.getEdgeProbability(&Block, match(Branch->getCondition(), m_LogicalAnd()) ? 1 : 0);
    if (Short.getNumerator() * Tuning::restartCycles() >
        LeastCycles * BranchProbability::getDenominator())
      Branch->setMetadata(LLVMContext::MD_unpredictable,
                          MDBuilder(F.getContext()).createUnpredictable());
  }
}

} // namespace seal
