// What an ISA writes a select with. The instructions belong to no block until they are wanted.
#pragma once

#include "Isa.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

namespace seal {

/// Opcodes that were already looked up by name.
using Opcodes = llvm::StringMap<unsigned>;

class SelectWriter {
public:
  SelectWriter(llvm::MachineFunction &MF, Opcodes &Known, llvm::DebugLoc Place);
  SelectWriter(const SelectWriter &) = delete;
  SelectWriter &operator=(const SelectWriter &) = delete;
  ~SelectWriter();

  /// Adds an instruction whose result is a word, and returns that.
  llvm::Register write(llvm::StringRef Opcode, llvm::ArrayRef<llvm::Register> Sources,
                       std::optional<int64_t> Immediate = std::nullopt);
  void appendTo(llvm::MachineBasicBlock &Block);
  unsigned length() const { return Written.size(); }

  llvm::StringRef nameOf(const llvm::MachineInstr &Instruction) const {
    return Instructions.getName(Instruction.getOpcode());
  }
  /// Whether it lives in a general register.
  bool isWord(llvm::Register Value) const;
  bool isZero(llvm::Register Value) const;
  /// If so, two reads of it need not agree.
  bool mayBeUndefined(llvm::Register Value) const;
  /// The instruction that computes it, looking through copies; null for a physical register.
  const llvm::MachineInstr *definition(llvm::Register Value) const;
  llvm::Register zero() const;

  /// For what the selects of one branch share.
  std::array<llvm::Register, 3> Shared;

private:
  llvm::Register source(llvm::Register Value) const;
  const llvm::MCInstrDesc &describe(llvm::StringRef Opcode);

  llvm::MachineFunction &MF;
  llvm::MachineRegisterInfo &Registers;
  const llvm::TargetInstrInfo &Instructions;
  const Isa &Target;
  Opcodes &Known;
  llvm::DebugLoc Place;
  const llvm::TargetRegisterClass *Words;
  llvm::SmallVector<llvm::MachineInstr *> Written;
};

} // namespace seal
