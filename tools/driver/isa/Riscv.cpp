#include "Target.h"

#include "clang/Options/Options.h"

using namespace clang::options;
using namespace llvm;

namespace seal {
namespace {

StringRef libraries(const opt::ArgList &Args) {
  const StringRef Arch = Args.getLastArgValue(OPT_march_EQ, "rv32imac");
  SmallVector<StringRef> Parts;
  Arch.split(Parts, '_');
  const bool Known = is_contained({"rv32imac", "rv32imc", "rv32ima", "rv32im"}, Parts[0]) &&
                     all_of(drop_begin(Parts),
                            [](StringRef Part) { return Part == "zicsr" || Part == "zifencei"; });
  if (!Known)
    fail("-march=" + Arch + " is not supported: use rv32imac, rv32imc or rv32im");
  if (const StringRef Abi = Args.getLastArgValue(OPT_mabi_EQ, "ilp32"); Abi != "ilp32")
    fail("-mabi=" + Abi + " is not supported: the libraries are built for ilp32");
  return Parts[0] == "rv32ima" ? "rv32im" : Parts[0];
}

Arguments linkerFlags(const opt::ArgList &Args) {
  const StringRef Letters = libraries(Args).drop_front(StringRef("rv32i").size());
  std::string Features = "--mllvm=-mattr=+m";
  for (const char Letter : Letters.drop_front())
    Features += {',', '+', Letter};
  // -X drops the many private labels that relaxation needs.
  if (Args.hasFlag(OPT_mrelax, OPT_mno_relax, true))
    return {"-m", "elf32lriscv", "-X", Features + ",+relax"};
  return {"-m", "elf32lriscv", "-X", Features, "--no-relax"};
}

} // namespace

const Target Riscv{"riscv32",
                   {"--target=riscv32-unknown-elf", "-march=rv32imac", "-mabi=ilp32"},
                   libraries,
                   linkerFlags};

} // namespace seal
