// Finds assembly that reaches code by counting bytes instead of naming a label. Sealing adds jumps
// and slots, and the keystream restarts only at labels, so such code would decrypt to garbage.
#pragma once

#include "Isa.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/MC/MCContext.h"

namespace seal {

/// Reports an error in the statement that is being assembled.
void refuseStatement(llvm::MCContext &Context, llvm::SMLoc Place, const llvm::Twine &What);

class OffsetChecker {
public:
  OffsetChecker(llvm::MCContext &Context, const Isa &Target, const InstructionNames &Names)
      : Context(Context), Names(Names), Zero(Names.reg(Target.ZeroRegister)) {}

  void checkInstruction(const llvm::MCInst &Inst, const Transfer &Kind, llvm::SMLoc Place);
  void noteValue(const llvm::MCExpr &Value, llvm::SMLoc Place);
  void forgetRegisters() { Computed.clear(); }
  /// Call once all labels are known.
  void checkValues(const llvm::DenseSet<const llvm::MCSymbol *> &CodeLabels);

  /// The label, if the expression is nothing more than one.
  static const llvm::MCSymbol *labelOf(const llvm::MCExpr &Value);

private:
  bool computes(const llvm::MCInst &Inst) const;

  llvm::MCContext &Context;
  const InstructionNames &Names;
  llvm::MCRegister Zero;
  llvm::SmallDenseSet<llvm::MCRegister> Computed; ///< Registers that hold a result of arithmetic.
  std::vector<std::pair<const llvm::MCSymbol *, llvm::SMLoc>> LabelsWithOffset;
};

} // namespace seal
