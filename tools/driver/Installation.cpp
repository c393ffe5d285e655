#include "Installation.h"

#include "Support.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace seal {
namespace {

std::string cacheFolder() {
  SmallString<128> Folder(variable("SEAL_CACHE"));
  if (Folder.empty()) {
    if (Folder = variable("XDG_CACHE_HOME"); Folder.empty()) {
      if (!sys::path::home_directory(Folder))
        fail("there is no home folder to keep the libraries in: set SEAL_CACHE");
      sys::path::append(Folder, ".cache");
    }
    sys::path::append(Folder, "sealcc");
  }
  std::ignore = sys::fs::make_absolute(Folder);
  return Folder.str().str();
}

// A wheel may be read-only, and shares the cache with other versions. Only it has a key.
std::string librariesFolder() {
  const auto Key = MemoryBuffer::getFile(installed("lib/seal/libraries-key"));
  return Key ? (cacheFolder() + "/libraries/" + (*Key)->getBuffer()).str()
             : installed("lib/seal/runtime");
}

} // namespace

std::string plugin() { return installed("lib/seal/SealPasses.so"); }

std::string llvmProgram(StringRef Name) {
  const std::string Major = std::to_string(LLVM_VERSION_MAJOR);
  const StringRef Chosen = variable("SEAL_LLVM");
  const std::string Prefix = Chosen.empty() ? SEAL_LLVM_PREFIX : Chosen.str();
  const std::string Path = (Prefix + "/bin/" + Name).str();
  const std::string Remedy = "; get it with `sudo apt-get install clang-" + Major + " lld-" +
                             Major + " llvm-" + Major + "`, or set SEAL_LLVM to its folder";
  if (!sys::fs::can_execute(Path))
    fail(Path + " is missing: sealcc needs Clang " + Major + Remedy);
  // Clang's own headers tell its version, without the cost of starting it.
  if (!sys::fs::is_directory(Prefix + "/lib/clang/" + Major))
    fail(Path + " is of another version: sealcc needs Clang " + Major + Remedy);
  return Path;
}

std::string targetLibraries(StringRef Arch, StringRef Variant, StringRef Language) {
  const std::string All = librariesFolder();
  const std::string Folder = (All + "/" + Arch + "/" + Variant).str();
  if (sys::fs::exists(Folder + "/" + Language + ".stamp"))
    return Folder;
  if (const std::error_code Problem = sys::fs::create_directories(All))
    fail("cannot make " + All + " for the libraries: " + Problem.message() +
         "; set SEAL_CACHE to a folder that you can write");
  llvmProgram("clang");
  const std::string Programs = sys::path::parent_path(llvmProgram("llvm-ar")).str();
  Command{{installed("lib/seal/source/scripts/build-runtime"), Arch.str(), Variant.str(),
           Language.str(), All, Programs}}
      .run();
  return Folder;
}

} // namespace seal
