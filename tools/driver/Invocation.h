// One command line: our options, and Clang's as Clang's own table parses them.
#pragma once

#include "Target.h"
#include "Tuning.h"

namespace seal {

struct SealOptions {
  std::string Scheme; ///< Empty without -fseal.
  std::string Iv = "pc";
  Tuning Tune;
  std::string Keys;
  std::string PlainOutput;
  bool Defer = false;
  Arguments ForSigner;
  Arguments InputFiles; ///< What our options name for a compile to read.
};

class Invocation {
public:
  Invocation(int Count, char **Values);

  bool sealed() const { return !Seal.Scheme.empty(); }
  bool loadsPlugin() const { return sealed() || Seal.Tune.needsPlugin(); }
  bool links() const;
  Arguments inputs() const;
  /// The plugin's options, each to follow -mllvm.
  Arguments pluginOptions() const;
  /// The folder of the C or C++ libraries for this link. They are built first if need be.
  std::string libraries(llvm::StringRef Language) const;
  /// The bitcode of what a profile shows to be hot in the C library.
  Arguments hotLibraryCode() const;
  /// Clang with our defaults around the user's arguments.
  Command clang(const Arguments &FromUser, bool NeedsCxx) const;

  bool IsCxx;
  SealOptions Seal;
  llvm::opt::InputArgList Args;
  const Target *TheTarget = nullptr;

private:
  std::string runtime(llvm::StringRef Variant, llvm::StringRef Language) const;
  std::string libraryBitcode() const;

  llvm::BumpPtrAllocator Strings;
};

/// The language that Clang takes a file for, going by its name; empty for the linker's inputs.
llvm::StringRef languageOf(llvm::StringRef Path);
void render(const llvm::opt::ArgList &Args, const llvm::opt::Arg &Argument, Arguments &Out);

} // namespace seal
