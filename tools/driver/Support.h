// Errors, child processes and files, as the driver needs them.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

#include <memory>
#include <string>
#include <thread>
#include <vector>

namespace llvm {
class MemoryBuffer;
} // namespace llvm

namespace seal {

using Arguments = std::vector<std::string>;

enum ExitStatus : uint8_t { Failure = 1, WrongUsage = 2 };

[[noreturn]] void fail(const llvm::Twine &Message, ExitStatus Status = Failure);

inline Arguments &operator+=(Arguments &List, const Arguments &More) {
  List.insert(List.end(), More.begin(), More.end());
  return List;
}

/// The value of `-option=value`, which must be among the choices.
std::string oneOf(llvm::StringRef Argument, std::initializer_list<llvm::StringRef> Choices);

/// An environment variable's value; empty if there is none.
llvm::StringRef variable(const char *Name);

/// A path under the folder that holds `bin` and `lib`.
std::string installed(const llvm::Twine &Relative);

struct Command {
  Arguments Line;
  bool PreloadsPlugin = false;
  std::string StandardOutput; ///< A path, or empty to share ours.

  void print() const;
  /// Exits if the command fails.
  void run() const;
  [[noreturn]] void replaceThisProcess() const;
};

/// A file that exists only in memory, for as long as the driver or a child of it lives. All that a
/// link makes before it seals is kept in these, so that not even a kill leaves plaintext behind.
class HiddenFile {
public:
  HiddenFile();
  const std::string &path() const { return Path; }
  /// The path of a pipe into the file, for LLD, which replaces a regular file instead of writing
  /// it.
  std::string openInlet();
  /// Closes the inlet first.
  std::unique_ptr<llvm::MemoryBuffer> read();

private:
  int Descriptor, Inlet = -1;
  std::string Path;
  std::thread Copier;
};

void writeFile(llvm::StringRef Path, llvm::StringRef Contents, bool Executable);
/// Fails if writing to `Output` would destroy a key or one of the inputs.
void checkOutput(llvm::StringRef Output, const Arguments &Inputs);

} // namespace seal
