// A call and its return restart the cipher twice. LLVM has inlined what pays on any machine; this
// pass goes on with the calls that a profile shows to be worth their callee's bytes. It does so for
// a build without -fseal too, so that a baseline gains from a profile as well.

#include "InlineHotCalls.h"

#include "CallCounts.h"
#include "FussyAssembly.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

#define DEBUG_TYPE "seal-inline"

ALWAYS_ENABLED_STATISTIC(NumInlined, "Hot calls inlined");

namespace seal {
namespace {

/// Inlining may take this share of a budget.
constexpr double InlineShare = 0.5;

struct HotCall {
  CallBase *Call;
  double Count, Bytes;
  unsigned Order;

  double worth() const { return Count / Bytes; }
};

double callsOf(Function &F) { return Tuning(F).calls(); }

class Inliner {
public:
  explicit Inliner(FunctionAnalysisManager &Analyses) : Analyses(Analyses) {}

  void inlineInto(Function &Caller) {
    Tuning Tune(Caller);
    double Spent = 0;
    bool Changed = false;
    for (const HotCall &Each : findCalls(Caller)) {
      Function &Callee = *Each.Call->getCalledFunction();
      // The callee's budget is for its hot code, which moves with its calls. It may have none, as a
      // run does not see the calls of a single block that was inlined.
      const double Share = callsOf(Callee) > 0 ? std::min(Each.Count / callsOf(Callee), 1.0) : 0;
      const double Moved = Share * Tuning(Callee).budget();
      if (!Tune.paysForCalls(Each.Count, Each.Bytes) ||
          Spent + Each.Bytes > InlineShare * (Spent + Tune.budget() + Moved))
        continue;
      OptimizationRemark Remark(DEBUG_TYPE, "Inlined", Each.Call);
      InlineFunctionInfo Info(nullptr, nullptr, nullptr, nullptr, /*UpdateProfile=*/false);
      if (!InlineFunction(*Each.Call, Info, /*MergeAttributes=*/true).isSuccess())
        continue;
      OptimizationRemarkEmitter(&Caller, nullptr)
          .emit(Remark << ore::NV("Function", Caller.getName()) << ": inlined a hot call of "
                       << ore::NV("Callee", Callee.getName()));
      Tune.take(Tuning(Callee).giveUp(Share));
      Tune.spend(Each.Bytes);
      Spent += Each.Bytes;
      Changed = true;
      ++NumInlined;
    }
    if (Changed)
      simplify(Caller);
  }

private:
  bool mayInline(CallBase &Call, Function &Callee) const {
    if (Callee.isDeclaration() || &Callee == Call.getCaller())
      return false;
    const std::optional<InlineResult> Ruling = getAttributeBasedInliningDecision(
        Call, &Callee, Analyses.getResult<TargetIRAnalysis>(Callee),
        [&](Function &F) -> const TargetLibraryInfo & {
          return Analyses.getResult<TargetLibraryAnalysis>(F);
        });
    return !Ruling || Ruling->isSuccess();
  }

  /// Nothing if its body cannot move. A large frame would be held for as long as the caller's.
  std::optional<double> bytesOf(Function &Callee) {
    const auto [Known, IsNew] = Sizes.try_emplace(&Callee);
    const auto MustStay = [&](const Instruction &Each) {
      if (const auto *Slot = dyn_cast<AllocaInst>(&Each))
        return !Slot->isStaticAlloca() ||
               Slot->getAllocationSize(Callee.getDataLayout())->getKnownMinValue() > 256;
      return isFussyAssembly(Each);
    };
    if (IsNew && isInlineViable(Callee).isSuccess() && none_of(instructions(Callee), MustStay))
      Known->second = Tuning(Callee).estimatedBytes();
    return Known->second;
  }

  /// The best first.
  std::vector<HotCall> findCalls(Function &Caller) {
    const CallCounts Counts(Caller, Analyses);
    std::vector<HotCall> Calls;
    for (Instruction &Each : instructions(Caller)) {
      auto *Call = dyn_cast<CallBase>(&Each);
      Function *Callee = Call != nullptr ? Call->getCalledFunction() : nullptr;
      if (Callee == nullptr || !mayInline(*Call, *Callee))
        continue;
      if (const std::optional<double> Bytes = bytesOf(*Callee))
        Calls.push_back({Call, Counts.of(Call), *Bytes, static_cast<unsigned>(Calls.size())});
    }
    sort(Calls, [](const HotCall &A, const HotCall &B) {
      return std::pair(-A.worth(), A.Order) < std::pair(-B.worth(), B.Order);
    });
    return Calls;
  }

  void simplify(Function &F) {
    Sizes.erase(&F);
    Analyses.invalidate(F, PreservedAnalyses::none());
    FunctionPassManager Passes;
    Passes.addPass(SROAPass(SROAOptions::PreserveCFG));
    Passes.addPass(InstCombinePass());
    Passes.addPass(SimplifyCFGPass());
    Passes.run(F, Analyses);
  }

  FunctionAnalysisManager &Analyses;
  DenseMap<const Function *, std::optional<double>> Sizes;
};

} // namespace

// Callees come first, so that what they have taken in goes along.
void inlineHotCalls(Module &M, FunctionAnalysisManager &Analyses) {
  SmallVector<Function *> Callers;
  const CallGraph Graph(M);
  for (auto Cycle = scc_begin(&Graph); !Cycle.isAtEnd(); ++Cycle)
    for (const CallGraphNode *Node : *Cycle)
      if (Function *F = Node->getFunction(); F != nullptr && callsOf(*F) > 0 && !F->hasOptNone())
        Callers.push_back(F);
  Inliner Calls(Analyses);
  for (Function *Caller : Callers)
    Calls.inlineInto(*Caller);
}

} // namespace seal
