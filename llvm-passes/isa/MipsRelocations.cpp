// The MIPS ABI wants each R_MIPS_HI16 just before an R_MIPS_LO16 that completes its addend. LLVM
// searches the whole section for that unless it is the very next relocation, and with a `lui` in
// the delay slot of each of our jumps, it seldom is. Large sections are paired through a table
// instead.

#include "MipsRelocations.h"

#include "llvm/MC/MCELFObjectWriter.h"

using namespace llvm;

namespace seal {
namespace {

using Relocations = std::vector<ELFRelocationEntry>;

/// Below this, LLVM's search takes a few milliseconds at most.
constexpr size_t Large = 2048;

/// Gives up, and returns false, on a relocation that has no exact partner or pairs in another way.
bool pairUp(Relocations &All) {
  llvm::sort(All, [](const auto &A, const auto &B) { return A.Offset < B.Offset; });
  DenseMap<std::pair<const MCSymbolELF *, uint64_t>, SmallVector<size_t, 1>> Lows;
  for (const auto &[Index, Each] : enumerate(All))
    if (Each.Type == ELF::R_MIPS_LO16)
      Lows[{Each.Symbol, Each.Addend}].push_back(Index);

  std::vector<SmallVector<size_t, 1>> HighsBefore(All.size());
  for (const auto &[Index, Each] : enumerate(All)) {
    if (Each.Type == ELF::R_MIPS_GOT16 || Each.Type == ELF::R_MIPS_PCHI16)
      return false;
    if (Each.Type != ELF::R_MIPS_HI16)
      continue;
    const auto &Partners = Lows[{Each.Symbol, Each.Addend}];
    if (Partners.empty())
      return false;
    // The nearest one, since the linker searches too.
    const auto *Next = lower_bound(Partners, Index);
    HighsBefore[Next != Partners.end() ? *Next : Partners.back()].push_back(Index);
  }

  Relocations Paired;
  for (const auto &[Index, Each] : enumerate(All)) {
    for (const size_t High : HighsBefore[Index])
      Paired.push_back(All[High]);
    if (Each.Type != ELF::R_MIPS_HI16)
      Paired.push_back(Each);
  }
  All = std::move(Paired);
  return true;
}

class QuickWriter final : public MCELFObjectTargetWriter {
public:
  explicit QuickWriter(std::unique_ptr<MCELFObjectTargetWriter> Stock)
      : MCELFObjectTargetWriter(Stock->is64Bit(), Stock->getOSABI(), Stock->getEMachine(),
                                Stock->hasRelocationAddend(), Stock->getABIVersion()),
        Stock(std::move(Stock)) {}

  unsigned getRelocType(const MCFixup &Fixup, const MCValue &Target, bool IsPCRel) const override {
    return stock().getRelocType(Fixup, Target, IsPCRel);
  }
  bool needsRelocateWithSymbol(const MCValue &Value, unsigned Type) const override {
    return stock().needsRelocateWithSymbol(Value, Type);
  }
  void sortRelocs(Relocations &All) override {
    if (All.size() < Large || !pairUp(All))
      stock().sortRelocs(All);
  }

private:
  MCELFObjectTargetWriter &stock() const {
    Stock->setAssembler(Asm); // which is not virtual
    return *Stock;
  }

  std::unique_ptr<MCELFObjectTargetWriter> Stock;
};

} // namespace

void pairMipsRelocationsQuickly(MCObjectWriter &Writer) {
  auto &ForTarget = static_cast<ELFObjectWriter &>(Writer).TargetObjectWriter;
  if (ForTarget->getEMachine() == ELF::EM_MIPS)
    ForTarget = std::make_unique<QuickWriter>(std::move(ForTarget));
}

} // namespace seal
