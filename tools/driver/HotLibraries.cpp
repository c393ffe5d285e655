#include "HotLibraries.h"

#include "../../llvm-passes/Profile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace seal {
namespace {

/// A file is hot if it runs one in so many of the program's instructions.
constexpr uint64_t HotShare = 1000;

} // namespace

Arguments hotBitcode(StringRef ProfilePath, const std::string &Folder) {
  Expected<Profile> Whole = Profile::read(ProfilePath);
  if (!Whole)
    fail("cannot use the profile " + ProfilePath + ": " + toString(Whole.takeError()));
  const ErrorOr<std::unique_ptr<MemoryBuffer>> Index = MemoryBuffer::getFile(Folder + "/index");
  if (!Index)
    fail("cannot read " + Folder + "/index: " + Index.getError().message());

  std::map<StringRef, uint64_t> Instructions;
  for (const StringRef Line : split((*Index)->getBuffer(), '\n')) {
    const auto [Text, File] = Line.split(' ');
    if (FunctionKey Key = 0; !Text.getAsInteger(16, Key) && Whole->Functions.count(Key) != 0)
      Instructions[File] += Whole->Functions[Key].Instructions;
  }
  Arguments Hot;
  for (const auto &[File, Count] : Instructions)
    if (Count > Whole->Instructions / HotShare)
      Hot.push_back(Folder + "/" + File.str());
  return Hot;
}

} // namespace seal
