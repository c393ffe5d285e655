// What the plugin needs to know of an instruction set. Each file in isa/ defines one Isa.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/CodeGen/Register.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/TargetParser/Triple.h"

#include <array>

namespace llvm {
class MachineInstr;
} // namespace llvm

namespace seal {

class SelectWriter;

/// The targets' opcode and register numbers are private to LLVM, so they are found by name.
struct InstructionNames {
  const llvm::MCInstrInfo &Instructions;
  const llvm::MCRegisterInfo &Registers;

  llvm::StringRef of(const llvm::MCInst &Inst) const {
    return Instructions.getName(Inst.getOpcode());
  }
  const llvm::MCInstrDesc &describe(const llvm::MCInst &Inst) const {
    return Instructions.get(Inst.getOpcode());
  }
  bool is(const llvm::MCOperand &Operand, llvm::StringRef Register) const {
    return Operand.isReg() && Registers.getName(Operand.getReg()) == Register;
  }

  unsigned opcode(llvm::StringRef Name) const {
    unsigned Opcode = 0;
    while (Instructions.getName(Opcode) != Name)
      ++Opcode;
    return Opcode;
  }
  llvm::MCRegister reg(llvm::StringRef Name) const {
    unsigned Register = 1;
    while (Registers.getName(Register) != Name)
      ++Register;
    return Register;
  }
};

struct Transfer {
  enum Kind : uint8_t { None, Conditional, Jump, Call, ConditionalCall };

  Kind Effect = None;
  bool DelaySlot = false;
  int TargetOperand = -1;   ///< The label of a direct transfer.
  int RegisterOperand = -1; ///< The register of an indirect one.
};

struct Isa {
  llvm::Triple::ArchType Arch;
  llvm::StringRef TargetName;
  /// The last pass that makes loops. Ours follow it.
  llvm::StringRef LastLoopMaker;
  /// Within how many bytes the branches reach that only the compiler can lengthen.
  unsigned BranchReach;
  /// Within how many bytes a conditional branch reaches before it is lengthened.
  unsigned ConditionalReach;
  bool HasDelaySlots;
  llvm::StringRef ZeroRegister;
  /// The opcode that does nothing on the zero register twice and a 0.
  llvm::StringRef NopOpcode;
  /// Four bytes that do nothing, and two if the ISA has that.
  llvm::StringRef Nop, ShortNop;
  /// The symbols that tell a disassembler where code and data begin, if the ABI has them.
  llvm::StringRef CodeMappingSymbol, DataMappingSymbol;

  /// How an operand begins whose label names an instruction, and not a place to jump to.
  llvm::StringRef InstructionSpecifier;

  unsigned (*alignment)(const llvm::MCSubtargetInfo &);
  Transfer (*classify)(const InstructionNames &, const llvm::MCInst &);
  /// A jump, with its delay slot if it has one.
  llvm::SmallVector<llvm::MCInst, 2> (*makeJump)(const InstructionNames &,
                                                 const llvm::MCSubtargetInfo &,
                                                 const llvm::MCExpr *Target);
  /// Whether the assembler made this from a branch, and it ends in a jump that the branch skips.
  bool (*isLengthenedBranch)(const InstructionNames &, const llvm::MCInst &);
  /// The first value if the branch would be taken, else the second; no register for a branch that
  /// it does not know.
  llvm::Register (*writeSelect)(SelectWriter &, const llvm::MachineInstr &Branch,
                                llvm::Register IfTaken, llvm::Register IfNot);
};

extern const Isa Mips;
extern const Isa Riscv;
inline constexpr std::array Isas{&Mips, &Riscv};

inline const Isa *findIsa(const llvm::Triple &Target) {
  for (const Isa *Candidate : Isas)
    if (Candidate->Arch == Target.getArch())
      return Candidate;
  return nullptr;
}

} // namespace seal
