#include "Tuning.h"

#include "Options.h"

using namespace llvm;

namespace seal {
namespace {

cl::opt<double> GrowthOption("seal-growth", cl::Hidden, cl::init(0.25));
cl::opt<double> PriceOption("seal-price", cl::Hidden, cl::init(0.1));
cl::opt<unsigned> AllowanceOption("seal-allowance", cl::Hidden, cl::init(128));

constexpr StringLiteral BudgetAttribute = "seal-budget", PriceAttribute = "seal-price";

double restartCycles() { return CostsOption.empty() ? 1 : CostsOption[0]; }

std::optional<double> attribute(const Function &F, StringRef Name) {
  double Value = 0;
  return !F.hasFnAttribute(Name) || F.getFnAttribute(Name).getValueAsString().getAsDouble(Value)
             ? std::nullopt
             : std::optional(Value);
}

} // namespace

Tuning::Tuning(const Function &F) : RestartCycles(restartCycles()), Price(PriceOption), F(F) {
  if (const std::optional<double> OverRun = attribute(F, PriceAttribute)) {
    Price = *OverRun;
    const auto Calls = F.getEntryCount();
    Price /= Calls ? std::max(static_cast<double>(Calls->getCount()), 1e-9) : 1;
  }
}

bool Tuning::appliesTo(const Function &F) {
  return SchemeOption == Scheme::Stream && SuperblockOption == SuperblockMode::Grow &&
         !F.hasOptNone();
}

double Tuning::growth(const Function &F) {
  if (F.hasMinSize())
    return 0;
  return GrowthOption * std::min(restartCycles() / 18, 1.0) / (F.hasOptSize() ? 4 : 1);
}

void Tuning::allot(Function &F, double Bytes, double Price) {
  F.addFnAttr(BudgetAttribute, std::to_string(Bytes));
  F.addFnAttr(PriceAttribute, std::to_string(Price));
}

void Tuning::addToBudget(Function &F, double Bytes) {
  F.addFnAttr(BudgetAttribute, std::to_string(std::max(Tuning(F).budget(0) + Bytes, 0.0)));
}

double Tuning::budget(uint64_t FunctionBytes) const {
  return attribute(F, BudgetAttribute)
      .value_or(growth(F) * (static_cast<double>(FunctionBytes) + 4.0 * AllowanceOption));
}

} // namespace seal
