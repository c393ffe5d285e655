#include "BlockMap.h"

#include "Marks.h"
#include "Record.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace seal {

std::string BlockMap::markFor(const Entry &Described) {
  return (BlockMark + "_" + Twine(unsigned{Described.What}) + "_" + Twine(Described.Function) +
          "_" + Twine(Described.Index) + "_")
      .str();
}

void BlockMap::addLabel(const MCSymbol &Label, MCSection *Section) {
  if (!isMark(Label, BlockMark))
    return;
  StringRef Rest = Label.getName().split(BlockMark).second;
  std::array<uint64_t, 3> Fields{};
  for (uint64_t &Field : Fields)
    if (!Rest.consume_front("_") || Rest.consumeInteger(10, Field))
      return;
  Open = Section;
  Entries[Open].push_back(
      {&Label, {static_cast<Kind>(Fields[0]), Fields[1], static_cast<uint32_t>(Fields[2])}});
}

void BlockMap::endFunction(function_ref<const MCSymbol *()> PlaceLabel) {
  if (MCSection *Section = std::exchange(Open, nullptr))
    Entries[Section].push_back({PlaceLabel(), {End}});
}

void BlockMap::emit(MCStreamer &Out) const {
  for (const auto &[Section, OfSection] : Entries) {
    switchToCompanion(Out, *Section, ".seal.blocks");
    for (const auto &[Label, Each] : OfSection) {
      Out.emitSymbolValue(Label, 4);
      Out.emitInt32((Each.Index << 8) | Each.What);
      Out.emitInt64(Each.Function);
    }
  }
}

} // namespace seal
