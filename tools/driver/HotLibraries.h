#pragma once

#include "Support.h"

namespace seal {

/// The files of bitcode in a folder that llvm-passes/KeepBitcode.cpp filled, whose code is hot.
Arguments hotBitcode(llvm::StringRef ProfilePath, const std::string &Folder);

} // namespace seal
