// A profile gives each function its branch weights and its part of the program's budget. Counts
// only steer choices between equivalent code, so no profile, however stale, makes a program wrong.

#include "UseProfile.h"

#include "BlockNames.h"
#include "BranchWeights.h"
#include "InlineHotCalls.h"
#include "Options.h"
#include "Tuning.h"

#include "llvm/ADT/Statistic.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"

#include <cmath>

using namespace llvm;

#define DEBUG_TYPE "seal-profile"

ALWAYS_ENABLED_STATISTIC(NumProfiled, "Functions that the profile fits");
ALWAYS_ENABLED_STATISTIC(NumStale, "Functions that have changed since the profile");

namespace seal {
namespace {

/// To be worth it, 1% more code must save this much of 1% of the time.
constexpr double Elasticity = 0.05;

// Copying a loop k times leaves 1/k of its restarts. The sum of those is least when each loop's
// bytes go by the root of its time and size.
double claimOf(const FunctionProfile &Counts) {
  return std::sqrt(static_cast<double>(Counts.Instructions) * static_cast<double>(Counts.Bytes));
}

/// Shares the whole program's budget out, though each file is compiled alone.
class Allotment {
public:
  explicit Allotment(const Profile &Whole) {
    double Claims = 1;
    for (const auto &[Key, Counts] : Whole.Functions)
      Claims += claimOf(Counts);
    const double CodeBytes = std::max(static_cast<double>(Whole.CodeBytes), 1.0);
    BytesPerClaim = CodeBytes / Claims;
    Price = Elasticity * std::max(static_cast<double>(Whole.Instructions), 1.0) / CodeBytes;
  }

  void giveTo(Function &F, const FunctionProfile &Counts) const {
    Tuning Tune(F);
    Tune.allot(Tune.growth() * BytesPerClaim * claimOf(Counts), Price);
  }

private:
  double BytesPerClaim, Price;
};

void warnOfStale(Module &M, ArrayRef<const Function *> Stale) {
  const std::string Others =
      Stale.size() > 1 ? " and " + std::to_string(Stale.size() - 1) + " more" : "";
  const std::string Message =
      "the profile is stale for " + demangle(Stale[0]->getName()) + Others + " in " +
      M.getSourceFileName() +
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
  SmallVector<const Function *> Stale;
  for (const auto &[F, Key] : Named) {
    if (const auto Found = Whole->Functions.find(Key); Found != Whole->Functions.end()) {
      setBranchWeights(*F, Found->second);
      Shares.giveTo(*F, Found->second);
      ++NumProfiled;
    } else if (Whole->knowsName(Key) && !F->isWeakForLinker()) { // or another file's may have run
      Stale.push_back(F);
    }
  }
  NumStale += Stale.size();
  if (!Stale.empty())
    warnOfStale(M, Stale);
  Analyses.invalidate(M, PreservedAnalyses::none());
  inlineHotCalls(M, Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager());
  return PreservedAnalyses::none();
}

} // namespace seal
