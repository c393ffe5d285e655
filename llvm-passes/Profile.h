// The file that `seal run --profile` writes. docs/tuning.md gives the format. The driver reads it
// too.
#pragma once

#include "llvm/Support/Error.h"

#include <array>
#include <map>

namespace seal {

/// A hash of the function's name in the upper half, and of its instructions in the lower.
using FunctionKey = uint64_t;

inline uint32_t nameOf(FunctionKey Key) { return Key >> 32; }

/// The functions of ISO C that call their argument. They keep no state, so a profile may have a
/// program take a copy. Its object then defines the mark, followed by the name.
inline constexpr std::array<llvm::StringLiteral, 2> LibraryCallers{"bsearch", "qsort"};
inline constexpr llvm::StringLiteral CopyMark = "__seal_copied_";

struct FunctionProfile {
  struct Edge {
    uint64_t From, To, Count;
  };
  uint64_t Bytes = 0, Instructions = 0, Calls = 0;
  std::vector<Edge> Edges;
  std::vector<uint64_t> Hidden;
};

struct Profile {
  static llvm::Expected<Profile> read(llvm::StringRef Path);

  /// Whether it knows a function of this name, in whatever shape.
  bool knowsName(FunctionKey Key) const;

  uint64_t CodeBytes = 0, Instructions = 0;
  std::map<FunctionKey, FunctionProfile> Functions;
};

} // namespace seal
