// With `inline` and `mixed` IVs, the hardware reads the IV from the first 12 bytes of a superblock
// (Hiscock et al., section IV-D2). This pass makes room for the signer to write it, at each start
// and at each return point. The room is filled with nops, so that a plain ELF still runs:
//
//     start: jal f              start: nop; nop; nop
//            jr  $ra     =>            jal f
//                                      nop; nop; nop
//                                      jr  $ra
//
// The streamer does the same for assembly, and for the starts that later passes make.

#include "Isa.h"
#include "Options.h"
#include "Passes.h"

#include "llvm/ADT/Statistic.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

#define DEBUG_TYPE "seal-iv-slots"

ALWAYS_ENABLED_STATISTIC(NumSlots, "IV slots laid out");

namespace seal {
namespace {

struct LayOutIvSlots : SealPass {
  static inline char ID;
  LayOutIvSlots() : SealPass(ID) {}

  // RISC-V has no insertNoop. Looked up once, since the search is by name.
  std::optional<std::pair<unsigned, MCRegister>> Nop;

  void insertSlot(MachineBasicBlock &Block, MachineBasicBlock::iterator Before) {
    const TargetMachine &Machine = Block.getParent()->getTarget();
    if (!Nop) {
      const Isa &Target = *findIsa(Machine.getTargetTriple());
      const InstructionNames Names{*Machine.getMCInstrInfo(), *Machine.getMCRegisterInfo()};
      Nop = {Names.opcode(Target.NopOpcode), Names.reg(Target.ZeroRegister)};
    }
    const TargetInstrInfo &Instructions = *Block.getParent()->getSubtarget().getInstrInfo();
    const auto [Opcode, Zero] = *Nop;
    insertMark(Block, Before, SlotMark);
    for (unsigned Bytes = 0; Bytes < slotBytes();
         Bytes += Instructions.getInstSizeInBytes(*std::prev(Before)))
      BuildMI(Block, Before, DebugLoc(), Instructions.get(Opcode), Zero).addReg(Zero).addImm(0);
    insertMark(Block, Before, SlotEndMark);
  }

  // A slot goes right before the next real instruction, so that every label on the way, such as a
  // landing pad's, points at it, and starts that share an address share a slot.
  bool runOnMachineFunction(MachineFunction &MF) override {
    unsigned Slots = 0;
    bool Owed = false;
    for (MachineBasicBlock &Block : MF) {
      Owed |= startsSuperblock(Block);
      for (MachineInstr &Instruction : Block) {
        if (takesNoSpace(Instruction))
          continue;
        // Assembly may begin with labels, and nothing but terminators may follow a terminator.
        const bool LeftToStreamer =
            Instruction.isInlineAsm() ||
            (Instruction.isTerminator() &&
             MachineBasicBlock::iterator(Instruction) != Block.getFirstTerminator());
        if (Owed && !LeftToStreamer) {
          insertSlot(Block, Instruction);
          ++Slots;
        }
        Owed = !continuesKeystream(Instruction);
      }
    }
    NumSlots += Slots;
    remarks().emit([&] {
      return MachineOptimizationRemark(DEBUG_TYPE, "LaidOut", MF.getFunction().getSubprogram(),
                                       &MF.front())
             << ore::NV("Function", MF.getName()) << ": " << ore::NV("Slots", Slots)
             << " IV slots take " << ore::NV("Bytes", Slots * slotBytes()) << " bytes";
    });
    return Slots != 0;
  }
};

const RegisterPass<LayOutIvSlots> Registration("seal-lay-out-iv-slots",
                                               "Make room for IVs in the code");

} // namespace

char &LayOutIvSlotsID = LayOutIvSlots::ID;

} // namespace seal
