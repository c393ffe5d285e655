// The C library is built before any program is, so it cannot know a profile. Its build leaves each
// file's bitcode in a folder, with an index from function keys to files, and a link with a profile
// compiles the hot files again.

#include "KeepBitcode.h"

#include "BlockNames.h"
#include "LibraryCallers.h"
#include "Options.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace seal {
namespace {

std::string fileOf(const Module &M) {
  return utohexstr(xxh3_64bits(M.getSourceFileName())) + ".bc";
}

// In one piece, since many compilers append to the index at once.
void write(Module &M, const Twine &File, StringRef Contents, sys::fs::OpenFlags Flags) {
  const std::string Path = (BitcodeFolderOption + "/" + File).str();
  std::error_code Problem;
  raw_fd_ostream Out(Path, Problem, Flags);
  if (Problem)
    return M.getContext().emitError("cannot write " + Path + ": " + Problem.message());
  Out.SetUnbuffered();
  Out << Contents;
}

// With the order of uses, the optimiser does just the same again.
void writeBitcode(Module &M, const Twine &File) {
  std::string Bitcode;
  raw_string_ostream Out(Bitcode);
  WriteBitcodeToFile(M, Out, /*ShouldPreserveUseListOrder=*/true);
  write(M, File, Bitcode, sys::fs::OF_None);
}

} // namespace

PreservedAnalyses KeepBitcode::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  writeBitcode(M, fileOf(M));
  return PreservedAnalyses::all();
}

PreservedAnalyses IndexBitcode::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  std::string Lines;
  for (const Function &F : M)
    if (const std::optional<FunctionKey> Key = keyOf(F))
      Lines += utohexstr(*Key) + " " + fileOf(M) + "\n";
  write(M, "index", Lines, sys::fs::OF_Append);
  if (const std::optional<std::string> File = libraryCallerFile(M))
    writeBitcode(M, *File);
  return PreservedAnalyses::all();
}

} // namespace seal
