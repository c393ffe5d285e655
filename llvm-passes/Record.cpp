#include "Record.h"

#include "Options.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCExpr.h"

using namespace llvm;

namespace seal {

void switchToCompanion(MCStreamer &Out, const MCSection &Code, StringRef Name) {
  const auto &Text = static_cast<const MCSectionELF &>(Code);
  const unsigned Flags = ELF::SHF_LINK_ORDER | (Text.getFlags() & ELF::SHF_GROUP);
  Out.switchSection(Out.getContext().getELFSection(
      Name, ELF::SHT_PROGBITS, Flags, 0, Text.getGroup(), Text.isComdat(), Text.getUniqueID(),
      static_cast<const MCSymbolELF *>(Text.getBeginSymbol())));
}

void Record::emit(MCStreamer &Out) const {
  if (SchemeOption == Scheme::None)
    return;
  MCContext &Context = Out.getContext();
  if (MCSymbol *Flag = Context.getOrCreateSymbol(FlagSymbol); !Flag->isVariable()) {
    Out.emitSymbolAttribute(Flag, MCSA_Weak);
    Out.emitAssignment(Flag, MCConstantExpr::create(0, Context));
  }
  // In the link map, this shows the signer which objects the record speaks for.
  if (SchemeOption == Scheme::Stream) {
    Out.switchSection(Context.getELFSection(".seal.flag", ELF::SHT_PROGBITS, 0));
    Out.emitInt8(0);
  }

  for (const auto &[Section, OfSection] : Entries) {
    switchToCompanion(Out, *Section, ".seal.record");
    for (const Entry &Each : OfSection) {
      Out.emitInt32(Each.What);
      Out.emitSymbolValue(Each.Begin, 4);
      Out.emitSymbolValue(Each.End, 4);
    }
  }
}

} // namespace seal
