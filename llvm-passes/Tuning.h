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
  void spend(double Bytes);

  /// What a profile gives a function, and what goes along when some of its calls move elsewhere.
  struct Portion {
    double Budget, Instructions;
  };
  /// The price is in cycles of the whole run.
  void allot(Portion Given, double Price);
  Portion giveUp(double Share);
  void take(Portion Given);

  /// By the profile; 0 without one.
  double calls() const;
  /// What to multiply LLVM's frequencies by, if they add up to so many instructions in one call.
  double correction(double Instructions) const;
  /// What a copy of its body would take. This is a guess, made from IR.
  double estimatedBytes() const;
  /// Whether so many bytes, by such a guess, are worth making so many fewer calls in the whole run.
  bool paysForCalls(double Calls, double Bytes) const;

private:
  std::optional<double> recall(llvm::StringRef Attribute) const;
  void add(llvm::StringRef Attribute, double Amount);

  llvm::Function &F;
};

} // namespace seal
