#include "Support.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileOutputBuffer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace seal {
namespace {

void prependTo(const char *Variable, const std::string &Item) {
  const StringRef Old = variable(Variable);
  setenv(Variable, (Old.empty() ? Item : Item + ":" + Old.str()).c_str(), 1);
}

void printQuoted(raw_ostream &Out, ArrayRef<std::string> Words) {
  for (const std::string &Word : Words) {
    Out << ' ';
    sys::printArg(Out, Word, true);
  }
  Out << '\n';
}

void execute(const Arguments &Line) {
  std::vector<char *> Pointers;
  Pointers.reserve(Line.size() + 1);
  for (const std::string &Argument : Line)
    Pointers.push_back(const_cast<char *>(Argument.c_str()));
  Pointers.push_back(nullptr);
  execv(Pointers[0], Pointers.data());
}

std::string pathOf(int Descriptor) {
  if (Descriptor < 0)
    fail(Twine("cannot make a file in memory: ") + strerror(errno));
  return "/proc/self/fd/" + std::to_string(Descriptor);
}

} // namespace

void fail(const Twine &Message, ExitStatus Status) {
  errs() << "sealcc: error: " << Message << '\n';
  _exit(Status);
}

std::string oneOf(StringRef Argument, std::initializer_list<StringRef> Choices) {
  const auto [Name, Value] = Argument.split('=');
  if (!is_contained(Choices, Value))
    fail(Argument + " is not an option; " + Name + "= takes " + join(Choices, ", "), WrongUsage);
  return Value.str();
}

StringRef variable(const char *Name) { return getenv(Name); }

std::string installed(const Twine &Relative) {
  static const std::string Self = sys::fs::getMainExecutable(nullptr, nullptr);
  return (sys::path::parent_path(sys::path::parent_path(Self)) + "/" + Relative).str();
}

void Command::print() const {
  if (PreloadsPlugin)
    errs() << " LD_PRELOAD=" << installed("lib/seal/SealPasses.so");
  printQuoted(errs(), Line);
}

void Command::replaceThisProcess() const {
  // Neither Clang's assembler nor LLD loads a plugin in time for its options. LD_PRELOAD cannot
  // hold a path with spaces, so the library is found by its name.
  if (PreloadsPlugin) {
    prependTo("LD_LIBRARY_PATH", installed("lib/seal"));
    prependTo("LD_PRELOAD", "SealPasses.so");
  }
  if (!StandardOutput.empty())
    dup2(open(StandardOutput.c_str(), O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
  execute(Line);
  if (errno == E2BIG) { // it came in a response file, and has to go on in one
    const HiddenFile Response;
    std::error_code Problem;
    raw_fd_ostream Out(Response.path(), Problem);
    printQuoted(Out, ArrayRef(Line).drop_front());
    Out.close();
    execute({Line[0], "@" + Response.path()});
  }
  fail("cannot run " + Line[0] + ": " + strerror(errno));
}

void Command::run() const {
  const pid_t Child = fork();
  if (Child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM); // a killed link must not go on to write its output
    replaceThisProcess();
  }
  int Status = 0;
  if (Child < 0 || waitpid(Child, &Status, 0) < 0)
    fail("cannot run " + Line[0] + ": " + strerror(errno));
  if (WIFSIGNALED(Status))
    fail(Line[0] + " was ended by a signal: " + strsignal(WTERMSIG(Status)));
  if (WEXITSTATUS(Status) != 0)
    _exit(WEXITSTATUS(Status));
}

HiddenFile::HiddenFile() : Descriptor(memfd_create("sealcc", 0)), Path(pathOf(Descriptor)) {}

std::string HiddenFile::openInlet() {
  std::array<int, 2> Ends{-1, -1};
  std::ignore = pipe(Ends.data());
  Inlet = Ends[1];
  Copier = std::thread([From = Ends[0], To = Descriptor] {
    while (const ssize_t Copied = splice(From, nullptr, To, nullptr, 1 << 20, 0))
      if (Copied < 0)
        fail(Twine("cannot write a file in memory: ") + strerror(errno));
  });
  return pathOf(Inlet);
}

std::unique_ptr<MemoryBuffer> HiddenFile::read() {
  if (Copier.joinable()) {
    close(Inlet);
    Copier.join();
  }
  ErrorOr<std::unique_ptr<MemoryBuffer>> Contents = MemoryBuffer::getFile(Path);
  if (!Contents)
    fail("cannot read a file in memory: " + Contents.getError().message());
  return std::move(*Contents);
}

void writeFile(StringRef Path, StringRef Contents, bool Executable) {
  const unsigned Flags =
      FileOutputBuffer::F_mmap | (Executable ? FileOutputBuffer::F_executable : 0);
  Expected<std::unique_ptr<FileOutputBuffer>> File =
      FileOutputBuffer::create(Path, Contents.size(), Flags);
  if (File)
    llvm::copy(Contents, (*File)->getBufferStart());
  if (Error Problem = File ? (*File)->commit() : File.takeError())
    fail("cannot write " + Path + ": " + toString(std::move(Problem)));
}

void checkOutput(StringRef Output, const Arguments &Inputs) {
  if (!sys::fs::is_regular_file(Output))
    return;
  for (const std::string &Input : Inputs)
    if (sys::fs::equivalent(Output, Input))
      fail(Output + " is an input, and will not be overwritten");
  const auto Contents = MemoryBuffer::getFile(Output, false, false);
  if (Contents && (*Contents)->getBuffer().take_front(16).contains("-----BEGIN "))
    fail(Output + " is a key, and will not be overwritten");
}

} // namespace seal
