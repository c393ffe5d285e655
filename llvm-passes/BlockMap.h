// The block map: the address of each machine block, with its name. Like the record, it is not
// loaded, and follows its code through the link. docs/tuning.md gives the layout.
#pragma once

#include "llvm/ADT/MapVector.h"
#include "llvm/MC/MCStreamer.h"

namespace seal {

class BlockMap {
public:
  enum Kind : uint8_t { Begin = 1, Named, Unnamed, Hidden, End };
  struct Entry {
    Kind What;
    uint64_t Function = 0;
    uint32_t Index = 0;
  };

  /// An entry travels to the streamer in the name of a label.
  static std::string markFor(const Entry &Described);
  /// Takes note of the label, if it is such a mark.
  void addLabel(const llvm::MCSymbol &Label, llvm::MCSection *Section);
  /// Ends the function that is open here, if one is.
  void endFunction(llvm::function_ref<const llvm::MCSymbol *()> PlaceLabel);
  void emit(llvm::MCStreamer &Out) const;

private:
  llvm::MapVector<llvm::MCSection *, std::vector<std::pair<const llvm::MCSymbol *, Entry>>> Entries;
  llvm::MCSection *Open = nullptr;
};

} // namespace seal
