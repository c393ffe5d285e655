// What the driver needs to know of an instruction set. Each file in isa/ defines one Target.
#pragma once

#include "Support.h"

#include "llvm/Option/ArgList.h"

#include <array>

namespace seal {

struct Target {
  llvm::StringRef Name; ///< As in --target, alone or at the start of a triple.
  Arguments CompilerFlags;
  /// The name of the libraries that suit these arguments. Fails on what the chip cannot run.
  llvm::StringRef (*libraries)(const llvm::opt::ArgList &);
  /// What LTO cannot read from the bitcode.
  Arguments (*linkerFlags)(const llvm::opt::ArgList &);
};

extern const Target Mips;
extern const Target Riscv;
inline constexpr std::array Targets{&Mips, &Riscv};

} // namespace seal
