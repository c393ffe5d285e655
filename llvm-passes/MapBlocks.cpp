// `seal run --profile` sees addresses, and the compiler needs counts for named blocks. These passes
// label each machine block with its name, and the streamer collects the labels in the block map.
// They change no instruction.
//
// One block of IR may become many machine blocks. Only the first, and any copy of that, bears the
// name, so the first pass notes which that is while it still shows.

#include "BlockMap.h"
#include "BlockNames.h"
#include "Passes.h"

using namespace llvm;

namespace seal {
namespace {

struct NoteFirstBlocks : MachineFunctionPass {
  static inline char ID;
  NoteFirstBlocks() : MachineFunctionPass(ID) {}

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }

  // A block's ID is otherwise unused on these targets, and no pass is moved by it.
  bool runOnMachineFunction(MachineFunction &MF) override {
    SmallPtrSet<const BasicBlock *, 32> Seen;
    for (MachineBasicBlock &Block : MF)
      if (Block.getBasicBlock() != nullptr && Seen.insert(Block.getBasicBlock()).second &&
          !Block.getBBID())
        Block.setBBID({static_cast<unsigned>(Block.getNumber()), 0});
    return false;
  }
};

struct LabelBlocks : MachineFunctionPass {
  static inline char ID;
  LabelBlocks() : MachineFunctionPass(ID) {}

  static void label(MachineBasicBlock &Block, const BlockMap::Entry &Entry) {
    insertMark(Block, std::next(Block.begin(), startsSuperblock(Block) ? 1 : 0),
               BlockMap::markFor(Entry));
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    const std::optional<FunctionKey> Key = keyOf(MF.getFunction());
    if (!Key)
      return false;
    for (MachineBasicBlock &Block : MF) {
      const std::optional<BlockName> Name = Block.getBBID() && Block.getBasicBlock() != nullptr
                                                ? nameOf(*Block.getBasicBlock())
                                                : std::nullopt;
      if (Name && (Name->Index != 0 || Name->Function != *Key))
        label(Block, {BlockMap::Named, Name->Function, Name->Index});
      else if (!Block.isEntryBlock())
        label(Block, {BlockMap::Unnamed});
    }
    for (const BasicBlock &Block : MF.getFunction())
      if (const std::optional<BlockName> Name = nameOf(Block); Name && Name->Hidden)
        label(MF.front(), {BlockMap::Hidden, Name->Function, Name->Index});
    label(MF.front(), {BlockMap::Begin, *Key});
    return true;
  }
};

const RegisterPass<NoteFirstBlocks> Note("seal-note-first-blocks", "Note which blocks bear a name");
const RegisterPass<LabelBlocks> Label("seal-label-blocks", "Label blocks for the block map");

} // namespace

char &NoteFirstBlocksID = NoteFirstBlocks::ID;
char &LabelBlocksID = LabelBlocks::ID;

} // namespace seal
