#include "Streamer.h"

#include "Marks.h"
#include "Options.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCAssembler.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCSymbolELF.h"
#include "llvm/Support/Casting.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace seal {
namespace {

// A smaller alignment may be the stride of a table, which an IV slot would overrun.
constexpr uint64_t SmallestFixingAlignment = 32;
constexpr unsigned ShortestTable = 3;
// The most that Clang asks of a section of code, unless told otherwise.
constexpr uint64_t UsualSectionAlignment = 16;

bool isFunction(const MCSymbol &Symbol) {
  return static_cast<const MCSymbolELF &>(Symbol).getType() == ELF::STT_FUNC;
}

unsigned sectionFlags(const MCSection *Section) {
  return Section != nullptr ? static_cast<const MCSectionELF *>(Section)->getFlags() : 0;
}

} // namespace

Streamer::Streamer(const Isa &Target, std::unique_ptr<MCInstrInfo> Instructions, MCContext &Context,
                   std::unique_ptr<MCAsmBackend> Backend, std::unique_ptr<MCObjectWriter> Writer,
                   std::unique_ptr<MCCodeEmitter> Emitter)
    : MCELFStreamer(Context, std::move(Backend), std::move(Writer), std::move(Emitter)),
      Target(Target), Instructions(std::move(Instructions)),
      Names{*this->Instructions, *Context.getRegisterInfo()}, Offsets(Context, Target, Names),
      Subtarget(Context.getSubtargetInfo()) {}

// Null wherever there is nothing to follow.
Streamer::Flow *Streamer::flow() {
  const MCSectionSubPair Section = getCurrentSection();
  if (Nested || SchemeOption != Scheme::Stream ||
      (sectionFlags(Section.first) & ELF::SHF_EXECINSTR) == 0)
    return nullptr;
  std::unique_ptr<Flow> &State = Flows[Section];
  if (!State)
    State = std::make_unique<Flow>();
  return State.get();
}

void Streamer::refuse(const Twine &What) { refuseStatement(getContext(), getStartTokLoc(), What); }

void Streamer::refuseIfShifted(const Flow &State) {
  if (State.Shifted)
    refuse(Twine("code that is found by its offset, because a jump or IV slot was added before it; "
                 "place it with .org") +
           (slotBytes() != 0 ? ", with room for slots, or use -fseal-iv=pc" : ""));
}

MCSymbol *Streamer::placeLabel() {
  MCSymbol *Label = getContext().createTempSymbol();
  MCELFStreamer::emitLabel(Label);
  return Label;
}

void Streamer::map(Flow &State, bool AsCode) {
  if (!Target.CodeMappingSymbol.empty() && std::exchange(State.MappedAsCode, AsCode) != AsCode)
    MCELFStreamer::emitLabel(getContext().createLocalSymbol(AsCode ? Target.CodeMappingSymbol
                                                                   : Target.DataMappingSymbol));
}

void Streamer::closeCode(Flow &State) {
  if (const MCSymbol *Begin = std::exchange(State.CodeBegin, nullptr))
    Entries.add(slotBytes() != 0 ? Record::CodeWithSlots : Record::Code, *Begin, *placeLabel());
}

void Streamer::beginInstruction(Flow &State) {
  map(State, true);
  if (State.CodeBegin == nullptr)
    State.CodeBegin = placeLabel();
  for (const MCSymbol *Label : State.Labels)
    Entries.add(Record::Start, *Label, *Label);
  if (State.By != Reach::Falling && !State.HasSlot && slotBytes() != 0) {
    for (unsigned Bytes = 0; Bytes < slotBytes(); Bytes += Target.Nop.size())
      appendContents({Target.Nop.data(), Target.Nop.size()});
    State.Shifted = true;
    const MCSymbol *Body = placeLabel();
    PastSlot[State.Here] = Body;
    for (const MCSymbol *Label : State.Labels)
      PastSlot[Label] = Body;
  }
  State.Labels.clear();
  State.Here = nullptr;
  State.FollowsCode = true;
  State.LabelsBeforePadding = State.AtFunction = State.HasSlot = false;
  State.DeadBytes = 0;
}

void Streamer::endInstruction(Flow &State, const Transfer &Kind) {
  Reach Next = Reach::Falling;
  if (Kind.Effect == Transfer::Jump || Kind.Effect == Transfer::Call)
    Next = Kind.Effect == Transfer::Call ? Reach::Return : Reach::Never;
  if (Kind.DelaySlot) {
    State.By = Reach::Falling;
    State.AfterDelaySlot = Next;
  } else {
    State.By = std::exchange(State.AfterDelaySlot, std::nullopt).value_or(Next);
  }
}

// Leaves it to the caller to place the label.
void Streamer::jumpTo(Flow &State, MCSymbol &Label) {
  const SaveAndRestore Guard(Nested, true);
  beginInstruction(State);
  for (const MCInst &Inst :
       Target.makeJump(Names, *Subtarget, MCSymbolRefExpr::create(&Label, getContext())))
    MCELFStreamer::emitInstruction(Inst, *Subtarget);
  State.By = Reach::Jump;
  State.Shifted = true;
}

// `j .` and `name = .` refer to a label that the assembler placed without telling whether it is
// a target. They get a new one, after a jump.
const MCExpr *Streamer::restartAtDot(Flow &State, const MCExpr *Value) {
  if (State.Here == nullptr || OffsetChecker::labelOf(*Value) != State.Here)
    return Value;
  MCSymbol *Label = getContext().createTempSymbol();
  BranchTargets.insert(Label);
  emitLabel(Label, SMLoc());
  return MCSymbolRefExpr::create(Label, getContext());
}

// A label on a superblock points at its slot, but %pcrel_lo wants the auipc behind that.
void Streamer::skipSlotsInOperands(MCInst &Inst) {
  for (MCOperand &Operand : Inst) {
    const auto *Wrapped = Operand.isExpr() ? dyn_cast<MCSpecifierExpr>(Operand.getExpr()) : nullptr;
    const MCSymbol *Label = Wrapped != nullptr ? OffsetChecker::labelOf(*Wrapped) : nullptr;
    if (Label == nullptr || !PastSlot.contains(Label) || Target.InstructionSpecifier.empty())
      continue;
    std::string Text;
    raw_string_ostream Printed(Text);
    getContext().getAsmInfo()->printExpr(Printed, *Wrapped);
    if (StringRef(Text).starts_with(Target.InstructionSpecifier))
      Operand.setExpr(
          MCSpecifierExpr::create(PastSlot[Label], Wrapped->getSpecifier(), getContext()));
  }
}

void Streamer::checkWritten(Flow &State, MCInst &Inst, const Transfer &Kind) {
  if (State.AtFunction)
    Offsets.forgetRegisters();
  Offsets.checkInstruction(Inst, Kind, getStartTokLoc());
  if (Kind.Effect == Transfer::ConditionalCall)
    refuse(
        "a conditional call, whose return point is also fallen into; branch around a plain call");
  if (State.By == Reach::InData)
    refuse(
        "data that runs into an instruction; move it to .rodata, or, if it encodes instructions, "
        "declare the label before it a function with .type");

  const MCSymbol *Destination = nullptr;
  if (Kind.TargetOperand >= 0 && Inst.getOperand(Kind.TargetOperand).isExpr()) {
    MCOperand &Operand = Inst.getOperand(Kind.TargetOperand);
    Operand.setExpr(restartAtDot(State, Operand.getExpr()));
    Destination = OffsetChecker::labelOf(*Operand.getExpr());
    BranchTargets.insert(Destination);
  }
  if (State.AfterDelaySlot)
    return;
  const bool Lone = Kind.Effect == Transfer::Jump && Destination != nullptr &&
                    !is_contained(State.Labels, Destination) && !State.AtFunction &&
                    (State.By == Reach::Never || State.By == Reach::Label);
  State.LoneJumps = Lone ? State.LoneJumps + 1 : 0;
  if (State.LoneJumps == ShortestTable && slotBytes() != 0)
    refuse(
        "a table of jumps with IV slots, which do not fit between its entries; use -fseal-iv=pc");
}

// Nothing runs a nop that follows a jump, unless it is an entry of a table. Where a jump is no
// longer than a nop, it becomes one to the next entry, and works in either case.
void Streamer::emitUnreachedNop(Flow &State, const MCInst &Inst) {
  MCSymbol *Next = getContext().createTempSymbol();
  if (slotBytes() != 0 ||
      Target.makeJump(Names, *Subtarget, MCSymbolRefExpr::create(Next, getContext())).size() > 1)
    return emitDeadBytes(Target.Nop.size(),
                         [&] { MCELFStreamer::emitInstruction(Inst, *Subtarget); });
  const uint64_t DeadBytes = State.DeadBytes + Target.Nop.size();
  const bool Shifted = State.Shifted;
  jumpTo(State, *Next);
  MCELFStreamer::emitLabel(Next);
  State.By = Reach::Never;
  State.Shifted = Shifted;
  State.DeadBytes = DeadBytes;
}

void Streamer::emitInstruction(const MCInst &Original, const MCSubtargetInfo &STI) {
  Flow *State = flow();
  if (State == nullptr)
    return MCELFStreamer::emitInstruction(Original, STI);
  Subtarget = &STI;
  MCInst Inst = Original;
  const Transfer Kind = Target.classify(Names, Inst);

  State->EndsWritten = isWritten();
  if (isWritten()) {
    if (State->By == Reach::Never && State->FollowsCode && isNop(Inst, STI))
      return emitUnreachedNop(*State, Inst);
    checkWritten(*State, Inst, Kind);
    if (State->By == Reach::Never)
      refuseIfShifted(*State);
  } else {
    Offsets.forgetRegisters();
    if (Kind.Effect == Transfer::Conditional && Inst.getOperand(Kind.TargetOperand).isExpr())
      CompiledTargets.insert(
          OffsetChecker::labelOf(*Inst.getOperand(Kind.TargetOperand).getExpr()));
  }

  skipSlotsInOperands(Inst);
  beginInstruction(*State);
  {
    const SaveAndRestore Guard(Nested, true);
    MCELFStreamer::emitInstruction(Inst, STI);
  }
  endInstruction(*State, Kind);
}

bool Streamer::isNop(const MCInst &Inst, const MCSubtargetInfo &STI) {
  SmallString<8> Bytes;
  SmallVector<MCFixup, 1> Fixups;
  getAssembler().getEmitter().encodeInstruction(Inst, Bytes, Fixups, STI);
  return Bytes == Target.Nop || Bytes == Target.ShortNop;
}

// Whether the label may be a target that the passes have not dealt with.
bool Streamer::isEntry(const MCSymbol &Symbol, SMLoc Loc) {
  if (isFunction(Symbol) || BranchTargets.contains(&Symbol))
    return true;
  if (!Loc.isValid())
    return false;
  CompilerWrote |= isMark(Symbol, StartMark);
  const auto Marks = {"tmp",       "func_begin",       "func_end",      "pcrel_hi",
                      "exception", SlotEndMark.data(), BlockMark.data()};
  return !CompilerWrote || none_of(Marks, [&](StringRef Mark) { return isMark(Symbol, Mark); });
}

void Streamer::emitLabel(MCSymbol *Symbol, SMLoc Loc) {
  Blocks.addLabel(*Symbol, getCurrentSectionOnly());
  Flow *State = flow();
  if (State == nullptr || State->AfterDelaySlot)
    return MCELFStreamer::emitLabel(Symbol, Loc);

  const bool Entry = isEntry(*Symbol, Loc);
  if (Entry && State->By == Reach::Falling) {
    // The jump names a label of its own, since this one may be weak.
    MCSymbol *Own = getContext().createTempSymbol();
    jumpTo(*State, *Own);
    MCELFStreamer::emitLabel(Own);
  }
  MCELFStreamer::emitLabel(Symbol, Loc);
  State->HasSlot |= isMark(*Symbol, SlotMark);
  // Lengthening a branch makes a start after the passes have marked theirs.
  if (!Entry && !isMark(*Symbol, StartMark) && !CompiledTargets.contains(Symbol)) {
    State->Here = Symbol;
    return;
  }

  if (State->By == Reach::Never || State->By == Reach::InData) {
    // One dead nop is what `j x; nop` leaves when the assembler fills the delay slot itself.
    if (isWritten() && State->DeadBytes > Target.Nop.size())
      refuseIfShifted(*State);
    State->Shifted &= State->DeadBytes > Target.Nop.size();
    State->By = Reach::Label;
  }
  if (std::exchange(State->LabelsBeforePadding, false))
    State->Labels.clear(); // they ended what came before
  State->Labels.push_back(Symbol);
  State->AtFunction |= isFunction(*Symbol);
}

void Streamer::emitAssignment(MCSymbol *Symbol, const MCExpr *Value) {
  Flow *State = isWritten() && !CompilerWrote ? flow() : nullptr;
  MCELFStreamer::emitAssignment(Symbol, State != nullptr ? restartAtDot(*State, Value) : Value);
}

// Bytes that execution runs into, or that open a function, encode instructions. Others are data.
void Streamer::emitData(function_ref<void()> Emit) {
  Flow *State = flow();
  const SaveAndRestore Guard(Nested, true);
  if (State == nullptr)
    return Emit();
  const bool AtMark = !State->Labels.empty() && isMark(*State->Labels.back(), StartMark);
  const bool AfterCall = State->By == Reach::Return && State->Labels.empty();
  const bool InLoop =
      State->By == Reach::Jump && all_of(State->Labels, std::mem_fn(&MCSymbol::isTemporary));
  if (State->By == Reach::Falling || State->AtFunction || AtMark ||
      (AfterCall && !State->EndsWritten) || InLoop) {
    for (const MCSymbol *Label : InLoop ? State->Labels : decltype(State->Labels)())
      Offsets.forbidAddress(*Label, getStartTokLoc());
    beginInstruction(*State);
    Emit();
    State->EndsWritten = isWritten();
    return endInstruction(*State, {});
  }
  if (State->By == Reach::Jump || AfterCall)
    refuse(AmbiguousBytes);
  closeCode(*State);
  map(*State, false);
  State->Labels.clear();
  State->By = Reach::InData;
  Emit();
}

void Streamer::emitBytes(StringRef Data) {
  emitData([&] { MCELFStreamer::emitBytes(Data); });
}

void Streamer::emitValueImpl(const MCExpr *Value, unsigned Size, SMLoc Loc) {
  // Only the signer knows whether a label from another file is in the code.
  const bool Loaded = (sectionFlags(getCurrentSectionOnly()) & ELF::SHF_ALLOC) != 0;
  if (isWritten() && Loaded && SchemeOption == Scheme::Stream)
    if (const MCSymbol *Base = OffsetChecker::baseOfOffset(*Value))
      Entries.add(Record::Offset, *placeLabel(), *Base);
  emitData([&] { MCELFStreamer::emitValueImpl(Value, Size, Loc); });
}

void Streamer::emitDeadBytes(uint64_t Bytes, function_ref<void()> Emit) {
  flow()->DeadBytes += Bytes;
  emitPadding(false, Emit);
}

void Streamer::emitFill(const MCExpr &NumBytes, uint64_t FillValue, SMLoc Loc) {
  const auto Emit = [&] { MCELFStreamer::emitFill(NumBytes, FillValue, Loc); };
  const Flow *State = flow();
  const auto *Constant = dyn_cast<MCConstantExpr>(&NumBytes);
  if (Constant == nullptr) // as in `.space 0x180 - (. - base)`
    emitPadding(true, Emit);
  else if (State != nullptr && State->By == Reach::Never)
    emitDeadBytes(Constant->getValue(), Emit);
  else
    emitData(Emit);
}

// Padding is no part of any superblock: whatever would run into it jumps over it.
void Streamer::emitPadding(bool FixesPosition, function_ref<void()> Emit) {
  Flow *State = flow();
  if (State == nullptr || State->AfterDelaySlot)
    return Emit();
  MCSymbol *After = nullptr;
  if (State->By == Reach::Falling || State->By == Reach::Return || State->By == Reach::Jump) {
    After = getContext().createTempSymbol();
    jumpTo(*State, *After);
  }
  closeCode(*State);
  {
    const SaveAndRestore Guard(Nested, true);
    const MCSymbol *Begin = placeLabel();
    Emit();
    Entries.add(Record::Padding, *Begin, *placeLabel());
  }
  if (After != nullptr)
    MCELFStreamer::emitLabel(After);
  // A label right after the padding may well name data, so the jump does not count.
  State->By = State->Labels.empty() && After == nullptr ? Reach::Never : Reach::Label;
  State->LabelsBeforePadding = true;
  if (FixesPosition) {
    State->Shifted = State->FollowsCode = false;
    State->DeadBytes = State->LoneJumps = 0;
  }
}

void Streamer::emitAlignment(Align Alignment, function_ref<void()> Emit) {
  const Flow *State = flow();
  if (State != nullptr && State->By != Reach::InData &&
      Alignment.value() <= Target.alignment(*Subtarget)) {
    const SaveAndRestore Guard(Nested, true);
    return Emit(); // which adds nothing
  }
  emitPadding(Alignment.value() >= SmallestFixingAlignment, Emit);
}

void Streamer::emitValueToAlignment(Align Alignment, int64_t Fill, uint8_t FillLen,
                                    unsigned MaxBytes) {
  emitAlignment(Alignment,
                [&] { MCELFStreamer::emitValueToAlignment(Alignment, Fill, FillLen, MaxBytes); });
}

void Streamer::emitCodeAlignment(Align Alignment, const MCSubtargetInfo *STI, unsigned MaxBytes) {
  Subtarget = STI;
  emitAlignment(Alignment, [&] { MCELFStreamer::emitCodeAlignment(Alignment, STI, MaxBytes); });
}

void Streamer::emitValueToOffset(const MCExpr *Offset, unsigned char Value, SMLoc Loc) {
  emitPadding(true, [&] { MCELFStreamer::emitValueToOffset(Offset, Value, Loc); });
}

void Streamer::emitELFSize(MCSymbol *Symbol, const MCExpr *Value) {
  if (isFunction(*Symbol))
    Blocks.endFunction([&] { return placeLabel(); });
  MCELFStreamer::emitELFSize(Symbol, Value);
}

// A section that runs off its end goes on, as before, in whatever the linker puts next. Assembly
// may mean to, so its end is aligned, lest the added jump make the linker leave a gap there.
void Streamer::finishImpl() {
  for (auto &[Section, State] : Flows) {
    switchSection(Section.first, Section.second);
    const bool Falls = State->By == Reach::Falling;
    if (State->EndsWritten && !CompilerWrote && (Falls || State->By == Reach::Return)) {
      emitCodeAlignment(Align(UsualSectionAlignment), Subtarget, 0);
      if (const MCSymbol *End = placeLabel(); Falls)
        Entries.add(Record::RunsOn, *End, *End);
    } else if (Falls) {
      MCSymbol *End = getContext().createTempSymbol();
      jumpTo(*State, *End);
      MCELFStreamer::emitLabel(End);
    }
    closeCode(*State);
  }
  Offsets.checkAddresses();
  Entries.emit(*this);
  Blocks.emit(*this);
  MCELFStreamer::finishImpl();
}

} // namespace seal
