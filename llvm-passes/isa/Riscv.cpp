// RV32, with or without compressed instructions.
#include "Isa.h"
#include "Select.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/MC/MCInstBuilder.h"

using namespace llvm;

namespace seal {
namespace {

bool compresses(const MCSubtargetInfo &STI) { return STI.checkFeatures("+zca"); }

Transfer classify(const InstructionNames &Names, const MCInst &Inst) {
  const int Last = static_cast<int>(Inst.getNumOperands()) - 1;
  if (Names.describe(Inst).isConditionalBranch())
    return {Transfer::Conditional, false, Last};
  const Transfer::Kind ByLink =
      Last >= 0 && Names.is(Inst.getOperand(0), "X0") ? Transfer::Jump : Transfer::Call;
  return StringSwitch<Transfer>(Names.of(Inst))
      .Case("JAL", {ByLink, false, Last})
      .Case("JALR", {ByLink, false, -1, 1})
      .Cases({"C_J", "PseudoTAIL", "PseudoJump"}, {Transfer::Jump, false, Last})
      .Cases({"C_JAL", "PseudoCALL", "PseudoCALLReg"}, {Transfer::Call, false, Last})
      .Case("C_JR", {Transfer::Jump, false, -1, 0})
      .Case("C_JALR", {Transfer::Call, false, -1, 0})
      .Case("MRET", {Transfer::Jump})
      .Default({});
}

SmallVector<MCInst, 2> makeJump(const InstructionNames &Names, const MCSubtargetInfo &STI,
                                const MCExpr *Target) {
  if (compresses(STI))
    return {MCInstBuilder(Names.opcode("C_J")).addExpr(Target)};
  return {MCInstBuilder(Names.opcode("JAL")).addReg(Names.reg("X0")).addExpr(Target)};
}

/// 1 if a `bne`, `blt` or `bltu` on these operands would be taken, else 0.
Register writeTest(SelectWriter &Out, const MachineInstr &Branch) {
  const StringRef Name = Out.nameOf(Branch);
  const Register Left = Branch.getOperand(0).getReg(), Right = Branch.getOperand(1).getReg();
  if (Name != "BEQ" && Name != "BNE")
    return Out.write(Name.ends_with("U") ? "SLTU" : "SLT", {Left, Right});
  if (!Out.isZero(Right))
    return Out.write("SLTU", {Out.zero(), Out.write("XOR", {Left, Right})});
  const MachineInstr *Definition = Out.definition(Left);
  const bool IsBit = Definition != nullptr &&
                     (Out.nameOf(*Definition).starts_with("SLT") ||
                      (Out.nameOf(*Definition) == "ANDI" && Definition->getOperand(2).isImm() &&
                       Definition->getOperand(2).getImm() == 1));
  return IsBit ? Left : Out.write("SLTU", {Out.zero(), Left});
}

/// All ones if writeTest gives `Bit`, else zero.
Register writeMask(SelectWriter &Out, const MachineInstr &Branch, bool Bit) {
  Register &Test = Out.Shared[2], &Mask = Out.Shared[Bit ? 1 : 0];
  if (Mask.isValid())
    return Mask;
  const StringRef Name = Out.nameOf(Branch);
  if (Bit && (Name == "BLT" || Name == "BGE") && Out.isZero(Branch.getOperand(1).getReg()))
    return Mask = Out.write("SRAI", Branch.getOperand(0).getReg(), 31);
  if (!Test.isValid())
    Test = writeTest(Out, Branch);
  return Mask = Bit ? Out.write("SUB", {Out.zero(), Test}) : Out.write("ADDI", Test, -1);
}

// There is no conditional move without Zicond.
Register writeSelect(SelectWriter &Out, const MachineInstr &Branch, Register IfTaken,
                     Register IfNot) {
  const StringRef Name = Out.nameOf(Branch);
  const bool Inverse = is_contained({"BEQ", "BGE", "BGEU"}, Name);
  if (!Inverse && !is_contained({"BNE", "BLT", "BLTU"}, Name))
    return {};
  const Register IfSet = Inverse ? IfNot : IfTaken, IfClear = Inverse ? IfTaken : IfNot;
  if (Out.isZero(IfSet) || Out.isZero(IfClear)) {
    const bool Bit = Out.isZero(IfClear);
    return Out.write("AND", {Bit ? IfSet : IfClear, writeMask(Out, Branch, Bit)});
  }
  const Register Mask = writeMask(Out, Branch, true);
  if (Out.mayBeUndefined(IfClear))
    return Out.write("OR", {Out.write("AND", {IfSet, Mask}),
                            Out.write("AND", {IfClear, writeMask(Out, Branch, false)})});
  return Out.write("XOR", {Out.write("AND", {Out.write("XOR", {IfSet, IfClear}), Mask}), IfClear});
}

} // namespace

// riscv-expand-atomic-pseudo follows branch relaxation. That is safe for conditional branches,
// which the assembler lengthens by itself; jal reaches 1 MiB.
const Isa Riscv{Triple::riscv32,
                "riscv32",
                "riscv-expand-atomic-pseudo",
                1U << 20,
                1U << 12,
                false,
                "X0",
                "ADDI",
                StringRef("\x13\0\0\0", 4),
                StringRef("\x01\0", 2),
                "$x",
                "$d",
                "%pcrel_lo(",
                [](const MCSubtargetInfo &STI) { return compresses(STI) ? 2U : 4U; },
                classify,
                makeJump,
                [](const InstructionNames &Names, const MCInst &Inst) {
                  return Names.of(Inst).starts_with("PseudoLongB");
                },
                writeSelect};

} // namespace seal
