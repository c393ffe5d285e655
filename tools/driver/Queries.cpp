#include "Queries.h"

#include "Installation.h"

#include "clang/Options/Options.h"
#include "llvm/Support/FileSystem.h"

using namespace clang::options;
using namespace llvm;

namespace seal {
namespace {

constexpr StringLiteral Help = R"(usage: sealcc [OPTION...] FILE...      and sealc++ for C++

Compiles with Clang and links with LLD. With -fseal, a link encrypts and signs the program for one
device. Give the same -fseal options to each compile and to the link.

  --target=mipsel|riscv32    the processor (default: mipsel)
  -fseal=stream|line         encrypt code with a keystream for each superblock, or with pads for
                             each block; without this, the result is a plain ELF

at the link:
  -fseal-keys=DIR            the folder with vendor.key and device.pub (default: $SEAL_KEYS)
  -fseal-plain=FILE          also keep the plain ELF, for debugging
  -fseal-defer               write a plain ELF for a later `seal install`; needs no keys
  -Xseal ARG                 pass ARG on to `seal install`

for stream:
  -fseal-iv=pc|inline|mixed  where a superblock's IV comes from (default: pc)
  -fseal-superblocks=none|merge|grow
                             how hard to work at avoiding taken branches (default: grow)
  -fseal-tune=MACHINE        the preset or TOML file whose costs grow weighs (default: default)
  -fseal-profile=FILE        counts from `seal run --profile FILE`; works without -fseal too
  -fseal-no-block-map        leave out what a profile of this code would need

example:
  seal keygen keys
  sealcc -O2 -fseal=stream -fseal-keys=keys hello.c -o hello
  seal run --keys keys hello

All other options are Clang's; `sealcc --help-hidden` lists them.
)";

// Clang would answer with the host's binutils, which Libtool and others would then use.
std::string programPath(StringRef Name) {
  if (Name == "ld")
    return llvmProgram("ld.lld");
  if (is_contained({"ar", "nm", "objcopy", "objdump", "ranlib", "readelf", "size", "strip"}, Name))
    return llvmProgram(("llvm-" + Name).str());
  return "";
}

std::string libraryPath(const Invocation &Call, StringRef Name) {
  if (!Name.ends_with(".a") && !Name.ends_with(".o"))
    return "";
  const std::string Path = (Call.libraries(Call.IsCxx ? "c++" : "c") + "/lib/" + Name).str();
  return sys::fs::exists(Path) ? Path : "";
}

std::string askedPath(const Invocation &Call) {
  if (Call.Args.hasArg(OPT_print_libgcc_file_name))
    return libraryPath(Call, "libbuiltins.a");
  if (Call.Args.hasArg(OPT_print_file_name_EQ))
    return libraryPath(Call, Call.Args.getLastArgValue(OPT_print_file_name_EQ));
  return programPath(Call.Args.getLastArgValue(OPT_print_prog_name_EQ));
}

} // namespace

bool answerQuery(const Invocation &Call) {
  if (Call.Args.hasArg(OPT_help)) {
    outs() << Help;
  } else if (Call.Args.hasArg(OPT__version)) {
    // Build tools take the first version that they see for the compiler's.
    Call.clang({"--version"}, false).run();
    outs() << "sealcc " SEAL_VERSION "\n";
  } else if (const std::string Path = askedPath(Call); !Path.empty()) {
    outs() << Path << '\n';
  } else {
    return false;
  }
  return true;
}

} // namespace seal
