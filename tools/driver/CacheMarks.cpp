#include "CacheMarks.h"

#include "Installation.h"

#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace clang::options;
using namespace llvm;

namespace seal {

bool needsCacheMarks(const Invocation &Call) {
  return Call.loadsPlugin() && Call.Args.hasArg(OPT_E) && Call.Args.hasArg(OPT_INPUT) &&
         !Call.Args.hasArg(OPT_P, OPT_M, OPT_MM, OPT_dM, OPT_fsyntax_only, OPT__HASH_HASH_HASH);
}

void appendCacheMarks(const Invocation &Call) {
  Arguments Files{llvmProgram("clang"), plugin()};
  Files += Call.Seal.InputFiles;
  std::string Contents = join(Call.pluginOptions(), " ");
  for (const std::string &Path : Files) {
    const auto File = MemoryBuffer::getFile(Path);
    if (!File)
      fail("cannot read " + Path + ": " + File.getError().message());
    Contents += (*File)->getBuffer();
  }
  Files.push_back("<seal " + utohexstr(xxh3_64bits(Contents)) + ">");

  const StringRef Output = Call.Args.getLastArgValue(OPT_o, "-");
  std::error_code Problem;
  raw_fd_ostream Out(Output, Problem, sys::fs::OF_Append);
  if (!Problem) {
    for (const std::string &Name : Files) {
      Out << "# 1 \"";
      for (const char Each : Name) // ccache reads no escapes, so there are as few as can be
        Out << (Each == '"' || Each == '\\' ? "\\" : "") << Each;
      Out << "\"\n";
    }
    Out.flush();
    Problem = Out.error();
  }
  if (Problem)
    fail("cannot write " + Output + ": " + Problem.message());
}

} // namespace seal
