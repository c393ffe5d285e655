#include "Invocation.h"

#include "HotLibraries.h"
#include "Installation.h"

#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace clang::options;
using namespace llvm;

namespace seal {
namespace {

void readSealOption(StringRef Argument, SealOptions &Seal) {
  const auto [Name, Value] = Argument.split('=');
  if (Name == "-fseal")
    Seal.Scheme = oneOf(Argument, {"stream", "line"});
  else if (Name == "-fseal-iv")
    Seal.Iv = oneOf(Argument, {"pc", "inline", "mixed"});
  else if (Name == "-fseal-keys" && !Value.empty())
    Seal.Keys = Value;
  else if (Name == "-fseal-plain" && !Value.empty())
    Seal.PlainOutput = Value;
  else if (Argument == "-fseal-defer")
    Seal.Defer = true;
  else if (!Seal.Tune.read(Argument))
    fail(Argument +
             " is not an option; there are -fseal=SCHEME, -fseal-keys=DIR, -fseal-plain=FILE, "
             "-fseal-defer, -fseal-iv=SCHEME, " +
             Tuning::Usage,
         WrongUsage);
  if (Name == "-fseal-profile" || (Name == "-fseal-tune" && sys::fs::is_regular_file(Value)))
    Seal.InputFiles.push_back(Value.str());
}

const Target &findTarget(StringRef Triple) {
  for (const Target *Candidate : Targets)
    if (Triple.split('-').first == Candidate->Name)
      return *Candidate;
  fail("--target=" + Triple + " is not supported: use mipsel or riscv32", WrongUsage);
}

} // namespace

Invocation::Invocation(int Count, char **Values)
    : IsCxx(sys::path::filename(Values[0]).ends_with("++")) {
  SmallVector<const char *, 64> Words(Values + 1, Values + Count);
  if (Error Problem =
          cl::ExpansionContext(Strings, cl::TokenizeGNUCommandLine).expandResponseFiles(Words))
    fail(toString(std::move(Problem)));

  SmallVector<const char *, 64> ForClang;
  for (size_t Index = 0; Index < Words.size(); ++Index) {
    const StringRef Word = Words[Index];
    if (Word.starts_with("-fseal"))
      readSealOption(Word, Seal);
    else if (Word != "-Xseal")
      ForClang.push_back(Words[Index]);
    else if (++Index < Words.size())
      Seal.ForSigner.emplace_back(Words[Index]);
    else
      fail("-Xseal needs an argument", WrongUsage);
  }

  unsigned MissingIndex = 0, MissingCount = 0;
  Args = clang::getDriverOptTable().ParseArgs(ForClang, MissingIndex, MissingCount,
                                              opt::Visibility(ClangOption));
  if (MissingCount != 0)
    fail(Twine(ForClang[MissingIndex]) + " needs an argument", WrongUsage);
  TheTarget = &findTarget(Args.getLastArgValue(OPT_target, Mips.Name));
  if (const opt::Arg *Level = Args.getLastArg(OPT_O_Group);
      Level != nullptr && Level->getOption().matches(OPT_O))
    Seal.Tune.ForSize = is_contained({"s", "z"}, StringRef(Level->getValue()));

  if (sealed() && !Args.hasFlag(OPT_fintegrated_as, OPT_fno_integrated_as, true))
    fail("-fno-integrated-as is not supported with -fseal, which works inside Clang's assembler");
}

bool Invocation::links() const {
  const bool StopsEarly =
      Args.hasArg(OPT_c, OPT_S, OPT_E, OPT_M, OPT_MM, OPT_fsyntax_only, OPT__analyze,
                  OPT__precompile, OPT_emit_ast, OPT__help_hidden);
  const bool OnlyHeaders =
      all_of(inputs(), [](StringRef Input) { return languageOf(Input).ends_with("-header"); });
  const bool MakesHeader = Args.getLastArgValue(OPT_x).ends_with("-header");
  return !StopsEarly && !MakesHeader &&
         (!OnlyHeaders || Args.hasArg(OPT_l, OPT_Wl_COMMA, OPT_Xlinker));
}

Arguments Invocation::inputs() const { return Args.getAllArgValues(OPT_INPUT); }

Arguments Invocation::pluginOptions() const {
  if (!loadsPlugin())
    return {};
  const bool ForStream = Seal.Scheme == "stream";
  Arguments Options{"-seal-scheme=" + (sealed() ? Seal.Scheme : "none")};
  if (ForStream)
    Options.push_back("-seal-iv=" + Seal.Iv);
  if (!Seal.Tune.libraryProfile().empty() && !Args.hasArg(OPT_nostdinc, OPT_nostdlibinc))
    Options.push_back("-seal-library=" + libraryBitcode());
  return Options += Seal.Tune.pluginOptions(ForStream);
}

std::string Invocation::runtime(StringRef Variant, StringRef Language) const {
  return targetLibraries(TheTarget->libraries(Args), Variant, Language);
}

// `line` needs nothing of the code, and `inline` and `mixed` differ only in what the signer does.
std::string Invocation::libraries(StringRef Language) const {
  if (Seal.Scheme != "stream")
    return runtime("plain", Language);
  return runtime((Seal.Iv == "pc" ? "stream" : "stream-slots") + Seal.Tune.librarySuffix(),
                 Language);
}

std::string Invocation::libraryBitcode() const { return runtime("plain", "c") + "/bitcode"; }

Arguments Invocation::hotLibraryCode() const {
  const StringRef Profile = Seal.Tune.libraryProfile();
  return Profile.empty() ? Arguments{} : hotBitcode(Profile, libraryBitcode());
}

Command Invocation::clang(const Arguments &FromUser, bool NeedsCxx) const {
  TheTarget->libraries(Args);
  Arguments Line{llvmProgram("clang")};
  if (IsCxx)
    Line.emplace_back("--driver-mode=g++");
  Line.emplace_back("--start-no-unused-arguments");
  Line += TheTarget->CompilerFlags;
  // Clang keeps a frame pointer on bare metal, even when it optimises.
  if (const opt::Arg *Level = Args.getLastArg(OPT_O_Group);
      Level != nullptr && !Level->getOption().matches(OPT_O0))
    Line.emplace_back("-fomit-frame-pointer");
  if (NeedsCxx) // as on Linux, since libc++ needs it
    Line.emplace_back("-D_GNU_SOURCE");
  for (const std::string &Option : pluginOptions())
    Line += {"-mllvm", Option};
  if (loadsPlugin())
    Line.push_back("-fpass-plugin=" + plugin());
  for (const std::string &File : Seal.InputFiles)
    Line += {"-Xclang", "-fdepfile-entry=" + File};
  Line.emplace_back("--end-no-unused-arguments");
  Line += FromUser;

  // Build systems add -fPIC out of habit, and nothing here is ever relocated.
  Line += {"--start-no-unused-arguments", "-fno-pic", "-nostdlibinc"};
  if (!Args.hasArg(OPT_nostdinc, OPT_nostdlibinc) && Args.hasArg(OPT_INPUT)) {
    if (NeedsCxx && !Args.hasArg(OPT_nostdincxx))
      Line += {"-cxx-isystem", runtime("plain", "c++") + "/include/c++/v1"};
    Line += {"-idirafter", runtime("plain", "c") + "/include"};
  }
  Line.emplace_back("--end-no-unused-arguments");
  return {Line, loadsPlugin()};
}

StringRef languageOf(StringRef Path) {
  return StringSwitch<StringRef>(sys::path::extension(Path))
      .Case(".c", "c")
      .Case(".i", "cpp-output")
      .Cases({".cpp", ".cc", ".cxx", ".c++", ".cp", ".C", ".CPP", ".CC", ".CXX"}, "c++")
      .Case(".ii", "c++-cpp-output")
      .Cases({".s", ".asm"}, "assembler")
      .Cases({".S", ".sx"}, "assembler-with-cpp")
      .Cases({".ll", ".bc"}, "ir")
      .Case(".h", "c-header")
      .Cases({".hpp", ".hh", ".hxx"}, "c++-header")
      .Default("");
}

void render(const opt::ArgList &Args, const opt::Arg &Argument, Arguments &Out) {
  opt::ArgStringList Words;
  (Argument.getAlias() != nullptr ? *Argument.getAlias() : Argument).render(Args, Words);
  Out.insert(Out.end(), Words.begin(), Words.end());
}

} // namespace seal
