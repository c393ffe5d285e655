// A branch that goes either way costs a restart about half of the time, wherever its blocks lie.
// Where both ways are short and harmless, this pass runs both and selects the results:
//
//           bge  a0, a1, join              slt  t0, a0, a1
//           mv   a0, a1             =>     neg  t0, t0
//     join:                                xor  t1, a0, a1
//                                          and  t1, t1, t0
//                                          xor  a0, a0, t1
//
// It runs on machine code in SSA form, since RV32 makes branches of selects, minima and 64-bit
// comparisons only as it selects instructions.

#include "BlockNames.h"
#include "Frequencies.h"
#include "Isa.h"
#include "Passes.h"
#include "Select.h"
#include "Tuning.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/CodeGen/LazyMachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

#define DEBUG_TYPE "seal-convert"

ALWAYS_ENABLED_STATISTIC(NumConverted, "Branches converted to selects");

namespace seal {
namespace {

cl::opt<bool> SelectsOption("seal-selects", cl::init(true), cl::Hidden,
                            cl::desc("Turn off to see what converting branches gives"));

/// The share of a branch's runs that also restart at its join, for want of bytes to copy that.
constexpr double JoinShare = 0.15;
constexpr unsigned LongestSide = 16, WidestJoin = 32;

/// A branch whose ways meet again at once. Each way has a block of its own, or is the edge from
/// Head to Join.
struct Diamond {
  MachineBasicBlock *Head, *Join;
  std::array<MachineBasicBlock *, 2> Sides; ///< For a true and a false condition; Head if empty.
  SmallVector<MachineOperand, 4> Condition;
};

bool isSide(const MachineBasicBlock &Block) {
  return Block.pred_size() == 1 && Block.succ_size() == 1 && !isEnteredFromElsewhere(Block);
}

std::optional<Diamond> findDiamond(MachineBasicBlock &Head, const TargetInstrInfo &Instructions) {
  Diamond Found{&Head, nullptr, {}, {}};
  MachineBasicBlock *Unused = nullptr;
  if (Head.succ_size() != 2 ||
      Instructions.analyzeBranch(Head, Found.Sides[0], Unused, Found.Condition) ||
      Found.Condition.empty())
    return std::nullopt;
  Found.Sides[1] = Head.succ_begin()[*Head.succ_begin() == Found.Sides[0] ? 1 : 0];
  for (MachineBasicBlock *&Side : Found.Sides) {
    MachineBasicBlock *Join = isSide(*Side) ? *Side->succ_begin() : Side;
    if (Found.Join != nullptr && Found.Join != Join)
      return std::nullopt;
    Found.Join = Join;
    Side = Side == Join ? &Head : Side;
  }
  if (Found.Sides[0] == Found.Sides[1] || Found.Join == &Head || Found.Join->isEHPad() ||
      Found.Join->pred_size() > WidestJoin)
    return std::nullopt;
  return Found;
}

/// The instructions that a side runs, or nothing if they cannot run when it is not taken.
std::optional<unsigned> speculatedLength(const MachineBasicBlock &Side,
                                         const TargetInstrInfo &Instructions) {
  unsigned Length = 0, Seen = 0;
  for (const MachineInstr &Each : Side) {
    if (Each.isDebugInstr() || Each.isUnconditionalBranch())
      continue;
    bool SawStore = true;
    const StringRef Name = Instructions.getName(Each.getOpcode());
    const auto IsShared = [&](const MachineOperand &Operand) {
      return Operand.isReg() && Operand.getReg().isPhysical() &&
             (Operand.isDef() ? !Operand.isDead()
                              : !Side.getParent()->getRegInfo().isReserved(Operand.getReg()));
    };
    if (++Seen > 4 * LongestSide || !Each.isSafeToMove(SawStore) || Each.isInlineAsm() ||
        Name.contains("DIV") || Name.contains("REM") ||
        (Each.mayLoad() && !Each.isDereferenceableInvariantLoad()) ||
        any_of(Each.operands(), IsShared))
      return std::nullopt;
    Length += Each.isTransient() ? 0 : 1;
  }
  return Length <= LongestSide ? std::optional(Length) : std::nullopt;
}

Register incoming(const MachineInstr &Phi, const MachineBasicBlock *From) {
  unsigned Operand = 1;
  while (Phi.getOperand(Operand + 1).getMBB() != From)
    Operand += 2;
  return Phi.getOperand(Operand).getSubReg() == 0 ? Phi.getOperand(Operand).getReg() : Register();
}

class Converter {
public:
  Converter(MachineFunction &MF, Opcodes &Known)
      : MF(MF), Instructions(*MF.getSubtarget().getInstrInfo()), Known(Known),
        Target(*findIsa(MF.getTarget().getTargetTriple())), Price(Tuning(MF.getFunction()).price()),
        Room(Tuning(MF.getFunction())
                 .budget(instructionBytes() * sum_of(map_range(MF, instructionsIn), 0.0))) {}

  /// Writes the selects, and takes them back if they do not pay.
  bool convert(const Diamond &Found, double Frequency) {
    double Cycles = 0, Unlikelier = 1;
    for (MachineBasicBlock *Side : Found.Sides) {
      const std::optional<unsigned> Length =
          Side == Found.Head ? 0 : speculatedLength(*Side, Instructions);
      if (!Length)
        return false;
      const double Chance = chance(*Found.Head, Side == Found.Head ? Found.Join : Side);
      Cycles -= *Length * (1 - Chance);
      Unlikelier = std::min(Unlikelier, Chance);
    }
    const double BranchLength = Target.HasDelaySlots ? 1.5 : 1;
    Cycles += BranchLength + (Tuning::restartCycles() * (Unlikelier + JoinShare));
    if (Cycles <= 0)
      return false;

    SelectWriter Writer(MF, Known, Found.Head->findBranchDebugLoc());
    SmallVector<Register> Results;
    if (!writeSelects(Found, Writer, Results))
      return false;
    Cycles -= Writer.length();
    const double Bytes = (Writer.length() - BranchLength - 1) * instructionBytes();
    if (Cycles <= 0 || (Bytes > 0 && (Bytes > Room || Cycles * Frequency < Bytes * Price)))
      return false;
    Room -= Bytes;
    Spent += Bytes;
    commit(Found, Writer, Results);
    return true;
  }

  double spent() const { return Spent; }

private:
  /// About half of all instructions have a short form, if the ISA has any.
  double instructionBytes() const { return (Target.alignment(MF.getSubtarget()) + 4) / 2.0; }

  static double chance(const MachineBasicBlock &From, const MachineBasicBlock *To) {
    return static_cast<double>(
               From.getSuccProbability(find(From.successors(), To)).getNumerator()) /
           BranchProbability::getDenominator();
  }

  bool writeSelects(const Diamond &Found, SelectWriter &Writer,
                    SmallVectorImpl<Register> &Results) const {
    for (const MachineInstr &Phi : Found.Join->phis()) {
      const Register IfTrue = incoming(Phi, Found.Sides[0]),
                     IfFalse = incoming(Phi, Found.Sides[1]);
      if (IfTrue.isValid() && IfTrue == IfFalse) {
        Results.push_back(IfTrue);
        continue;
      }
      if (!Writer.isWord(IfTrue) || !Writer.isWord(IfFalse))
        return false;
      Results.push_back(
          Target.writeSelect(Writer, *Found.Head->getFirstTerminator(), IfTrue, IfFalse));
      if (!Results.back().isValid())
        return false;
    }
    return true;
  }

  void commit(const Diamond &Found, SelectWriter &Writer, ArrayRef<Register> Results) {
    MachineBasicBlock &Head = *Found.Head, &Join = *Found.Join;
    const DebugLoc Place = Head.findBranchDebugLoc();
    if (const BasicBlock *Way = Found.Sides[Found.Sides[0] == &Head ? 1 : 0]->getBasicBlock();
        Way != Head.getBasicBlock() && Head.getBasicBlock() != nullptr)
      hideBranch(*Head.getBasicBlock());
    for (const auto [Phi, Result] : zip(Join.phis(), Results)) {
      for (unsigned Operand = Phi.getNumOperands() - 1; Operand > 0; Operand -= 2) {
        if (is_contained(Found.Sides, Phi.getOperand(Operand).getMBB())) {
          Phi.removeOperand(Operand);
          Phi.removeOperand(Operand - 1);
        }
      }
      MachineInstrBuilder(MF, Phi).addReg(Result).addMBB(&Head);
    }

    Instructions.removeBranch(Head);
    while (!Head.succ_empty())
      Head.removeSuccessor(Head.succ_begin());
    for (MachineBasicBlock *Side : Found.Sides)
      if (Side != &Head)
        hoist(*Side, Head);
    Writer.appendTo(Head);
    Head.addSuccessor(&Join, BranchProbability::getOne());
    Instructions.insertUnconditionalBranch(Head, &Join, Place);
    if (Join.pred_size() == 1 && !isEnteredFromElsewhere(Join) &&
        !Join.sizeWithoutDebugLargerThan(2 * LongestSide) &&
        (Join.succ_empty() || Head.isLayoutSuccessor(&Join) || !Join.canFallThrough()))
      absorb(Head, Join);
  }

  // What a debugger is told of a way that was not taken would be wrong.
  void hoist(MachineBasicBlock &Side, MachineBasicBlock &Head) {
    Instructions.removeBranch(Side);
    for (MachineInstr &Each : make_early_inc_range(Side)) {
      if (Each.isDebugValue())
        Each.setDebugValueUndef();
      else if (Each.isDebugInstr())
        Each.eraseFromParent();
      else
        Each.setDebugLoc(DebugLoc());
    }
    for (MachineInstr &Each : Side)
      Each.clearKillInfo();
    Head.splice(Head.end(), &Side, Side.begin(), Side.end());
    Side.removeSuccessor(Side.succ_begin());
    Side.eraseFromParent();
  }

  // This lets a branch around the whole be converted in turn.
  void absorb(MachineBasicBlock &Head, MachineBasicBlock &Join) {
    Instructions.removeBranch(Head);
    for (MachineInstr &Phi : make_early_inc_range(Join.phis())) {
      BuildMI(&Head, Phi.getDebugLoc(), Instructions.get(TargetOpcode::COPY),
              Phi.getOperand(0).getReg())
          .addReg(Phi.getOperand(1).getReg());
      Phi.eraseFromParent();
    }
    Head.splice(Head.end(), &Join, Join.begin(), Join.end());
    Head.removeSuccessor(&Join);
    Head.transferSuccessorsAndUpdatePHIs(&Join);
    Join.eraseFromParent();
  }

  MachineFunction &MF;
  const TargetInstrInfo &Instructions;
  Opcodes &Known;
  const Isa &Target;
  double Price, Room, Spent = 0;
};

struct ConvertBranches : SealPass {
  static inline char ID;
  ConvertBranches() : SealPass(ID) {}

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.addRequired<LazyMachineBlockFrequencyInfoPass>();
    SealPass::getAnalysisUsage(Usage);
  }

  Opcodes Known;

  bool runOnMachineFunction(MachineFunction &MF) override {
    const TargetInstrInfo &Instructions = *MF.getSubtarget().getInstrInfo();
    if (!SelectsOption || !Tuning::appliesTo(MF.getFunction()) ||
        none_of(MF, [&](MachineBasicBlock &Block) { return findDiamond(Block, Instructions); }))
      return false;
    const Frequencies Runs(MF, getAnalysis<LazyMachineBlockFrequencyInfoPass>().getBFI());
    Converter Function(MF, Known);
    unsigned Converted = 0;
    // A conversion removes only blocks that its head dominates, and those come before the head.
    for (MachineBasicBlock *Head : SmallVector<MachineBasicBlock *>(post_order(&MF))) {
      const std::optional<Diamond> Found = findDiamond(*Head, Instructions);
      const DebugLoc Place = Head->findBranchDebugLoc();
      if (!Found || !Function.convert(*Found, Runs.of(*Head)))
        continue;
      ++Converted;
      remarks().emit([&] {
        return MachineOptimizationRemark(DEBUG_TYPE, "Converted", Place, Head)
               << ore::NV("Function", MF.getName()) << ": converted a branch to selects";
      });
    }
    Tuning(MF.getFunction()).spend(Function.spent());
    NumConverted += Converted;
    return Converted != 0;
  }
};

const RegisterPass<ConvertBranches> Registration("seal-convert-branches",
                                                 "Convert short branches to selects");

} // namespace

char &ConvertBranchesID = ConvertBranches::ID;

} // namespace seal
