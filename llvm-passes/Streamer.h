// Machine passes see neither assembly files nor the inside of inline assembly. Everything does pass
// through the object streamer, so this one follows each section as the hardware would, and
//
//  1. puts a jump before each written label that would be fallen into, and before padding;
//  2. puts an IV slot before each superblock that the passes left without one;
//  3. refuses what depends on the offsets that 1 and 2 change;
//  4. writes the record for the signer, and the block map for profiles.
//
// It works in one pass, so it cannot know which labels will be jumped to, and assumes all are.
#pragma once

#include "BlockMap.h"
#include "OffsetChecker.h"
#include "Record.h"

#include "llvm/MC/MCObjectStreamer.h"
// finishImpl is the only call that comes after the last statement, and this header makes it final.
#define final override // NOLINT(clang-diagnostic-keyword-macro)
#include "llvm/MC/MCELFStreamer.h"
#undef final

namespace seal {

class Streamer final : public llvm::MCELFStreamer {
public:
  Streamer(const Isa &Target, std::unique_ptr<llvm::MCInstrInfo> Instructions,
           llvm::MCContext &Context, std::unique_ptr<llvm::MCAsmBackend> Backend,
           std::unique_ptr<llvm::MCObjectWriter> Writer,
           std::unique_ptr<llvm::MCCodeEmitter> Emitter);

  void emitInstruction(const llvm::MCInst &Inst, const llvm::MCSubtargetInfo &STI) override;
  void emitLabel(llvm::MCSymbol *Symbol, llvm::SMLoc Loc) override;
  void emitAssignment(llvm::MCSymbol *Symbol, const llvm::MCExpr *Value) override;
  void emitBytes(llvm::StringRef Data) override;
  void emitValueImpl(const llvm::MCExpr *Value, unsigned Size, llvm::SMLoc Loc) override;
  void emitFill(const llvm::MCExpr &NumBytes, uint64_t FillValue, llvm::SMLoc Loc) override;
  void emitValueToAlignment(llvm::Align Alignment, int64_t Fill, uint8_t FillLen,
                            unsigned MaxBytes) override;
  void emitCodeAlignment(llvm::Align Alignment, const llvm::MCSubtargetInfo *STI,
                         unsigned MaxBytes) override;
  void emitValueToOffset(const llvm::MCExpr *Offset, unsigned char Value, llvm::SMLoc Loc) override;
  void emitELFSize(llvm::MCSymbol *Symbol, const llvm::MCExpr *Value) override;
  void finishImpl() override;

private:
  /// How the hardware can come to the current position.
  enum class Reach : uint8_t {
    Never,   ///< It follows a jump, or padding.
    Label,   ///< Only by a jump to a label here.
    Return,  ///< By the return from a call.
    Jump,    ///< By a jump that this streamer added.
    Falling, ///< From the instruction before.
    InData,
  };

  struct Flow {
    Reach By = Reach::Never;
    std::optional<Reach> AfterDelaySlot;
    llvm::MCSymbol *CodeBegin = nullptr;              ///< Of the open range of code.
    llvm::MCSymbol *Here = nullptr;                   ///< A label that the assembler made for `.`.
    llvm::SmallVector<const llvm::MCSymbol *> Labels; ///< That wait for their first instruction.
    bool LabelsBeforePadding = false;
    bool FollowsCode = false; ///< With no padding in between that fixes a position.
    bool EndsWritten = false; ///< The latest instruction is from assembly.
    unsigned LoneJumps = 0;   ///< Superblocks in a row that are one jump each.
    bool AtFunction = false;
    bool HasSlot = false;
    bool Shifted = false;   ///< Bytes were added since the last position that the source fixes.
    uint64_t DeadBytes = 0; ///< Of padding whose size the source spells out.
    std::optional<bool> MappedAsCode;
  };

  Flow *flow();
  bool isWritten() const { return getStartTokLoc().isValid(); }
  bool isEntry(const llvm::MCSymbol &Symbol, llvm::SMLoc Loc);
  bool isNop(const llvm::MCInst &Inst, const llvm::MCSubtargetInfo &STI);
  void refuse(const llvm::Twine &What);
  void refuseIfShifted(const Flow &State);

  llvm::MCSymbol *placeLabel();
  void map(Flow &State, bool AsCode);
  void beginInstruction(Flow &State);
  void endInstruction(Flow &State, const Transfer &Kind);
  void closeCode(Flow &State);
  void jumpTo(Flow &State, llvm::MCSymbol &Label);
  const llvm::MCExpr *restartAtDot(Flow &State, const llvm::MCExpr *Value);
  void checkWritten(Flow &State, llvm::MCInst &Inst, const Transfer &Kind);
  void emitUnreachedNop(Flow &State, const llvm::MCInst &Inst);
  void skipSlotsInOperands(llvm::MCInst &Inst);
  void emitData(llvm::function_ref<void()> Emit);
  void emitPadding(bool FixesPosition, llvm::function_ref<void()> Emit);
  void emitDeadBytes(uint64_t Bytes, llvm::function_ref<void()> Emit);
  void emitAlignment(llvm::Align Alignment, llvm::function_ref<void()> Emit);

  // The MIPS target streamer takes any streamer for its own subclass of MCELFStreamer, which
  // LLVM does not export, and walks two vectors there. Zeros read as empty vectors.
  [[maybe_unused]] std::array<void *, 32> TargetSubclassMembers{};

  const Isa &Target;
  std::unique_ptr<llvm::MCInstrInfo> Instructions;
  InstructionNames Names;
  OffsetChecker Offsets;
  const llvm::MCSubtargetInfo *Subtarget;
  llvm::MapVector<llvm::MCSectionSubPair, std::unique_ptr<Flow>> Flows;
  llvm::DenseSet<const llvm::MCSymbol *> BranchTargets, CompiledTargets;
  llvm::DenseMap<const llvm::MCSymbol *, const llvm::MCSymbol *> PastSlot;
  Record Entries;
  BlockMap Blocks;
  bool Nested = false;        ///< Inside one of our own calls to the base class.
  bool CompilerWrote = false; ///< This assembly file came from our passes.
};

} // namespace seal
