#include "OffsetChecker.h"

#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCSymbol.h"
#include "llvm/Support/Casting.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace seal {
namespace {

constexpr StringLiteral WayOut =
    "; give each target a label, and reach it by that label or through a table of "
    "labels";

bool isNonZeroNumber(const MCOperand &Operand) { return Operand.isImm() && Operand.getImm() != 0; }

} // namespace

void refuseStatement(MCContext &Context, SMLoc Place, const Twine &What) {
  const std::string Message = ("-fseal=stream cannot seal " + What + ", or use -fseal=line").str();
  const SourceMgr *Sources = Context.getSourceManager();
  if (Sources == nullptr) // inline assembly
    return Context.reportError(Place, Message);
  // Only the parser's handler knows which line of a .S file this was before preprocessing, but only
  // reportError makes the assembly fail. So one prints, and the other is kept quiet.
  Context.setDiagnosticHandler([](auto &&...) {});
  Context.reportError(Place, Message);
  Context.setDiagnosticHandler(
      [](const SMDiagnostic &Problem, auto &&...) { Problem.print(nullptr, errs()); });
  Sources->PrintMessage(Place, SourceMgr::DK_Error, Message);
}

const MCSymbol *OffsetChecker::labelOf(const MCExpr &Value) {
  if (const auto *Wrapped = dyn_cast<MCSpecifierExpr>(&Value))
    return labelOf(*Wrapped->getSubExpr());
  if (const auto *Sum = dyn_cast<MCBinaryExpr>(&Value)) { // MIPS macros add a zero
    const auto *Offset = dyn_cast<MCConstantExpr>(Sum->getRHS());
    const bool AddsNothing =
        Sum->getOpcode() == MCBinaryExpr::Add && Offset != nullptr && Offset->getValue() == 0;
    return AddsNothing ? labelOf(*Sum->getLHS()) : nullptr;
  }
  const auto *Reference = dyn_cast<MCSymbolRefExpr>(&Value);
  if (Reference == nullptr)
    return nullptr;
  const MCSymbol &Symbol = Reference->getSymbol();
  return Symbol.isVariable() ? labelOf(*Symbol.getVariableValue()) : &Symbol;
}

// Loads, moves, the halves of a label's address and reads of system registers compute nothing.
bool OffsetChecker::computes(const MCInst &Inst) const {
  const MCInstrDesc &Description = Names.describe(Inst);
  if (Description.mayLoad() || Description.hasUnmodeledSideEffects() || Description.isCall())
    return false;
  unsigned Sources = 0;
  bool Number = false;
  for (const MCOperand &Operand : drop_begin(Inst)) {
    if (Operand.isReg() ? Computed.contains(Operand.getReg())
                        : Operand.isExpr() && labelOf(*Operand.getExpr()) == nullptr)
      return true;
    Sources += Operand.isReg() && Operand.getReg() != Zero ? 1 : 0;
    Number |= isNonZeroNumber(Operand);
  }
  return Sources > 1 || (Sources == 1 && Number);
}

void OffsetChecker::checkInstruction(const MCInst &Inst, const Transfer &Kind, SMLoc Place) {
  if (Kind.TargetOperand >= 0) {
    const MCOperand &Target = Inst.getOperand(Kind.TargetOperand);
    if (!Target.isExpr() || labelOf(*Target.getExpr()) == nullptr)
      refuseStatement(Context, Place, "a branch that counts bytes" + WayOut);
  } else if (Kind.RegisterOperand >= 0) {
    if (Computed.contains(Inst.getOperand(Kind.RegisterOperand).getReg()) ||
        any_of(Inst, isNonZeroNumber))
      refuseStatement(Context, Place, "a jump to a computed address" + WayOut);
  }
  if (Kind.Effect == Transfer::Jump && Kind.RegisterOperand >= 0)
    forgetRegisters(); // what follows a return is another routine
  for (const MCOperand &Operand : Inst) {
    if (!Operand.isExpr() || Kind.Effect != Transfer::None)
      continue;
    const auto *Wrapped = dyn_cast<MCSpecifierExpr>(Operand.getExpr());
    const MCExpr &Address = Wrapped != nullptr ? *Wrapped->getSubExpr() : *Operand.getExpr();
    Addressed.insert(labelOf(Address));
    Addressed.insert(baseOfOffset(Address));
  }
  if (Names.describe(Inst).getNumDefs() == 0 || Inst.getNumOperands() == 0 ||
      !Inst.getOperand(0).isReg())
    return;
  const MCRegister Result = Inst.getOperand(0).getReg();
  if (Result != Zero && computes(Inst))
    Computed.insert(Result);
  else
    Computed.erase(Result);
}

const MCSymbol *OffsetChecker::baseOfOffset(const MCExpr &Value) {
  if (const auto *Reference = dyn_cast<MCSymbolRefExpr>(&Value))
    return Reference->getSymbol().isVariable()
               ? baseOfOffset(*Reference->getSymbol().getVariableValue())
               : nullptr;
  const auto *Sum = dyn_cast<MCBinaryExpr>(&Value);
  const bool IsOffset =
      Sum != nullptr && labelOf(Value) == nullptr && isa<MCConstantExpr>(Sum->getRHS());
  return IsOffset ? labelOf(*Sum->getLHS()) : nullptr;
}

void OffsetChecker::checkAddresses() {
  for (const auto &[Label, Place] : Forbidden)
    if (Addressed.contains(Label))
      Context.reportError(Place,
                          "-fseal=stream cannot seal " + AmbiguousBytes + ", or use -fseal=line");
}

} // namespace seal
