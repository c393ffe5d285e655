#include "Tuning.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace seal {

bool Tuning::read(StringRef Argument) {
  const auto [Name, Value] = Argument.split('=');
  if (Name == "-fseal-superblocks")
    Superblocks = oneOf(Argument, {"none", "merge", "grow"});
  else if (Name == "-fseal-tune" && !Value.empty())
    Machine = Value;
  else if (Name == "-fseal-profile" && !Value.empty())
    Profile = Value;
  else if (Argument == "-fseal-no-block-map")
    BlockMap = false;
  else
    return false;
  return true;
}

// Only `seal` reads machine files. The usual compile does not wait for it to start.
StringRef Tuning::costs() const {
  if (Machine == "default" || Superblocks != "grow")
    return "";
  if (!Costs) {
    HiddenFile Answer;
    Command{{installed("bin/seal"), "costs", "--", Machine}, false, Answer.path()}.run();
    Costs = Answer.read()->getBuffer().trim();
  }
  return *Costs;
}

bool Tuning::needsPlugin() const { return BlockMap || !Profile.empty(); }

Arguments Tuning::pluginOptions(bool ForStream) const {
  Arguments Options;
  if (ForStream)
    Options.push_back("-seal-superblocks=" + Superblocks);
  if ((ForStream || !Profile.empty()) && !costs().empty())
    Options.push_back("-seal-costs=" + costs().str());
  if (!Profile.empty())
    Options.push_back("-seal-profile=" + Profile);
  if (!BlockMap)
    Options.emplace_back("-seal-block-map=false");
  return Options;
}

Arguments Tuning::signerOptions() const {
  return BlockMap ? Arguments{} : Arguments{"--no-block-map"};
}

// The usual libraries hardly grow. That leaves a profile the whole budget for what is hot.
std::string Tuning::librarySuffix() const {
  if (Superblocks == "merge")
    return "-merge";
  return ForSize || !Profile.empty() || costs().empty()
             ? ""
             : "-tuned-" + join(split(costs(), ','), "-");
}

} // namespace seal
