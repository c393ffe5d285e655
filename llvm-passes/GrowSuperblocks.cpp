// A block that is jumped to cannot be fallen into, so every way into a join restarts the cipher.
// This pass gives the frequent ways a copy of their own, and lays the function out anew:
//
//           beq  $2, $0, join                beq  $2, $0, join
//           sw   $2, 0($4)                   sw   $2, 0($4)
//           j    join               =>       addiu $4, $4, 4
//     join: addiu $4, $4, 4                  jr   $ra
//           jr   $ra                   join: addiu $4, $4, 4
//                                            jr   $ra
//
// TracePlan.cpp decides. The pass runs after register allocation and LLVM's block placement, so a
// copy needs no renaming, its size is known, and nothing merges it again.

#include "Frequencies.h"
#include "FussyAssembly.h"
#include "Isa.h"
#include "Options.h"
#include "Passes.h"
#include "TracePlan.h"
#include "Tuning.h"

#include "llvm/ADT/Statistic.h"
#include "llvm/CodeGen/LazyMachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

#define DEBUG_TYPE "seal-grow"

ALWAYS_ENABLED_STATISTIC(NumCopies, "Blocks copied into a superblock");
ALWAYS_ENABLED_STATISTIC(NumCopiedBytes, "Bytes in those copies");

namespace seal {
namespace {

/// In successors, whose edges would be copied with it.
constexpr unsigned WidestCopy = 256;

/// How a block ends, if its branches can be rewritten.
struct Ending {
  /// Where the condition leads, and where its failing does. Without one, only the first is set.
  MachineBasicBlock *IfTrue = nullptr, *IfFalse = nullptr;
  SmallVector<MachineOperand, 4> Condition;
  DebugLoc Place;
};

/// Nothing, if the block falls through in a way that LLVM cannot describe.
std::optional<Ending> analyse(MachineBasicBlock &Block, const TargetInstrInfo &Instructions) {
  Ending End;
  if (Instructions.analyzeBranch(Block, End.IfTrue, End.IfFalse, End.Condition))
    return Block.canFallThrough() ? std::nullopt : std::optional(Ending());
  End.Place = Block.findBranchDebugLoc();
  MachineBasicBlock *Next = Block.getNextNode();
  if (Next != nullptr && (Next->isEHPad() || !Block.isSuccessor(Next)))
    Next = nullptr;
  if (End.Condition.empty()) {
    End.IfTrue = End.IfTrue != nullptr ? End.IfTrue : Next;
    return End;
  }
  End.IfFalse = End.IfFalse != nullptr ? End.IfFalse : Next;
  if (SmallVector<MachineOperand, 4> Reversed = End.Condition;
      End.IfFalse == nullptr || Instructions.reverseBranchCondition(Reversed))
    return std::nullopt;
  if (End.IfTrue == End.IfFalse)
    End = {End.IfTrue, nullptr, {}, End.Place};
  return End;
}

bool isCopyable(const MachineBasicBlock &Block) {
  return Block.succ_size() <= WidestCopy && !holdsPrologue(Block) &&
         none_of(Block, [](const MachineInstr &Each) {
           return (Each.isNotDuplicable() && !Each.isCFIInstruction()) || isFussyAssembly(Each);
         });
}

class Grower {
public:
  explicit Grower(MachineFunction &MF)
      : MF(MF), Instructions(*MF.getSubtarget().getInstrInfo()),
        Target(*findIsa(MF.getTarget().getTargetTriple())) {}

  bool read(const Frequencies &Runs, const MachineLoopInfo &Loops) {
    for (MachineBasicBlock &Block : MF) {
      const std::optional<Ending> End = analyse(Block, Instructions);
      if (!End)
        return false;
      Index[&Block] = Originals.size();
      Originals.push_back(&Block);
      Endings.push_back(*End);
    }
    Blocks.resize(Originals.size());
    for (unsigned Each = 0; Each < Blocks.size(); ++Each) {
      Blocks[Each].Original = Each;
      if (const MachineLoop *Loop = Loops.getLoopFor(Originals[Each]); Loop && Loop->isInnermost())
        Blocks[Each].Loop = Index.lookup(Loop->getHeader());
      Blocks[Each].Frequency = Runs.of(*Originals[Each]);
      readContents(*Originals[Each], Endings[Each], Blocks[Each]);
      readEdges(*Originals[Each], Endings[Each], Blocks[Each]);
    }
    if (const MachineJumpTableInfo *Tables = MF.getJumpTableInfo())
      for (const MachineJumpTableEntry &Table : Tables->getJumpTables())
        for (const MachineBasicBlock *Case : Table.MBBs)
          Blocks[Index.lookup(Case)].Pinned = true;
    return true;
  }

  std::vector<Trace> plan(const Tuning &Tune) {
    double Bytes = 0;
    for (const PlanBlock &Block : Blocks)
      Bytes += Block.Bytes;
    const unsigned Delay = Target.HasDelaySlots ? 1 : 0;
    std::vector<Trace> Traces = planTraces(
        Blocks, {Tuning::restartCycles(), 1 + (FilledShare * Delay),
                 Target.alignment(MF.getSubtarget()) + (DelaySlotBytes * Delay) + slotBytes(),
                 Target.ConditionalReach * 7 / 8, Tune.price(),
                 static_cast<uint64_t>(std::min(Tune.budget(Bytes), 1e9)), Tune.calls() > 0});
    auto Front = Traces.begin() + 1;
    for (auto Each = Front; Each != Traces.end(); ++Each)
      if (any_of(*Each,
                 [&](unsigned Block) { return holdsPrologue(*Originals[Blocks[Block].Original]); }))
        std::rotate(Front++, Each, Each + 1);
    return Traces;
  }

  void rewrite(ArrayRef<Trace> Traces) {
    for (const auto [Block, End] : zip(Originals, Endings))
      if (End.IfTrue != nullptr)
        Instructions.removeBranch(*Block);

    // Branches and tables name the original, so it begins its trace, if it has one.
    BitVector Used(Originals.size());
    for (const Trace &Each : Traces)
      Used.set(Each.front());
    std::vector<SmallVector<MachineBasicBlock *, 4>> Laid;
    for (const Trace &Each : Traces) {
      auto &Chain = Laid.emplace_back();
      for (const unsigned Block : Each) {
        const unsigned Original = Blocks[Block].Original;
        Chain.push_back(Chain.empty() || !Used[Original] ? Originals[Original] : copy(Original));
        Used.set(Original);
        MF.splice(MF.end(), Chain.back());
      }
    }
    for (const auto [Each, Chain] : zip(Traces, Laid)) {
      for (const auto [Block, Instance] : zip(Each, Chain))
        setChances(*Instance, Blocks[Block]);
      for (size_t At = 0; At + 1 < Each.size(); ++At)
        fallInto(*Chain[At], Each[At], *Chain[At + 1], Blocks[Each[At + 1]].Original);
      leave(*Chain.back(), Each.back());
    }
    MF.RenumberBlocks();
  }

  /// A loop that nothing enters is in no trace.
  bool covers(ArrayRef<Trace> Traces) const {
    BitVector Seen(Originals.size());
    for (const Trace &Each : Traces)
      for (const unsigned Block : Each)
        Seen.set(Blocks[Block].Original);
    return Seen.all();
  }

  unsigned Copies = 0, CopiedBytes = 0;

private:
  // About half of all delay slots get a useful instruction.
  static constexpr double FilledShare = 0.5;
  static constexpr unsigned DelaySlotBytes = 2;

  void readContents(const MachineBasicBlock &Block, const Ending &End, PlanBlock &Plan) const {
    Plan.EndsAtRestart = Block.isEntryBlock();
    for (const MachineInstr &Each : Block) {
      if (takesNoSpace(Each) || (End.IfTrue != nullptr && Each.isUnconditionalBranch()))
        continue;
      Plan.Bytes += Instructions.getInstSizeInBytes(Each) +
                    (Each.hasDelaySlot() ? DelaySlotBytes : 0) + (Each.isCall() ? slotBytes() : 0);
      Plan.EndsAtRestart = Each.isCall();
    }
    Plan.Bytes = std::max(Plan.Bytes, 1U); // or an empty loop would be unrolled for nothing
    Plan.Copyable = isCopyable(Block);
    Plan.Pinned |= Block.pred_empty() || isEnteredFromElsewhere(Block);
  }

  void readEdges(const MachineBasicBlock &Block, const Ending &End, PlanBlock &Plan) {
    for (auto Successor = Block.succ_begin(); Successor != Block.succ_end(); ++Successor) {
      const unsigned To = Index.lookup(*Successor);
      const double Probability =
          static_cast<double>(Block.getSuccProbability(Successor).getNumerator()) /
          BranchProbability::getDenominator();
      const bool IsWay = (*Successor == End.IfTrue || *Successor == End.IfFalse) &&
                         none_of(Plan.Ways, [&](const PlanEdge &Way) { return Way.To == To; });
      if (IsWay) {
        Plan.Ways.push_back({To, Probability});
      } else {
        Plan.Others.push_back({To, Probability});
        Blocks[To].Pinned = true;
      }
    }
    // Between equals, keep what LLVM chose to fall into.
    const auto Rank = [&](const PlanEdge &Way) {
      return std::pair(Way.Probability, Block.isLayoutSuccessor(Originals[Way.To]));
    };
    if (Plan.Ways.size() == 2 && Rank(Plan.Ways[0]) < Rank(Plan.Ways[1]))
      std::swap(Plan.Ways[0], Plan.Ways[1]);
  }

  MachineBasicBlock *copy(unsigned Block) {
    MachineBasicBlock &Original = *Originals[Block];
    MachineBasicBlock *Copy = MF.CreateMachineBasicBlock(Original.getBasicBlock());
    MF.push_back(Copy);
    if (const std::optional<UniqueBBID> Id = Original.getBBID(); Id && !Copy->getBBID())
      Copy->setBBID(*Id);
    Copy->setCallFrameSize(Original.getCallFrameSize());
    for (const MachineInstr &Each : Original)
      Instructions.duplicate(*Copy, Copy->end(), Each);
    for (const auto &Live : Original.liveins_dbg())
      Copy->addLiveIn(Live);
    for (auto Successor = Original.succ_begin(); Successor != Original.succ_end(); ++Successor)
      Copy->copySuccessor(&Original, Successor);
    ++Copies;
    CopiedBytes += Blocks[Block].Bytes;
    return Copy;
  }

  /// They differ from turn to turn of a peeled loop.
  void setChances(MachineBasicBlock &Instance, const PlanBlock &Plan) const {
    if (Plan.Loop != NoBlock && Plan.Ways.size() == 2)
      for (const PlanEdge &Way : Plan.Ways)
        Instance.setSuccProbability(find(Instance.successors(), Originals[Way.To]),
                                    BranchProbability::getRaw(static_cast<uint32_t>(
                                        Way.Probability * BranchProbability::getDenominator())));
  }

  /// Ends an instance of a block with a branch to one of its ways, and a jump to the other, if
  /// given.
  void branch(MachineBasicBlock &From, const Ending &End, MachineBasicBlock *To,
              MachineBasicBlock *Otherwise) const {
    SmallVector<MachineOperand, 4> Condition = End.Condition;
    if (To != End.IfTrue)
      Instructions.reverseBranchCondition(Condition);
    Instructions.insertBranch(From, To, Otherwise, Condition, End.Place);
  }

  void fallInto(MachineBasicBlock &From, unsigned Block, MachineBasicBlock &To,
                unsigned Next) const {
    const Ending &End = Endings[Blocks[Block].Original];
    From.replaceSuccessor(Originals[Next], &To);
    if (End.IfFalse != nullptr)
      branch(From, End, Originals[Next] == End.IfTrue ? End.IfFalse : End.IfTrue, nullptr);
  }

  void leave(MachineBasicBlock &From, unsigned Block) const {
    const PlanBlock &Plan = Blocks[Block];
    if (Plan.Ways.empty())
      return;
    MachineBasicBlock *Likely = Originals[Plan.Ways[0].To];
    if (Plan.Ways.size() == 2)
      branch(From, Endings[Plan.Original], Likely, Originals[Plan.Ways[1].To]);
    else if (!Plan.EndsAtRestart || !From.isLayoutSuccessor(Likely))
      branch(From, Endings[Plan.Original], Likely, nullptr);
  }

  MachineFunction &MF;
  const TargetInstrInfo &Instructions;
  const Isa &Target;
  DenseMap<const MachineBasicBlock *, unsigned> Index;
  std::vector<MachineBasicBlock *> Originals;
  std::vector<Ending> Endings;
  std::vector<PlanBlock> Blocks;
};

struct GrowSuperblocks : SealPass {
  static inline char ID;
  GrowSuperblocks() : SealPass(ID) {}

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.addRequired<MachineLoopInfoWrapperPass>();
    Usage.addRequired<LazyMachineBlockFrequencyInfoPass>();
    SealPass::getAnalysisUsage(Usage);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    if (MF.size() == 1 || !Tuning::appliesTo(MF.getFunction()))
      return false;
    Grower Function(MF);
    if (!Function.read({MF, getAnalysis<LazyMachineBlockFrequencyInfoPass>().getBFI()},
                       getAnalysis<MachineLoopInfoWrapperPass>().getLI()))
      return false;
    const std::vector<Trace> Traces = Function.plan(Tuning(MF.getFunction()));
    if (!Function.covers(Traces))
      return false;
    Function.rewrite(Traces);

    NumCopies += Function.Copies;
    NumCopiedBytes += Function.CopiedBytes;
    if (Function.Copies != 0) {
      remarks().emit([&] {
        return MachineOptimizationRemark(DEBUG_TYPE, "Grown", MF.getFunction().getSubprogram(),
                                         &MF.front())
               << ore::NV("Function", MF.getName()) << ": copied "
               << ore::NV("Blocks", Function.Copies) << " blocks of about "
               << ore::NV("Bytes", Function.CopiedBytes) << " bytes";
      });
    }
    return true;
  }
};

const RegisterPass<GrowSuperblocks> Registration("seal-grow-superblocks",
                                                 "Grow superblocks by copying blocks");

} // namespace

char &GrowSuperblocksID = GrowSuperblocks::ID;

} // namespace seal
