// The passes leave their decisions in the code as private labels. Later passes read them, and so
// does the streamer, also after a round trip through an assembly file.
#pragma once

#include "llvm/MC/MCSymbol.h"

namespace seal {

/// A superblock starts here.
inline constexpr llvm::StringLiteral StartMark = "seal_start";
/// The IV slot is already laid out, from here on.
inline constexpr llvm::StringLiteral SlotMark = "seal_slot";
/// The slot ends here. A label keeps the delay slot filler from taking its last word.
inline constexpr llvm::StringLiteral SlotEndMark = "seal_body";

/// A machine block begins here. The rest of the name is its entry in the block map.
inline constexpr llvm::StringLiteral BlockMark = "seal_block";

inline bool isMark(const llvm::MCSymbol &Symbol, llvm::StringRef Mark) {
  return Symbol.isTemporary() && Symbol.getName().contains(Mark);
}

} // namespace seal
