// The C library's functions that call their argument, as IR that a program can take a copy of.
#pragma once

#include "llvm/IR/Module.h"

namespace seal {

/// The file that a library's build is to keep this module in, once its blocks have names; if any.
std::optional<std::string> libraryCallerFile(const llvm::Module &M);

/// Adds a static copy of the library's function that this calls, if it is one of them.
llvm::Function *importLibraryCaller(llvm::CallBase &Call);

/// Lets the link refuse a program in which this name means another function after all.
void noteLibraryCopy(llvm::Module &M, llvm::StringRef Name);

} // namespace seal
