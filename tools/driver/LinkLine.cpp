#include "LinkLine.h"

#include "clang/Options/Options.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace clang::options;
using namespace llvm;

namespace seal {
namespace {

struct Word {
  std::string Text;
  StringRef Language;
};

// LLD takes one dash or two.
std::pair<StringRef, StringRef> nameAndValue(StringRef Text) {
  return (Text.starts_with("--") ? Text.drop_front() : Text).split('=');
}

bool namesScript(StringRef Name) {
  return Name == "-script" ||
         (Name.starts_with("-T") && !is_contained({"-Ttext", "-Tdata", "-Tbss"}, Name));
}

std::vector<Word> gather(const Invocation &Call) {
  std::vector<Word> Words;
  StringRef Forced;
  for (const opt::Arg *Argument : Call.Args) {
    const opt::Option &Option = Argument->getOption();
    Arguments Texts;
    if (Option.matches(OPT_x)) {
      Forced = StringRef(Argument->getValue()) == "none" ? "" : Argument->getValue();
    } else if (Option.matches(OPT_INPUT)) {
      const StringRef Guess = languageOf(Argument->getValue());
      Words.push_back({Argument->getValue(),
                       Forced.empty() ? (Call.IsCxx && Guess == "c" ? "c++" : Guess) : Forced});
    } else if (Option.matches(OPT_Wl_COMMA) || Option.matches(OPT_Xlinker)) {
      append_range(Texts, Argument->getValues());
    } else if (Option.matches(OPT_T_Group) ||
               is_contained({OPT_l, OPT_L, OPT_e, OPT_u, OPT_z, OPT_r, OPT_s, OPT_t, OPT_shared,
                             OPT_UNKNOWN},
                            Option.getID())) {
      render(Call.Args, *Argument, Texts);
    } else if (Option.matches(OPT_mllvm)) {
      Texts.push_back(std::string("--mllvm=") + Argument->getValue());
    }
    for (std::string &Text : Texts)
      Words.push_back({std::move(Text), ""});
  }
  return Words;
}

} // namespace

LinkLine::LinkLine(const Invocation &Call) {
  const std::vector<Word> All = gather(Call);
  for (size_t Index = 0; Index < All.size(); ++Index) {
    const auto [Name, Value] = nameAndValue(All[Index].Text);
    const auto TakeValue = [&, Value = Value] {
      return Value.empty() && Index + 1 < All.size() ? All[++Index].Text : Value.str();
    };
    if (!All[Index].Language.empty())
      Sources[Words.size()] = All[Index].Language;

    if (Name == "-version" || Name == "-help" || (Name == "-v" && All.size() == 1)) {
      Query = All[Index].Text;
    } else if (is_contained({"-shared", "-Bshareable"}, Name)) {
      Refusal = "-shared is not supported: a program is sealed whole, so build a static library";
    } else if (is_contained({"-o", "-output"}, Name)) {
      Refusal = "the linker's own -o is not supported: give -o to sealcc";
    } else if (Name == "-save-temps") {
      Refusal = "the linker's --save-temps is not supported: a link keeps its files in memory";
    } else if (Name == "-Map" || Name == "-M" || Name == "-print-map") {
      MapFile = Name == "-Map" ? TakeValue() : "-";
    } else if (Name == "-dependency-file") {
      DependencyFile = TakeValue();
    } else if (!Call.sealed() ||
               (Name != "-s" && Name != "-strip-all")) { // the signer wants the symbols
      HasScript |= namesScript(Name);
      Partial |= Name == "-r" || Name == "-relocatable";
      Words.push_back(All[Index].Text);
    }
  }
  if (const opt::Arg *Option = Call.Args.getLastArg(
          OPT_fstack_usage, OPT_gsplit_dwarf, OPT_gsplit_dwarf_EQ, OPT_ftime_trace,
          OPT_fsave_optimization_record, OPT_fsave_optimization_record_EQ);
      Option != nullptr && !Sources.empty())
    Refusal = (Option->getSpelling() + " names its file after the object, so compile with -c first")
                  .str();
}

Arguments LinkLine::inputFiles() const {
  Arguments Files, Folders, Libraries;
  for (size_t Index = 0; Index < Words.size(); ++Index) {
    const StringRef Text = Words[Index];
    const auto [Name, Value] = nameAndValue(Text);
    // Joined to a one-letter option, after an equals sign, or in the next word.
    const bool Joined = Name.size() > 2 && Name != "-script";
    const std::string Operand = Joined ? Text.drop_front(2).str()
                                : !Value.empty() || Index + 1 == Words.size() ? Value.str()
                                                                              : Words[Index + 1];
    if (namesScript(Name))
      Files.push_back(Operand);
    else if (Text.starts_with("-L"))
      Folders.push_back(Operand);
    else if (Text.starts_with("-l"))
      Libraries.push_back(StringRef(Operand).starts_with(":") ? Operand.substr(1)
                                                              : "lib" + Operand + ".a");
    else if (is_contained({".o", ".a", ".ld", ".lds"}, sys::path::extension(Text)))
      Files.push_back(Text.str());
  }
  Libraries += Files; // scripts are searched for too
  for (const std::string &Folder : Folders)
    for (const std::string &Name : Libraries)
      Files.push_back((Twine(Folder) + "/" + Name).str());
  return Files;
}

} // namespace seal
