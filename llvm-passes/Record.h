// The record that the signer reads: where code is, and where it is entered. Each section of code
// has its own part, which follows it through the link. docs/image-format.md gives the layout.
#pragma once

#include "llvm/ADT/MapVector.h"
#include "llvm/MC/MCSectionELF.h"
#include "llvm/MC/MCStreamer.h"

namespace seal {

/// Every object that is built with -fseal defines this, weakly, so that a plain link can tell.
inline constexpr llvm::StringLiteral FlagSymbol = "__seal_built";

/// Switches to a section that is not loaded, and that the linker keeps or drops with this code.
void switchToCompanion(llvm::MCStreamer &Out, const llvm::MCSection &Code, llvm::StringRef Name);

class Record {
public:
  enum Kind : uint8_t { Code = 1, CodeWithSlots, Start, Padding, RunsOn, Offset };

  void add(Kind What, const llvm::MCSymbol &Begin, const llvm::MCSymbol &End) {
    Entries[&Begin.getSection()].push_back({What, &Begin, &End});
  }
  void emit(llvm::MCStreamer &Out) const;

private:
  struct Entry {
    Kind What;
    const llvm::MCSymbol *Begin, *End;
  };
  llvm::MapVector<llvm::MCSection *, std::vector<Entry>> Entries;
};

} // namespace seal
