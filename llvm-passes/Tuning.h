// What `grow` weighs: the cycles that the machine charges, against the bytes that a function adds.
#pragma once

#include "llvm/IR/Function.h"

namespace seal {

class Tuning {
public:
  explicit Tuning(llvm::Function &F) : F(F) {}

  /// Whether `grow` works on this function at all.
  static bool appliesTo(const llvm::Function &F);
  static double restartCycles();

  /// The share by which code may grow, at the function's level of optimisation.
  double growth() const;
  /// The cycles that one added byte must save in one call of the function.
  double price() const;
  /// The bytes that it may still add: of those allotted, or else of a share of its own.
  double budget(double FunctionBytes = 0) const;

  /// A profile decides the budget, and the cycles of the whole run that a byte must save.
  void allot(double Bytes, double Cycles);
  void spend(double Bytes);

private:
  std::optional<double> recall(llvm::StringRef Attribute) const;

  llvm::Function &F;
};

} // namespace seal
