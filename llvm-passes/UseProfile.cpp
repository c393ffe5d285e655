// A profile gives each function its branch weights and its part of the program's budget. Counts
// only steer choices between equivalent code, so no profile, however stale, makes a program wrong.

#include "UseProfile.h"

#include "BlockNames.h"
#include "BranchWeights.h"
#include "InlineHotCalls.h"
#include "KeepConditionsWhole.h"
#include "Options.h"
#include "SpecialiseHotCalls.h"
#include "Tuning.h"

#include "llvm/ADT/Statistic.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

#include <cmath>

using namespace llvm;

#define DEBUG_TYPE "seal-profile"

ALWAYS_ENABLED_STATISTIC(NumProfiled, "Functions that the profile fits");
ALWAYS_ENABLED_STATISTIC(NumStale, "Functions that have changed since the profile");

namespace seal {
namespace {

/// To be worth it, 1% more code must save this much of 1% of the time.
constexpr double Elasticity = 0.05;

/// These scale the price that the claims give, and what a function may take of the budget.
constexpr double Scarcity = 0.5, Leeway = 2.5;

// Copying a loop k times leaves 1/k of its restarts. The sum of those is least when each loop's
// bytes go by the root of its turns times its size. The profile has only a mean size of blocks.
double claimOf(const FunctionProfile &Counts) {
  double Roots = std::sqrt(Counts.Calls), Runs = 1 + static_cast<double>(Counts.Calls);
  for (const FunctionProfile::Edge &Each : Counts.Edges) {
    Roots += std::sqrt(Each.Count);
    Runs += static_cast<double>(Each.Count);
  }
  return Roots * std::sqrt(static_cast<double>(Counts.Instructions) / Runs);
}

/// Shares the whole program's budget out, though each file is compiled alone. Every function gets
/// one price, at which all claims together would about use up the budget. Some need less than they
/// claim, so others may take more.
class Allotment {
public:
  explicit Allotment(const Profile &Whole)
      : CodeBytes(std::max(static_cast<double>(Whole.CodeBytes), 1.0)),
        LeastPrice(Elasticity * std::max(static_cast<double>(Whole.Instructions), 1.0) /
                   CodeBytes) {
    for (const auto &[Key, Counts] : Whole.Functions)
      Claims += claimOf(Counts);
  }

  void giveTo(Function &F, const FunctionProfile &Counts) const {
    Tuning Tune(F);
    const double Budget = Tune.growth() * CodeBytes;
    const double Share = 1 - std::pow(1 - (claimOf(Counts) / Claims), Leeway);
    const double Price = Scarcity * Tuning::restartCycles() * std::pow(Claims / (Budget + 1), 2);
    Tune.allot({Share * Budget, static_cast<double>(Counts.Instructions)},
               std::max(Price, LeastPrice));
  }

private:
  double CodeBytes, LeastPrice, Claims = 1;
};

void warnOfStale(Module &M, ArrayRef<const Function *> Stale) {
  const std::string Others =
      Stale.size() > 1 ? " and " + std::to_string(Stale.size() - 1) + " more" : "";
  const bool IsWholeProgram = M.getSourceFileName() == "ld-temp.o";
  const std::string Message =
      "the profile is stale for " + demangle(Stale[0]->getName()) + Others +
      (IsWholeProgram ? "" : " in " + M.getSourceFileName()) +
      ": the source, target or -O level has changed; run `seal run --profile` again";
  M.getContext().diagnose(DiagnosticInfoPGOProfile(ProfileOption.c_str(), Message, DS_Warning));
}

} // namespace

PreservedAnalyses UseProfile::run(Module &M, ModuleAnalysisManager &Analyses) {
  SmallVector<std::pair<Function *, FunctionKey>> Named;
  for (Function &F : M)
    if (!F.isDeclarationForLinker())
      Named.emplace_back(&F, nameBlocks(F));
  if (ProfileOption.empty())
    return PreservedAnalyses::all();

  Expected<Profile> Whole = Profile::read(ProfileOption);
  if (!Whole) {
    M.getContext().emitError("cannot use the profile " + ProfileOption + ": " +
                             toString(Whole.takeError()));
    return PreservedAnalyses::all();
  }
  const Allotment Shares(*Whole);
  const auto Apply = [&](Function &F) {
    const auto Found = Whole->Functions.find(keyOf(F).value_or(0));
    if (Found == Whole->Functions.end())
      return false;
    setBranchWeights(F, Found->second);
    Shares.giveTo(F, Found->second);
    ++NumProfiled;
    return true;
  };
  SmallVector<const Function *> Stale;
  for (const auto &[F, Key] : Named) // of a weak one, another file's may have run
    if (!Apply(*F) && Whole->knowsName(Key) && !F->isWeakForLinker())
      Stale.push_back(F);
  NumStale += Stale.size();
  if (!Stale.empty())
    warnOfStale(M, Stale);
  Analyses.invalidate(M, PreservedAnalyses::none());
  FunctionAnalysisManager &ForFunctions =
      Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  specialiseHotCalls(M, ForFunctions, Apply);
  inlineHotCalls(M, ForFunctions);
  for (Function &F : M)
    keepConditionsWhole(F, ForFunctions);
  ForFunctions.clear();
  GlobalDCEPass().run(M, Analyses);
  return PreservedAnalyses::none();
}

} // namespace seal
