// What the user's arguments ask of the linker.
#pragma once

#include "Invocation.h"

#include <map>

namespace seal {

struct LinkLine {
  explicit LinkLine(const Invocation &Call);

  /// Every file that the link may read, as far as its arguments tell.
  Arguments inputFiles() const;

  Arguments Words;
  std::map<size_t, llvm::StringRef>
      Sources;                         ///< The words that are to be compiled, with their language.
  std::string MapFile, DependencyFile; ///< The driver writes these in the linker's place.
  std::string Refusal;                 ///< Why this link cannot be done, if so.
  std::string Query;                   ///< An option that makes the linker print something instead.
  bool HasScript = false;
  bool Partial = false;
};

} // namespace seal
