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

// The passes run one after another, so what they know of a function is kept on it.
constexpr StringLiteral Allotted = "seal-allotted", Spent = "seal-spent",
                        PriceOverRun = "seal-price";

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
  const std::optional<Function::ProfileCount> Calls = F.getEntryCount();
  if (!OverRun || !Calls)
    return cost(1) != 0 ? PriceWithCache : Price;
  return Calls->getCount() != 0 ? *OverRun / static_cast<double>(Calls->getCount()) : HUGE_VAL;
}

double Tuning::budget(double FunctionBytes) const {
  const double Whole = recall(Allotted).value_or(growth() * (FunctionBytes + AllowanceBytes));
  return std::max(Whole - recall(Spent).value_or(0), 0.0);
}

void Tuning::allot(double Bytes, double Cycles) {
  F.addFnAttr(Allotted, std::to_string(Bytes));
  F.addFnAttr(PriceOverRun, std::to_string(Cycles));
}

void Tuning::spend(double Bytes) {
  F.addFnAttr(Spent, std::to_string(recall(Spent).value_or(0) + Bytes));
}

std::optional<double> Tuning::recall(StringRef Attribute) const {
  double Value = 0;
  if (!F.hasFnAttribute(Attribute) ||
      F.getFnAttribute(Attribute).getValueAsString().getAsDouble(Value))
    return std::nullopt;
  return Value;
}

} // namespace seal
