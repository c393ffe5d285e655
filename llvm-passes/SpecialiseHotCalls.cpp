// A call through a pointer cannot be inlined. Where a function is handed a known one, and calls it
// often, this pass makes a copy that calls it directly:
//
//     qsort(v, n, 4, less);      =>     qsort.less(v, n, 4, less);      knows 4 and `less`
//
// InlineHotCalls.cpp goes on from there. Both serve a build without -fseal too.

#include "SpecialiseHotCalls.h"

#include "CallCounts.h"
#include "FussyAssembly.h"
#include "LibraryCallers.h"

#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

#define DEBUG_TYPE "seal-specialise"

ALWAYS_ENABLED_STATISTIC(NumSpecialised, "Functions copied for the function that they are handed");

namespace seal {
namespace {

/// With this share of its calls gone, a function of the library is probably no longer linked.
constexpr double NearlyAll = 0.9;

bool isInlinable(const Value *Passed) {
  const auto *F = dyn_cast<Function>(Passed);
  return F != nullptr && !F->isDeclaration() && !F->isInterposable() &&
         !F->hasFnAttribute(Attribute::NoInline);
}

SmallVector<CallBase *> callsTo(Value &Callee, const Function &Within) {
  SmallVector<CallBase *> Calls;
  for (const Use &Each : Callee.uses())
    if (auto *Call = dyn_cast<CallBase>(Each.getUser());
        Call != nullptr && Call->isCallee(&Each) && Call->getCaller() == &Within)
      Calls.push_back(Call);
  return Calls;
}

bool mayCopy(Function &F, const CallBase &Call) {
  const auto IsBound = [](const BasicBlock &Block) {
    return Block.hasAddressTaken() || any_of(Block, [](const Instruction &Each) {
             const auto *Inner = dyn_cast<CallBase>(&Each);
             return isFussyAssembly(Each) || (Inner != nullptr && Inner->cannotDuplicate());
           });
  };
  return !F.isDeclaration() && !F.isInterposable() && !F.isVarArg() && !F.hasOptNone() &&
         !F.hasFnAttribute(Attribute::NoInline) && &F != Call.getCaller() &&
         F.getFunctionType() == Call.getFunctionType() && none_of(F, IsBound) &&
         all_of(callsTo(F, F), [&](const CallBase *Again) {
           return Again->getFunctionType() == F.getFunctionType();
         });
}

class Specialiser {
public:
  Specialiser(CallBase &Call, Function &Callee)
      : Call(Call), Callee(Callee), Recursion(callsTo(Callee, Callee)) {}

  /// `TimesInFile` counts this call and the like ones that follow it.
  void run(double Times, double TimesInFile, const CallCounts &Within) {
    const double FromOutside = std::max(Tuning(Callee).calls() - Within.of(Recursion), 1.0);
    const double Share = std::min(Times / FromOutside, 1.0);
    const double FileShare = std::clamp(TimesInFile / FromOutside, Share, 1.0);
    double MadeDirect = 0;
    for (Argument &Each : Callee.args())
      if (isKnown(Each) && isInlinable(Call.getArgOperand(Each.getArgNo())))
        MadeDirect += Share * Within.of(callsTo(Each, Callee));

    Tuning Tune(Callee);
    const bool Replaces = isFromLibrary()
                              ? Share >= NearlyAll
                              : Callee.hasLocalLinkage() && Callee.hasNUses(Recursion.size() + 1);
    const double Bytes = Replaces ? 0 : Tune.estimatedBytes();
    if (MadeDirect > 0 && Bytes <= FileShare * Tune.budget() / 2 &&
        Tune.paysForCalls(MadeDirect, std::max(Bytes, 1.0))) {
      // The file's calls pay together, since the last one's copy may be free.
      Tune.spend(Bytes / FileShare);
      copy(Share);
    }
  }

private:
  bool isFromLibrary() const { return Call.getCalledFunction() != &Callee; }

  bool isKnown(const Argument &Parameter) const {
    const unsigned Index = Parameter.getArgNo();
    return isa<Function, ConstantInt>(Call.getArgOperand(Index)) &&
           !Parameter.hasPassPointeeByValueCopyAttr() &&
           all_of(Recursion,
                  [&](const CallBase *Again) { return Again->getArgOperand(Index) == &Parameter; });
  }

  void copy(double Share) {
    ValueToValueMapTy Map;
    Function &Copy = *CloneFunction(&Callee, Map);
    Copy.setName(Call.getCalledFunction()->getName() + ".specialised");
    Copy.setLinkage(GlobalValue::InternalLinkage);
    Copy.setComdat(nullptr);
    // Only these: a function that is handed itself may call that with other arguments.
    for (const CallBase *Again : Recursion)
      cast<CallBase>(Map[Again])->setCalledFunction(&Copy);
    for (const Argument &Each : Callee.args())
      if (isKnown(Each))
        Copy.getArg(Each.getArgNo())->replaceAllUsesWith(Call.getArgOperand(Each.getArgNo()));

    Tuning(Callee).giveUp(Share);
    Tuning(Copy).giveUp(1 - Share);

    OptimizationRemarkEmitter(Call.getCaller(), nullptr)
        .emit(OptimizationRemark(DEBUG_TYPE, "Specialised", &Call)
              << ore::NV("Function", Call.getCaller()->getName()) << ": made a copy of "
              << ore::NV("Callee", Call.getCalledFunction()->getName())
              << " for the function that it is handed");
    if (isFromLibrary())
      noteLibraryCopy(*Copy.getParent(), Call.getCalledFunction()->getName());
    Call.setCalledFunction(&Copy);
    ++NumSpecialised;
  }

  CallBase &Call;
  Function &Callee;
  SmallVector<CallBase *> Recursion;
};

} // namespace

void specialiseHotCalls(Module &M, FunctionAnalysisManager &Analyses,
                        function_ref<void(Function &)> Apply) {
  SmallVector<std::pair<CallBase *, double>> Calls;
  for (Function &F : M) {
    if (Tuning(F).calls() == 0 || F.hasOptNone())
      continue;
    const CallCounts Counts(F, Analyses);
    for (Instruction &Each : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&Each); Call != nullptr &&
                                                  Call->getCalledFunction() != nullptr &&
                                                  any_of(Call->args(), isInlinable))
        Calls.emplace_back(Call, Counts.of(Call));
  }
  DenseMap<const Function *, double> Left;
  for (const auto &[Call, Times] : Calls)
    Left[Call->getCalledFunction()] += Times;
  for (const auto &[Call, Times] : Calls) {
    Function *Callee = Call->getCalledFunction();
    const double TimesInFile = Left[Callee];
    Left[Callee] -= Times;
    if (Callee->isDeclaration()) {
      Callee = importLibraryCaller(*Call);
      if (Callee != nullptr && !Callee->getEntryCount())
        Apply(*Callee);
    }
    if (Callee != nullptr && Tuning(*Callee).calls() > 0 && mayCopy(*Callee, *Call))
      Specialiser(*Call, *Callee).run(Times, TimesInFile, CallCounts(*Callee, Analyses));
  }
}

} // namespace seal
