// RV32, with or without compressed instructions.
#include "Isa.h"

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

} // namespace

// riscv-expand-atomic-pseudo follows branch relaxation. That is safe for conditional branches,
// which the assembler lengthens by itself; jal reaches 1 MiB.
const Isa Riscv{Triple::riscv32,
                "riscv32",
                "riscv-expand-atomic-pseudo",
                1U << 20,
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
                }};

} // namespace seal
