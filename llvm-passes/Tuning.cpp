// The constants here were chosen on the tuning half of the workloads; see docs/tuning.md.

#include "Tuning.h"

#include "Options.h"

#include <cmath>

using namespace llvm;

namespace seal {
namespace {

constexpr double MostGrowth = 0.25, GrowthPerRestartCycle = 0.04, ShareAtOs = 0.25;
/// A function counts as this much larger, so that a small one has room to unroll its loop.
constexpr double AllowanceBytes = 640;
/// Without a profile. Where there is a cache, a byte also costs misses.
constexpr double Price = 0.35, PriceWithCache = 0.6;
/// Bytes that are guessed from IR cost this much more.
constexpr double GuessPrice = 4;
/// Of saving registers, passing arguments, the call and the return.
constexpr double CallInstructions = 6, BytesPerInstruction = 4;
/// The factor by which LLVM's frequencies may disagree with a profile, and still be trusted.
constexpr double FarOff = 5;

// The passes run one after another, so what they know of a function is kept on it.
constexpr StringLiteral Allotted = "seal-allotted", Spent = "seal-spent",
                        PriceOverRun = "seal-price", InstructionsRun = "seal-instructions";

/// One of the figures that `seal costs` prints. Without them, those of `default` hold.
unsigned cost(size_t Index) {
  constexpr std::array OfDefault{1U, 4096U};
  return Index < CostsOption.size() ? CostsOption[Index] : OfDefault[Index];
}

} // namespace

bool Tuning::appliesTo(const Function &F) {
  return SchemeOption == Scheme::Stream && SuperblockOption == SuperblockMode::Grow &&
         !F.hasOptNone();
}

double Tuning::restartCycles() { return cost(0); }

double Tuning::growth() const {
  if (F.hasMinSize())
    return 0;
  return std::min(GrowthPerRestartCycle * restartCycles(), MostGrowth) *
         (F.hasOptSize() ? ShareAtOs : 1);
}

double Tuning::price() const {
  const std::optional<double> OverRun = recall(PriceOverRun);
  if (!OverRun)
    return cost(1) != 0 ? PriceWithCache : Price;
  return calls() != 0 ? *OverRun / calls() : HUGE_VAL;
}

double Tuning::budget(double FunctionBytes) const {
  const double Whole = recall(Allotted).value_or(growth() * (FunctionBytes + AllowanceBytes));
  return std::max(Whole - recall(Spent).value_or(0), 0.0);
}

double Tuning::calls() const {
  const std::optional<Function::ProfileCount> Calls = F.getEntryCount();
  return Calls && F.hasFnAttribute(Allotted) ? static_cast<double>(Calls->getCount()) : 0;
}

double Tuning::estimatedBytes() const {
  return BytesPerInstruction * std::max(F.getInstructionCount() - CallInstructions, 1.0);
}

bool Tuning::paysForCalls(double Calls, double Bytes) const {
  return Calls * ((2 * restartCycles()) + CallInstructions) >=
         GuessPrice * price() * calls() * Bytes;
}

// Frequencies can be far off in an endless loop, or one with several entries. Elsewhere they are
// better than this count, which leaves out prologues and spills.
double Tuning::correction(double Instructions) const {
  if (calls() == 0)
    return 1;
  const double Counted = recall(InstructionsRun).value_or(0) / calls();
  const double Ratio = (Counted + CallInstructions) / (Instructions + CallInstructions);
  return Ratio > FarOff || Ratio < 1 / FarOff ? Ratio : 1;
}

void Tuning::spend(double Bytes) { add(Spent, Bytes); }

void Tuning::allot(Portion Given, double Price) {
  F.addFnAttr(PriceOverRun, std::to_string(Price));
  take(Given);
}

Tuning::Portion Tuning::giveUp(double Share) {
  if (calls() == 0)
    return {0, 0};
  const Portion Given{Share * budget(), Share * recall(InstructionsRun).value_or(0)};
  F.setEntryCount(static_cast<uint64_t>(std::max((1 - Share) * calls(), 1.0)));
  take({-Given.Budget, -Given.Instructions});
  return Given;
}

void Tuning::take(Portion Given) {
  add(Allotted, Given.Budget);
  add(InstructionsRun, Given.Instructions);
}

void Tuning::add(StringRef Attribute, double Amount) {
  F.addFnAttr(Attribute, std::to_string(recall(Attribute).value_or(0) + Amount));
}

std::optional<double> Tuning::recall(StringRef Attribute) const {
  double Value = 0;
  if (!F.hasFnAttribute(Attribute) ||
      F.getFnAttribute(Attribute).getValueAsString().getAsDouble(Value))
    return std::nullopt;
  return Value;
}

} // namespace seal
