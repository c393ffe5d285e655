// Each superblock costs a cipher restart, so there should be few. A block that nothing jumps to
// can share the keystream of the block before it, however many branches leave in between
// (Hiscock et al., section IV-C1). This pass marks the blocks that cannot:
//
//     bb0: bne $2, $3, fail          start: bne $2, $3, fail
//     bb1: bne $4, $5, fail    =>           bne $4, $5, fail
//     bb2: jr  $ra                          jr  $ra
//    fail: ...                       start: ...
//
// Whether a block is jumped to does not depend on other merges, so one sweep reaches the paper's
// fixed point.

#include "Options.h"
#include "Passes.h"

#include "llvm/ADT/Statistic.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"

using namespace llvm;

#define DEBUG_TYPE "seal-superblocks"

ALWAYS_ENABLED_STATISTIC(NumSuperblocks, "Superblocks formed");
ALWAYS_ENABLED_STATISTIC(NumMerged, "Basic blocks merged into the superblock before them");

namespace seal {
namespace {

DenseSet<const MachineBasicBlock *> findBranchTargets(const MachineFunction &MF) {
  DenseSet<const MachineBasicBlock *> Targets;
  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &Instruction : Block.instrs())
      for (const MachineOperand &Operand : Instruction.operands())
        if (Operand.isMBB())
          Targets.insert(Operand.getMBB());
  if (const MachineJumpTableInfo *Tables = MF.getJumpTableInfo())
    for (const MachineJumpTableEntry &Table : Tables->getJumpTables())
      Targets.insert_range(Table.MBBs);
  return Targets;
}

struct MergeSuperblocks : SealPass {
  static inline char ID;
  MergeSuperblocks() : SealPass(ID) {}

  bool runOnMachineFunction(MachineFunction &MF) override {
    const DenseSet<const MachineBasicBlock *> Targets = findBranchTargets(MF);
    unsigned Starts = 0;
    for (MachineBasicBlock &Block : MF) {
      if (SuperblockOption == SuperblockMode::None || Targets.contains(&Block) ||
          isEnteredFromElsewhere(Block)) {
        insertMark(Block, Block.begin(), StartMark);
        ++Starts;
      }
    }
    NumSuperblocks += Starts;
    NumMerged += MF.size() - Starts;
    remarks().emit([&] {
      return MachineOptimizationRemark(DEBUG_TYPE, "Formed", MF.getFunction().getSubprogram(),
                                       &MF.front())
             << ore::NV("Function", MF.getName()) << ": " << ore::NV("Blocks", MF.size())
             << " basic blocks form " << ore::NV("Superblocks", Starts) << " superblocks";
    });
    return true;
  }
};

const RegisterPass<MergeSuperblocks> Registration("seal-merge-superblocks",
                                                  "Merge basic blocks into superblocks");

} // namespace

char &MergeSuperblocksID = MergeSuperblocks::ID;

} // namespace seal
