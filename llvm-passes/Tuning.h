// What `grow` weighs: the cycles that the machine charges, against the bytes that a function may
// add.
#pragma once

#include "llvm/IR/Function.h"

namespace seal {

struct Tuning {
  explicit Tuning(const llvm::Function &F);

  /// Whether `grow` works on this function at all.
  static bool appliesTo(const llvm::Function &F);
  /// The share by which code may grow, at the function's level of optimisation.
  static double growth(const llvm::Function &F);

  /// Sets, from a profile, the bytes that it may add, and the cycles of the whole run that each
  /// must save.
  static void allot(llvm::Function &F, double Bytes, double Price);
  static void addToBudget(llvm::Function &F, double Bytes);

  /// The bytes that it may add: those allotted, or else a share of its own.
  double budget(uint64_t FunctionBytes) const;

  double RestartCycles;
  /// The cycles that one added byte must save in one call of the function.
  double Price;

private:
  const llvm::Function &F;
};

} // namespace seal
