#include "Link.h"

#include "../../llvm-passes/Profile.h"
#include "Installation.h"
#include "LinkLine.h"

#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <sys/resource.h>

using namespace clang::options;
using namespace llvm;

namespace seal {
namespace {

bool isForLinker(const opt::Option &Option) {
  return Option.hasFlag(LinkerInput) || Option.matches(OPT_Link_Group) || Option.matches(OPT_L) ||
         is_contained({OPT_nostdlib, OPT_nostdlibxx, OPT_nodefaultlibs, OPT_nolibc, OPT_fuse_ld_EQ,
                       OPT_rtlib_EQ, OPT_static_libgcc, OPT_static_libstdcxx},
                      Option.getID());
}

class Linker {
public:
  explicit Linker(const Invocation &Call)
      : Call(Call), Args(Call.Args), Output(Args.getLastArgValue(OPT_o, "a.out")), Asked(Call),
        Partial(Asked.Partial), DryRun(Args.hasArg(OPT__HASH_HASH_HASH)) {}

  void run() {
    if (!Asked.Query.empty()) {
      start({{llvmProgram("ld.lld"), Asked.Query}});
      return;
    }
    if (!DryRun)
      clearOutputs();
    refuseUnsupported();
    const std::string Keys = sealsNow() ? findKeys() : "";
    for (const auto &[Index, Language] : Asked.Sources)
      Asked.Words[Index] = compile(Asked.Words[Index], Language);
    start(linkCommand());
    const std::unique_ptr<MemoryBuffer> Linked = Plain.read(), MapText = Map.read();
    if (DryRun && Call.sealed() && !Partial)
      signCommand(Keys).print();
    if (Linked->getBufferSize() == 0) // as after -###
      return;

    const auto [Sections, References] = MapText->getBuffer().split("\nCross Reference Table");
    if (!Call.sealed() && !Partial)
      refuseSealedObjects(References);
    if (!Partial)
      refuseWrongCopies(References);
    if (!Asked.MapFile.empty())
      writeFile(Asked.MapFile,
                is_contained(Asked.Words, "--cref") ? MapText->getBuffer() : Sections, false);
    if (!Asked.DependencyFile.empty())
      writeDependencies();
    // Written first, since it helps with understanding a refusal too.
    if (!Call.Seal.PlainOutput.empty())
      writeFile(Call.Seal.PlainOutput, Linked->getBuffer(), true);
    if (Call.sealed() && !Partial)
      start(signCommand(Keys));
    if (!sealsNow())
      writeFile(Output, Linked->getBuffer(), !Partial);
  }

private:
  bool sealsNow() const { return Call.sealed() && !Partial && !Call.Seal.Defer; }

  void start(const Command &Step) const {
    if (DryRun || Args.hasArg(OPT_v))
      Step.print();
    if (!DryRun)
      Step.run();
  }

  // A failure must not leave an older program where the new one is expected.
  void clearOutputs() const {
    Arguments Inputs = Call.inputs();
    Inputs += Asked.inputFiles();
    Inputs += Call.Seal.InputFiles;
    for (const std::string &Other : {Call.Seal.PlainOutput, Asked.MapFile, Asked.DependencyFile})
      checkOutput(Other, Inputs);
    if (absolute(Output) == absolute(Call.Seal.PlainOutput))
      fail("-fseal-plain and -o both name " + Output, WrongUsage);
    checkOutput(Output, Inputs);
    if (sys::fs::is_regular_file(Output))
      if (const std::error_code Problem = sys::fs::remove(Output))
        fail("cannot replace " + Output + ": " + Problem.message());
  }

  static SmallString<128> absolute(StringRef Path) {
    SmallString<128> Result(Path);
    std::ignore = sys::fs::make_absolute(Result);
    sys::path::remove_dots(Result, true);
    return Result;
  }

  std::string findKeys() const {
    const std::string Keys = Call.Seal.Keys.empty() ? variable("SEAL_KEYS").str() : Call.Seal.Keys;
    if (Keys.empty())
      fail("sealing needs keys: make them with `seal keygen DIR`, then pass -fseal-keys=DIR or set "
           "SEAL_KEYS");
    return Keys;
  }

  Arguments compilerFlags() const {
    Arguments Flags{"-Qunused-arguments"};
    for (const opt::Arg *Argument : Args) {
      const opt::Option &Option = Argument->getOption();
      if (!isForLinker(Option) &&
          !is_contained({OPT_INPUT, OPT_o, OPT_x, OPT_target}, Option.getID()))
        render(Args, *Argument, Flags);
    }
    // Clang would name these after the object, which has no name.
    if (Args.hasArg(OPT_MD, OPT_MMD) && !Args.hasArg(OPT_MF)) {
      SmallString<128> Path(Output);
      sys::path::replace_extension(Path, "d");
      Flags += {"-MF", Path.str().str()};
    }
    if (Args.hasArg(OPT_MD, OPT_MMD) && !Args.hasArg(OPT_MT, OPT_MQ))
      Flags += {"-MQ", Output};
    return Flags;
  }

  std::string compile(const std::string &Source, StringRef Language) const {
    // Left to itself, Clang would keep the preprocessed assembly in a temporary file.
    const bool Preprocesses = Language == "assembler-with-cpp";
    const HiddenFile Result;
    Arguments Line = compilerFlags();
    Line += {Preprocesses ? "-E" : "-c", "-o", "-", "-x", Language.str(), Source};
    Command Clang = Call.clang(Line, Language == "c++");
    Clang.StandardOutput = Result.path();
    start(Clang);
    return Preprocesses ? compile(Result.path(), "assembler") : Result.path();
  }

  void refuseUnsupported() const {
    if (!Asked.Refusal.empty())
      fail(Asked.Refusal);
    const auto OnlyChecks = [](StringRef Option) { return Option == "--allow-unsaved-base"; };
    if (Call.Seal.Defer && !all_of(Call.Seal.ForSigner, OnlyChecks))
      fail("a deferred link does not keep -Xseal options: give them to `seal install`", WrongUsage);
  }

  // LLD names the output by its pipe, and lists objects that exist only in memory.
  void writeDependencies() {
    const std::unique_ptr<MemoryBuffer> Rules = Dependencies.read();
    std::string Text = join(split(Output, ' '), "\\ ") + ":";
    for (const StringRef Line : drop_begin(split(Rules->getBuffer().split("\n\n").first, " \\\n")))
      if (!Line.starts_with(" /proc/"))
        Text += " \\\n" + Line.str();
    writeFile(Asked.DependencyFile, Text + "\n", false);
  }

  Arguments ltoFlags() const {
    Arguments Flags;
    for (const std::string &Option : Call.pluginOptions())
      Flags.push_back("--mllvm=" + Option);
    if (Call.loadsPlugin())
      Flags.push_back("--load-pass-plugin=" + installed("lib/seal/SealPasses.so"));
    if (const opt::Arg *Level = Args.getLastArg(OPT_O_Group)) {
      const StringRef Spelled = StringRef(Args.getArgString(Level->getIndex())).drop_front(2);
      Flags.push_back("--lto-O" + (is_contained({"0", "1", "3"}, Spelled) ? Spelled.str() : "2"));
    }
    if (Args.hasArg(OPT_Rpass_EQ))
      Flags.push_back("--mllvm=-pass-remarks=" + Args.getLastArgValue(OPT_Rpass_EQ).str());
    return Flags;
  }

  // Our outputs come last, so that nothing of the user's, such as a response file, redirects them.
  Command linkCommand() {
    Arguments Line{llvmProgram("ld.lld")};
    Line += Call.TheTarget->linkerFlags(Args);
    Line += ltoFlags();
    Line += Partial ? Asked.Words : programWords();
    Line += {"-o", Plain.openInlet(), "-Map=" + Map.openInlet()};
    if (!Asked.DependencyFile.empty())
      Line.push_back("--dependency-file=" + Dependencies.path());
    return {Line, Call.loadsPlugin()};
  }

  // They come just before the libraries, whose own versions are then never drawn in.
  Arguments hotLibraryObjects() const {
    Arguments Line;
    for (const std::string &Bitcode : Call.hotLibraryCode()) {
      const HiddenFile Object;
      Command Clang =
          Call.clang({"-march=" + Call.TheTarget->libraries(Args).str(), "-O2", "-w",
                      "-ffunction-sections", "-fdata-sections", "-c", Bitcode, "-o", "-"},
                     false);
      Clang.StandardOutput = Object.path();
      start(Clang);
      Line += {"--start-lib", Object.path(), "--end-lib"};
    }
    return Line;
  }

  Arguments programWords() const {
    const bool Bare = Args.hasArg(OPT_nostdlib);
    const bool Libraries = !Bare && !Args.hasArg(OPT_nodefaultlibs);
    const bool WantsCxx = Call.IsCxx && Libraries && !Args.hasArg(OPT_nostdlibxx);
    // With -nostdlibinc, this may be a probe from the build of those very libraries.
    const bool NeedsFolder = !Bare || (Args.hasArg(OPT_l) && !Args.hasArg(OPT_nostdlibinc));
    const std::string Folder = NeedsFolder ? Call.libraries(WantsCxx ? "c++" : "c") + "/lib" : "";
    Arguments Line{"-static", "--eh-frame-hdr", "-z", "norelro"};
    if (!Bare && !Args.hasArg(OPT_nostartfiles))
      Line.push_back(Folder + "/crt0.o");
    Line += Asked.Words;
    if (NeedsFolder)
      Line.push_back("-L" + Folder);
    if (!Asked.HasScript)
      Line += {"-T", installed("lib/seal/seal.ld")};
    if (WantsCxx)
      Line += {"-lc++", "-lc++abi", "-lunwind"};
    if (Libraries && !Args.hasArg(OPT_nolibc)) {
      Line += hotLibraryObjects();
      Line += {"-lseal", "-lc"};
    }
    if (Libraries)
      Line.emplace_back("-lbuiltins");
    if (Call.sealed())
      Line.push_back("--defsym=__seal_scheme_" + Call.Seal.Scheme + "_" + Call.Seal.Iv + "=0");
    Line.emplace_back("--cref");
    return Line;
  }

  // The table of references lists each symbol with its objects, whatever a script discards.
  static StringRef definerOf(const Twine &Symbol, StringRef References) {
    return References.split(("\n" + Symbol + " ").str()).second.split('\n').first.trim();
  }

  // It goes by marks, since the table leaves out the functions that the link collects.
  void refuseWrongCopies(StringRef References) const {
    const std::string Words = join(Asked.Words, "=") + "=";
    for (const StringRef Name : LibraryCallers) {
      const bool Wrapped = StringRef(Words).contains(("-wrap=" + Name + "=").str());
      if (!definerOf(CopyMark + Name, References).empty() &&
          (Wrapped || definerOf("__seal_library_" + Name, References).empty()))
        fail("the program replaces or wraps " + Name +
             ", but a profile had the library's copied into its code; compile its callers with "
             "-fno-builtin");
    }
  }

  static void refuseSealedObjects(StringRef References) {
    const StringRef Object = definerOf("__seal_built", References);
    if (!Object.empty())
      fail((Object.starts_with("/proc/") ? "an LTO object" : Object) +
           " was built with -fseal, but this link has none; add the same -fseal option to it "
           "(LDFLAGS)");
  }

  Command signCommand(const std::string &Keys) const {
    Arguments Line{installed("bin/seal"), "install",          Plain.path(),
                   "--output=" + Output,  "--name=" + Output, "--link-map=" + Map.path()};
    Line.push_back(sealsNow() ? "--keys=" + Keys : "--check-only");
    Line += Call.Seal.Tune.signerOptions();
    return {Line += Call.Seal.ForSigner};
  }

  const Invocation &Call;
  const opt::InputArgList &Args;
  std::string Output;
  LinkLine Asked;
  bool Partial, DryRun;
  HiddenFile Plain, Map, Dependencies;
};

} // namespace

void link(const Invocation &Call) {
  // Each source's object is an open file.
  if (rlimit Files{}; getrlimit(RLIMIT_NOFILE, &Files) == 0) {
    Files.rlim_cur = Files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &Files);
  }
  Linker(Call).run();
}

} // namespace seal
