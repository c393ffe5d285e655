// Where the other parts of the toolchain are, in a build tree and in a wheel alike.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace seal {

std::string plugin();
/// One of LLVM's programs. If it is missing or of another version, fails and says how to get it.
std::string llvmProgram(llvm::StringRef Name);
/// The folder of one set of target libraries. They are built first if need be.
std::string targetLibraries(llvm::StringRef Arch, llvm::StringRef Variant,
                            llvm::StringRef Language);

} // namespace seal
