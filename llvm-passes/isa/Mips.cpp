// MIPS32 release 2.
#include "Isa.h"
#include "Select.h"

#include "llvm/MC/MCInstBuilder.h"

using namespace llvm;

namespace seal {
namespace {

Transfer classify(const InstructionNames &Names, const MCInst &Inst) {
  const MCInstrDesc &Description = Names.describe(Inst);
  if (!Description.hasDelaySlot())
    return {Inst.getNumOperands() == 0 && Names.of(Inst) == "ERET" ? Transfer::Jump
                                                                   : Transfer::None};

  const StringRef Name = Names.of(Inst);
  const int Last = static_cast<int>(Inst.getNumOperands()) - 1;
  if (Name == "NAL") // QEMU takes it, to its own return point
    return {Transfer::Call, true};
  if (Name.starts_with("JR"))
    return {Transfer::Jump, true, -1, Last};
  if (Name.starts_with("JALR"))
    return {Names.is(Inst.getOperand(0), "ZERO") ? Transfer::Jump : Transfer::Call, true, -1, Last};
  if (Name == "J" || Name == "JAL")
    return {Name == "J" ? Transfer::Jump : Transfer::Call, true, Last};

  const bool OnZero = Last > 0 && Names.is(Inst.getOperand(0), "ZERO");
  if (Name.contains("ZAL"))
    return {OnZero && !Name.ends_with("LL") ? Transfer::Call : Transfer::ConditionalCall, true,
            Last};
  const bool Always = Name == "BEQ" ? Inst.getOperand(0).getReg() == Inst.getOperand(1).getReg()
                                    : Name == "BGEZ" && OnZero;
  return {Always ? Transfer::Jump : Transfer::Conditional, true, Last};
}

SmallVector<MCInst, 2> makeJump(const InstructionNames &Names, const MCSubtargetInfo &,
                                const MCExpr *Target) {
  const MCRegister Zero = Names.reg("ZERO");
  return {MCInstBuilder(Names.opcode("BEQ")).addReg(Zero).addReg(Zero).addExpr(Target),
          MCInstBuilder(Names.opcode("SLL")).addReg(Zero).addReg(Zero).addImm(0)};
}

/// A value that is not zero when a `bne`, `bltz` or `blez` on these operands would be taken.
Register writeTest(SelectWriter &Out, const MachineInstr &Branch) {
  const StringRef Name = Out.nameOf(Branch);
  const Register Left = Branch.getOperand(0).getReg();
  if (Name != "BEQ" && Name != "BNE")
    return Out.write("SLTi", Left, Name == "BLTZ" || Name == "BGEZ" ? 0 : 1);
  const Register Right = Branch.getOperand(1).getReg();
  return Out.isZero(Right) ? Left : Out.write("XOR", {Left, Right});
}

Register writeSelect(SelectWriter &Out, const MachineInstr &Branch, Register IfTaken,
                     Register IfNot) {
  const StringRef Name = Out.nameOf(Branch);
  const bool Inverse = is_contained({"BEQ", "BGEZ", "BGTZ"}, Name);
  if (!Inverse && !is_contained({"BNE", "BLTZ", "BLEZ"}, Name))
    return {};
  Register &Test = Out.Shared[0];
  if (!Test.isValid())
    Test = writeTest(Out, Branch);
  return Out.write(Inverse ? "MOVZ_I_I" : "MOVN_I_I", {IfTaken, Test, IfNot});
}

} // namespace

// Atomics have become loops by micromips-reduce-size. Delay slots are filled, and branches
// lengthened, after it.
const Isa Mips{Triple::mipsel,
               "mipsel",
               "micromips-reduce-size",
               1U << 17,
               1U << 17,
               true,
               "ZERO",
               "SLL",
               StringRef("\0\0\0\0", 4),
               "",
               "",
               "",
               "",
               [](const MCSubtargetInfo &) { return 4U; },
               classify,
               makeJump,
               [](const InstructionNames &, const MCInst &) { return false; },
               writeSelect};

} // namespace seal
