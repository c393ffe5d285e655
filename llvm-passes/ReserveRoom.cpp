// Some jumps and IV slots are added after LLVM has decided which branches need their long form,
// so a branch near its limit could end up out of range. In a function that large, one pass here
// puts padding of the greatest possible growth into each block before that decision, and the
// other takes it out afterwards. The padding is never emitted.

#include "Isa.h"
#include "Options.h"
#include "Passes.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace seal {
namespace {

constexpr StringLiteral Signature = " # room for sealing";
constexpr unsigned JumpBytes = 8;

uint64_t greatestGrowth(const MachineBasicBlock &Block) {
  uint64_t Starts = 1;
  for (const MachineInstr &Instruction : Block) {
    if (Instruction.isInlineAsm()) {
      const StringRef Text = Instruction.getOperand(InlineAsm::MIOp_AsmString).getSymbolName();
      Starts += 1 + Text.count('\n') + Text.count(';') + Text.count(':');
    } else if (Instruction.isCall() || Instruction.isConditionalBranch() ||
               Instruction.isPseudo()) {
      ++Starts;
    }
  }
  return Starts * (JumpBytes + slotBytes());
}

struct ReserveRoom : SealPass {
  static inline char ID;
  ReserveRoom() : SealPass(ID) {}

  bool runOnMachineFunction(MachineFunction &MF) override {
    const TargetInstrInfo &Instructions = *MF.getSubtarget().getInstrInfo();
    uint64_t Bytes = 0;
    for (const MachineBasicBlock &Block : MF) {
      Bytes += greatestGrowth(Block) + Block.getAlignment().value();
      for (const MachineInstr &Instruction : Block)
        Bytes += Instructions.getInstSizeInBytes(Instruction);
    }
    // Half the reach leaves room for delay slots and expansions that are still to come.
    if (Bytes < findIsa(MF.getTarget().getTargetTriple())->BranchReach / 2)
      return false;
    for (MachineBasicBlock &Block : MF) {
      const std::string Text = (".space " + Twine(greatestGrowth(Block))).str() + Signature.str();
      BuildMI(Block, Block.SkipPHIsAndLabels(Block.begin()), DebugLoc(),
              Instructions.get(TargetOpcode::INLINEASM))
          .addExternalSymbol(MF.createExternalSymbolName(Text))
          .addImm(InlineAsm::Extra_HasSideEffects);
    }
    return true;
  }
};

struct ReleaseRoom : SealPass {
  static inline char ID;
  ReleaseRoom() : SealPass(ID) {}

  bool runOnMachineFunction(MachineFunction &MF) override {
    bool Changed = false;
    for (MachineBasicBlock &Block : MF) {
      for (MachineInstr &Instruction : make_early_inc_range(Block)) {
        if (Instruction.isInlineAsm() &&
            StringRef(Instruction.getOperand(InlineAsm::MIOp_AsmString).getSymbolName())
                .ends_with(Signature)) {
          Instruction.eraseFromParent();
          Changed = true;
        }
      }
    }
    return Changed;
  }
};

const RegisterPass<ReserveRoom> Reserve("seal-reserve-room",
                                        "Reserve room for late jumps and slots");
const RegisterPass<ReleaseRoom> Release("seal-release-room", "Release the reserved room");

} // namespace

char &ReserveRoomID = ReserveRoom::ID;
char &ReleaseRoomID = ReleaseRoom::ID;

} // namespace seal
