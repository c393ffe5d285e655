#include "Link.h"

#include "clang/Options/Options.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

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
      : Call(Call), Args(Call.Args), Output(Args.getLastArgValue(OPT_o, "a.out")),
        Partial(Args.hasArg(OPT_r)), DryRun(Args.hasArg(OPT__HASH_HASH_HASH)) {}

  void run() {
    if (!DryRun)
      clearOutputs();
    const std::string Keys = sealsNow() ? findKeys() : "";
    collectInputs();
    start(linkCommand());
    const std::unique_ptr<MemoryBuffer> Linked = Plain.read(), MapText = Map.read();
    if (Linked->getBufferSize() == 0) // as after -### or -Wl,--version
      return;

    if (!Call.sealed() && !Partial)
      refuseSealedObjects(MapText->getBuffer());
    if (!UsersMap.empty())
      writeFile(UsersMap, MapText->getBuffer(), false);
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
    Inputs += Args.getAllArgValues(OPT_T);
    checkOutput(Call.Seal.PlainOutput, Inputs);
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
    const char *FromEnvironment = getenv("SEAL_KEYS");
    if (Call.Seal.Keys.empty() && (FromEnvironment == nullptr || *FromEnvironment == '\0'))
      fail("sealing needs keys: make them with `seal keygen DIR`, then pass -fseal-keys=DIR or set "
           "SEAL_KEYS");
    return Call.Seal.Keys.empty() ? FromEnvironment : Call.Seal.Keys;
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
      SmallString<128> Dependencies(Output);
      sys::path::replace_extension(Dependencies, "d");
      Flags += {"-MF", Dependencies.str().str()};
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

  void collectInputs() {
    StringRef Forced;
    Arguments Words;
    for (const opt::Arg *Argument : Args) {
      const opt::Option &Option = Argument->getOption();
      if (Option.matches(OPT_x)) {
        Forced = StringRef(Argument->getValue()) == "none" ? "" : Argument->getValue();
      } else if (Option.matches(OPT_INPUT)) {
        const StringRef Guess = languageOf(Argument->getValue());
        const StringRef Language =
            Forced.empty() ? (Call.IsCxx && Guess == "c" ? "c++" : Guess) : Forced;
        Words.push_back(Language.empty() ? Argument->getValue()
                                         : compile(Argument->getValue(), Language));
      } else if (Option.matches(OPT_Wl_COMMA) || Option.matches(OPT_Xlinker)) {
        append_range(Words, Argument->getValues());
      } else if (Option.matches(OPT_T_Group) ||
                 is_contained({OPT_l, OPT_L, OPT_e, OPT_u, OPT_z, OPT_r, OPT_s, OPT_t},
                              Option.getID())) {
        render(Args, *Argument, Words);
      } else if (Option.matches(OPT_mllvm)) {
        Words.push_back(std::string("--mllvm=") + Argument->getValue());
      } else if (Option.matches(OPT_UNKNOWN)) {
        fail("unknown argument: " + Argument->getAsString(Args), WrongUsage);
      }
    }
    takeLinkerWords(Words);
  }

  void takeLinkerWords(const Arguments &Words) {
    for (size_t Index = 0; Index < Words.size(); ++Index) {
      const StringRef Word = Words[Index];
      const auto [Name, Value] = (Word.starts_with("--") ? Word.drop_front() : Word).split('=');
      if (is_contained({"-shared", "-Bshareable"}, Name))
        fail("-shared is not supported: a program is sealed whole, so build a static library");
      if (Call.sealed() && (Name == "-s" || Name == "-strip-all"))
        continue; // the signer wants the symbols, and a sealed file has none anyway
      if (Name == "-Map" || Name == "-M" || Name == "-print-map") { // LLD writes only one map
        UsersMap = Name == "-Map" ? Value : "-";
        if (UsersMap.empty() && Index + 1 < Words.size())
          UsersMap = Words[++Index];
        checkOutput(UsersMap, Call.inputs());
        continue;
      }
      const bool PlacesSection = is_contained({"-Ttext", "-Tdata", "-Tbss"}, Name);
      HasScript |= Name == "-script" || (Name.starts_with("-T") && !PlacesSection);
      Partial |= Name == "-r" || Name == "-relocatable";
      Inputs.push_back(Word.str());
    }
  }

  Arguments ltoFlags() const {
    Arguments Flags;
    for (const std::string &Option : Call.pluginOptions())
      Flags.push_back("--mllvm=" + Option);
    if (const opt::Arg *Level = Args.getLastArg(OPT_O_Group)) {
      const StringRef Spelled = StringRef(Args.getArgString(Level->getIndex())).drop_front(2);
      Flags.push_back("--lto-O" + (is_contained({"0", "1", "3"}, Spelled) ? Spelled.str() : "2"));
    }
    return Flags;
  }

  Command linkCommand() {
    Arguments Line{SEAL_LLVM_BIN "/ld.lld", "-o", Plain.openInlet(), "-Map=" + Map.openInlet()};
    Line += Call.TheTarget->linkerFlags(Args);
    Line += ltoFlags();
    if (Partial)
      return {Line += Inputs, Call.sealed()};

    const bool Bare = Args.hasArg(OPT_nostdlib);
    const bool Libraries = !Bare && !Args.hasArg(OPT_nodefaultlibs);
    const bool WantsCxx = Call.IsCxx && Libraries && !Args.hasArg(OPT_nostdlibxx);
    // With -nostdlibinc, this may be a probe from the build of those very libraries.
    const bool NeedsFolder = !Bare || (Args.hasArg(OPT_l) && !Args.hasArg(OPT_nostdlibinc));
    const std::string Folder = NeedsFolder ? Call.libraries(WantsCxx ? "c++" : "c") + "/lib" : "";
    Line += {"-static", "--eh-frame-hdr", "-z", "norelro"};
    if (!Bare && !Args.hasArg(OPT_nostartfiles))
      Line.push_back(Folder + "/crt0.o");
    Line += Inputs;
    if (NeedsFolder)
      Line.push_back("-L" + Folder);
    if (!HasScript)
      Line += {"-T", installed("lib/seal/seal.ld")};
    if (WantsCxx)
      Line += {"-lc++", "-lc++abi", "-lunwind"};
    if (Libraries && !Args.hasArg(OPT_nolibc))
      Line += {"-lseal", "-lc"};
    if (Libraries)
      Line.emplace_back("-lbuiltins");
    if (Call.sealed())
      Line.push_back("--defsym=__seal_scheme_" + Call.Seal.Scheme + "_" + Call.Seal.Iv + "=0");
    return {Line, Call.sealed()};
  }

  // The map has a line for each input section: four numbers, then `object:(section)`.
  static void refuseSealedObjects(StringRef MapText) {
    const size_t Flag = MapText.find(":(.seal.flag)");
    if (Flag == StringRef::npos)
      return;
    StringRef Object = MapText.take_front(Flag).rsplit('\n').second;
    for (int Column = 0; Column < 4; ++Column)
      Object = Object.ltrim().split(' ').second;
    Object = Object.ltrim();
    fail((Object.starts_with("/proc/") ? "an LTO object" : Object) +
         " was built with -fseal, but this link has none; add the same -fseal option to it "
         "(LDFLAGS)");
  }

  Command signCommand(const std::string &Keys) const {
    Arguments Line{installed("bin/seal"), "install",          Plain.path(),
                   "--output=" + Output,  "--name=" + Output, "--link-map=" + Map.path()};
    Line.push_back(sealsNow() ? "--keys=" + Keys : "--check-only");
    return {Line += Call.Seal.ForSigner};
  }

  const Invocation &Call;
  const opt::InputArgList &Args;
  std::string Output;
  bool Partial, DryRun;
  bool HasScript = false;
  std::string UsersMap;
  Arguments Inputs;
  HiddenFile Plain, Map;
};

} // namespace

void link(const Invocation &Call) { Linker(Call).run(); }

} // namespace seal
