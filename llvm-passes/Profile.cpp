#include "Profile.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace seal {
namespace {

constexpr uint64_t FormatVersion = 1;
constexpr uint64_t MostBytes = uint64_t{1} << 28;
constexpr unsigned DeepestNesting = 16;

// LLVM's parser recurses without a limit. No string in a profile holds a bracket.
bool nestsTooDeeply(StringRef Text) {
  unsigned Depth = 0;
  for (const char Each : Text) {
    if ((Each == '[' || Each == '{') && ++Depth > DeepestNesting)
      return true;
    Depth -= (Each == ']' || Each == '}') && Depth > 0 ? 1 : 0;
  }
  return false;
}

Expected<json::Value> readJson(StringRef Path) {
  sys::fs::file_status Status;
  if (const std::error_code Problem = sys::fs::status(Path, Status))
    return errorCodeToError(Problem);
  if (!sys::fs::is_regular_file(Status) || Status.getSize() > MostBytes)
    return createStringError("it is not a regular file of up to 256 MiB");
  const ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Path);
  if (!File)
    return errorCodeToError(File.getError());
  const StringRef Text = (*File)->getBuffer();
  if (!Text.contains("\"seal_profile\"") || nestsTooDeeply(Text))
    return createStringError("it was not written by `seal run --profile`");
  Expected<json::Value> Parsed = json::parse(Text);
  if (!Parsed)
    return createStringError("it is cut short or damaged: " + toString(Parsed.takeError()));
  return Parsed;
}

} // namespace

// LLVM finds these by the namespace of their second argument.
// NOLINTBEGIN(misc-use-anonymous-namespace)
static bool fromJSON(const json::Value &Value, FunctionProfile::Edge &Out, json::Path Place) {
  std::vector<uint64_t> Fields;
  if (!fromJSON(Value, Fields, Place))
    return false;
  if (Fields.size() != 3) {
    Place.report("expected two blocks and a count");
    return false;
  }
  Out = {Fields[0], Fields[1], Fields[2]};
  return true;
}

static bool fromJSON(const json::Value &Value, FunctionProfile &Out, json::Path Place) {
  json::ObjectMapper Fields(Value, Place);
  return Fields && Fields.map("bytes", Out.Bytes) && Fields.map("instructions", Out.Instructions) &&
         Fields.map("calls", Out.Calls) && Fields.map("edges", Out.Edges) &&
         Fields.map("hidden", Out.Hidden);
}
// NOLINTEND(misc-use-anonymous-namespace)

Expected<Profile> Profile::read(StringRef Path) {
  Expected<json::Value> Value = readJson(Path);
  if (!Value)
    return Value.takeError();
  json::Path::Root Root("profile");
  json::ObjectMapper Fields(*Value, Root);
  uint64_t Version = 0;
  if (Fields && Fields.map("seal_profile", Version) && Version != FormatVersion)
    return createStringError("its format version is " + Twine(Version) +
                             ", and this sealcc reads " + Twine(FormatVersion));

  Profile Result;
  std::map<std::string, FunctionProfile> ByKey;
  if (Version != FormatVersion || !Fields.map("code_bytes", Result.CodeBytes) ||
      !Fields.map("instructions", Result.Instructions) || !Fields.map("functions", ByKey))
    return createStringError("it is damaged: " + toString(Root.getError()));
  for (auto &[Text, Function] : ByKey) {
    FunctionKey Key = 0;
    if (StringRef(Text).getAsInteger(16, Key))
      return createStringError("it is damaged: a function's key is not a hexadecimal number");
    Result.Functions[Key] = std::move(Function);
  }
  return Result;
}

bool Profile::knowsName(FunctionKey Key) const {
  const auto Next = Functions.lower_bound(FunctionKey{nameOf(Key)} << 32);
  return Next != Functions.end() && nameOf(Next->first) == nameOf(Key);
}

} // namespace seal
