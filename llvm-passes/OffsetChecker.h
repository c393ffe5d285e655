// Finds assembly that reaches code by counting bytes instead of naming a label. Sealing adds jumps
// and slots, and the keystream restarts only at labels, so such code would decrypt to garbage.
#pragma once

#include "Isa.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/MC/MCContext.h"

namespace seal {

/// Reports an error in the statement that is being assembled.
void refuseStatement(llvm::MCContext &Context, llvm::SMLoc Place, const llvm::Twine &What);

inline constexpr llvm::StringLiteral AmbiguousBytes =
    "bytes that may be either data or instructions; move data to .rodata, and write instructions "
    "by name";

class OffsetChecker {
public:
  OffsetChecker(llvm::MCContext &Context, const Isa &Target, const InstructionNames &Names)
      : Context(Context), Names(Names), Zero(Names.reg(Target.ZeroRegister)) {}

  void checkInstruction(const llvm::MCInst &Inst, const Transfer &Kind, llvm::SMLoc Place);
  void forgetRegisters() { Computed.clear(); }
  /// The label is on bytes that were taken for instructions, which is wrong if they are loaded.
  void forbidAddress(const llvm::MCSymbol &Label, llvm::SMLoc Place) {
    Forbidden.emplace_back(&Label, Place);
  }
  /// Call once all instructions are known.
  void checkAddresses();

  /// The label, if the expression is nothing more than one.
  static const llvm::MCSymbol *labelOf(const llvm::MCExpr &Value);
  /// The label, if the expression is one plus or minus a number.
  static const llvm::MCSymbol *baseOfOffset(const llvm::MCExpr &Value);

private:
  bool computes(const llvm::MCInst &Inst) const;

  llvm::MCContext &Context;
  const InstructionNames &Names;
  llvm::MCRegister Zero;
  llvm::SmallDenseSet<llvm::MCRegister> Computed; ///< Registers that hold a result of arithmetic.
  std::vector<std::pair<const llvm::MCSymbol *, llvm::SMLoc>> Forbidden;
  llvm::DenseSet<const llvm::MCSymbol *> Addressed;
};

} // namespace seal
