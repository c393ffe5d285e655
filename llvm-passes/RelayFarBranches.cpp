// LLVM lengthens a branch that cannot reach by turning it round, which makes the likely way the
// taken one. This pass sends the unlikely way through a jump that lies between two superblocks:
//
//           beq  a0, a1, far         bne  a0, a1, on                  beq  a0, a1, relay
//           ...               not    j    far              but        ...
//                                on: ...                       relay: j    far

#include "Isa.h"
#include "Passes.h"
#include "Tuning.h"

#include "llvm/ADT/Statistic.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

#define DEBUG_TYPE "seal-relay"

ALWAYS_ENABLED_STATISTIC(NumRelayed, "Far branches sent through a jump nearby");

namespace seal {
namespace {

/// Of the reach, for the relays themselves. A branch that still falls short is LLVM's to lengthen.
constexpr int64_t MarginShare = 16;

struct Gap {
  int64_t Offset;
  MachineBasicBlock *After;
};

struct Layout {
  explicit Layout(MachineFunction &MF) {
    for (MachineBasicBlock &Block : MF) {
      Spans[&Block].first = Bytes;
      for (const MachineInstr &Each : Block)
        Bytes += MF.getSubtarget().getInstrInfo()->getInstSizeInBytes(Each);
      Spans[&Block].second = Bytes;
      if (holdsPrologue(Block))
        Gaps.clear();
      if (!Block.empty() && Block.back().isBarrier())
        Gaps.push_back({Bytes, &Block});
    }
  }

  MachineBasicBlock *gapNear(int64_t Offset, int64_t Reach) const {
    const auto *Next = partition_point(Gaps, [&](const Gap &Each) { return Each.Offset < Offset; });
    if (Next != Gaps.end() && Next->Offset - Offset < Reach)
      return Next->After;
    return Next != Gaps.begin() && Offset - Next[-1].Offset < Reach ? Next[-1].After : nullptr;
  }

  int64_t Bytes = 0;
  DenseMap<const MachineBasicBlock *, std::pair<int64_t, int64_t>> Spans;
  SmallVector<Gap> Gaps;
};

struct RelayFarBranches : SealPass {
  static inline char ID;
  RelayFarBranches() : SealPass(ID) {}

  static MachineBasicBlock *makeRelay(MachineBasicBlock &After, MachineBasicBlock &To,
                                      const DebugLoc &Place) {
    MachineFunction &MF = *After.getParent();
    MachineBasicBlock *Relay = MF.CreateMachineBasicBlock();
    MF.insert(std::next(After.getIterator()), Relay);
    Relay->setCallFrameSize(To.getCallFrameSize());
    for (const auto &Live : To.liveins_dbg())
      Relay->addLiveIn(Live);
    Relay->addSuccessor(&To, BranchProbability::getOne());
    MF.getSubtarget().getInstrInfo()->insertUnconditionalBranch(*Relay, &To, Place);
    return Relay;
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    int64_t Reach = findIsa(MF.getTarget().getTargetTriple())->ConditionalReach;
    Reach -= Reach / MarginShare;
    if (!Tuning::appliesTo(MF.getFunction()) || MF.getInstructionCount() * int64_t{8} < Reach)
      return false;
    const TargetInstrInfo &Instructions = *MF.getSubtarget().getInstrInfo();
    const Layout Before(MF);
    DenseMap<std::pair<MachineBasicBlock *, MachineBasicBlock *>, MachineBasicBlock *> Relays;
    Gap Made{0, nullptr};
    unsigned Relayed = 0;
    for (MachineBasicBlock &Block : MF) {
      MachineBasicBlock *To = nullptr, *Otherwise = nullptr;
      SmallVector<MachineOperand, 4> Condition;
      if (Block.succ_size() != 2 || Instructions.analyzeBranch(Block, To, Otherwise, Condition) ||
          Condition.empty() || Otherwise != nullptr ||
          Block.getSuccProbability(find(Block.successors(), To)) >= BranchProbability(1, 2))
        continue;
      const DebugLoc Place = Block.findBranchDebugLoc();
      const int64_t Offset = Before.Spans.lookup(&Block).second;
      if (std::abs(Before.Spans.lookup(To).first - Offset) < Reach)
        continue;
      MachineBasicBlock *After = Before.gapNear(Offset, Reach);
      if (After == nullptr && Offset - Made.Offset < Reach)
        After = Made.After;
      if (After == nullptr) { // one restart then makes a gap for the branches that follow too
        Instructions.removeBranch(Block);
        Instructions.insertBranch(Block, To, Block.getNextNode(), Condition, Place);
        Made = {Offset, After = &Block};
      }
      MachineBasicBlock *&Relay = Relays[{After, To}];
      if (Relay == nullptr)
        Relay = makeRelay(*After, *To, Place);
      Block.ReplaceUsesOfBlockWith(To, Relay);
      ++Relayed;
    }
    if (Relayed == 0)
      return false;
    MF.RenumberBlocks();
    NumRelayed += Relayed;
    remarks().emit([&] {
      return MachineOptimizationRemark(DEBUG_TYPE, "Relayed", MF.getFunction().getSubprogram(),
                                       &MF.front())
             << ore::NV("Function", MF.getName()) << ": " << ore::NV("Branches", Relayed)
             << " far branches go through a jump nearby";
    });
    return true;
  }
};

const RegisterPass<RelayFarBranches>
    Registration("seal-relay-far-branches", "Keep unlikely far branches from being turned round");

} // namespace

char &RelayFarBranchesID = RelayFarBranches::ID;

} // namespace seal
