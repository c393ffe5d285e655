// The cipher restarts only on a taken transfer. Were the start of a superblock reached by running
// off the end of the one before, it would be decrypted with that one's keystream (Hiscock et al.,
// section IV-C2). This pass spells such a step out as a jump:
//
//            addiu $2, $2, 1              addiu $2, $2, 1
//     start: jr    $ra           =>       j     start
//                                  start: jr    $ra
//
// It goes by the instructions and not by the control-flow graph, since a block that ends in
// `unreachable` has no successor, yet the signer sees it run into the next.

#include "Passes.h"

#include "llvm/ADT/Statistic.h"

using namespace llvm;

#define DEBUG_TYPE "seal-fall-throughs"

ALWAYS_ENABLED_STATISTIC(NumJumps, "Fall-throughs made into jumps");

namespace seal {
namespace {

const MachineInstr *lastInstruction(const MachineBasicBlock &Block) {
  const auto Backwards = reverse(Block);
  const auto Found = find_if_not(Backwards, takesNoSpace);
  return Found == Backwards.end() ? nullptr : &*Found;
}

struct FixFallThroughs : SealPass {
  static inline char ID;
  FixFallThroughs() : SealPass(ID) {}

  void insertJump(MachineBasicBlock &From, MachineBasicBlock &To) {
    const DebugLoc Place = From.findPrevDebugLoc(From.instr_end());
    From.getParent()->getSubtarget().getInstrInfo()->insertUnconditionalBranch(From, &To, Place);
    if (!From.isSuccessor(&To))
      From.addSuccessorWithoutProb(&To);
    To.setLabelMustBeEmitted();
    ++NumJumps;
    remarks().emit([&] {
      return MachineOptimizationRemark(DEBUG_TYPE, "JumpAdded", Place, &From)
             << ore::NV("Function", From.getParent()->getName()) << ": added a jump, because block "
             << ore::NV("Block", To.getNumber()) << " starts a superblock and was fallen into";
    });
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    bool Changed = false;
    bool Falling = false;
    for (MachineBasicBlock &Block : MF) {
      const bool Padded = !Block.isEntryBlock() && Block.getAlignment() > MF.getAlignment();
      // What returns to the end of the previous block, or jumps to an empty one, must skip padding.
      const bool ReachesPadding = Padded && Block.getPrevNode()->canFallThrough();
      if (startsSuperblock(Block) && (Falling || ReachesPadding)) {
        insertJump(*Block.getPrevNode(), Block);
        Changed = true;
        Falling = false;
      }
      if (const MachineInstr *Last = lastInstruction(Block))
        Falling = continuesKeystream(*Last);
    }
    return Changed;
  }
};

const RegisterPass<FixFallThroughs> Registration("seal-fix-fall-throughs",
                                                 "Jump into superblocks that are fallen into");

} // namespace

char &FixFallThroughsID = FixFallThroughs::ID;

} // namespace seal
