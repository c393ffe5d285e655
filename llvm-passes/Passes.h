// The machine passes, in the order in which they run, and what they share.
#pragma once

#include "Marks.h"

#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineOptimizationRemarkEmitter.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/MC/MCContext.h"

namespace seal {

extern char &NoteFirstBlocksID;
extern char &ConvertBranchesID;
extern char &GrowSuperblocksID;
extern char &RelayFarBranchesID;
extern char &ReserveRoomID;
extern char &MergeSuperblocksID;
extern char &FixFallThroughsID;
extern char &LayOutIvSlotsID;
extern char &ReleaseRoomID;
extern char &LabelBlocksID;

/// A pass that may explain itself in remarks.
class SealPass : public llvm::MachineFunctionPass {
protected:
  using MachineFunctionPass::MachineFunctionPass;

  void getAnalysisUsage(llvm::AnalysisUsage &Usage) const override {
    Usage.addRequired<llvm::MachineOptimizationRemarkEmitterPass>();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }
  llvm::MachineOptimizationRemarkEmitter &remarks() const {
    return getAnalysis<llvm::MachineOptimizationRemarkEmitterPass>().getORE();
  }
};

inline void insertMark(llvm::MachineBasicBlock &Block, llvm::MachineBasicBlock::iterator Before,
                       llvm::StringRef Mark) {
  llvm::MachineFunction &MF = *Block.getParent();
  BuildMI(Block, Before, llvm::DebugLoc(),
          MF.getSubtarget().getInstrInfo()->get(llvm::TargetOpcode::ANNOTATION_LABEL))
      .addSym(MF.getContext().createNamedTempSymbol(Mark));
}

inline bool startsSuperblock(const llvm::MachineBasicBlock &Block) {
  return !Block.empty() && Block.front().isAnnotationLabel() &&
         isMark(*Block.front().getOperand(0).getMCSymbol(), StartMark);
}

// Padding is never executed, so an aligned block is jumped to as well.
inline bool isEnteredFromElsewhere(const llvm::MachineBasicBlock &Block) {
  return Block.isEntryBlock() || Block.hasAddressTaken() || Block.isEHPad() ||
         Block.isInlineAsmBrIndirectTarget() ||
         Block.getAlignment() > Block.getParent()->getAlignment();
}

// CFIFixup, which repairs the unwind tables for any other layout, wants a single prologue that
// comes before all code with a frame.
inline bool holdsPrologue(const llvm::MachineBasicBlock &Block) {
  return llvm::any_of(Block, [](const llvm::MachineInstr &Each) {
    return Each.getFlag(llvm::MachineInstr::FrameSetup);
  });
}

inline bool takesNoSpace(const llvm::MachineInstr &Instruction) {
  return Instruction.isMetaInstruction() || Instruction.isPosition();
}

/// Debug information must not count, or it would change the code.
inline double instructionsIn(const llvm::MachineBasicBlock &Block) {
  return static_cast<double>(llvm::count_if(Block, std::not_fn(takesNoSpace)));
}

/// Whether the hardware can go from this instruction to the next without a taken transfer.
/// It does after a trap instruction; it does not after a call, because the return is one.
inline bool continuesKeystream(const llvm::MachineInstr &Instruction) {
  return !Instruction.isCall() && !Instruction.isReturn() &&
         !(Instruction.isBarrier() && Instruction.isBranch());
}

} // namespace seal
