#include "Target.h"

#include "clang/Options/Options.h"

using namespace clang::options;
using namespace llvm;

namespace seal {
namespace {

StringRef libraries(const opt::ArgList &Args) {
  if (Args.hasFlag(OPT_mmicromips, OPT_mno_micromips, false) ||
      Args.hasFlag(OPT_mips16, OPT_mno_mips16, false))
    fail("microMIPS and MIPS16 are not supported: the chip decrypts only 32-bit MIPS instructions");
  if (const opt::Arg *Refused = Args.getLastArg(OPT_mhard_float, OPT_mbig_endian, OPT_mabicalls))
    fail(Refused->getSpelling() +
         " is not supported: the chip is little-endian, with soft floats and static code");
  if (Args.getLastArgValue(OPT_mfloat_abi_EQ, "soft") != "soft")
    fail("hard floats are not supported: the chip has no floating-point unit");
  const StringRef Cpu = Args.getLastArgValue(OPT_march_EQ, "mips32r2");
  if (Cpu != "mips32r2" && Cpu != "mips32")
    fail("-march=" + Cpu + " is not supported: the chip is a mips32r2");
  return "mips32r2";
}

Arguments linkerFlags(const opt::ArgList & /*Args*/) {
  return {"-m", "elf32ltsmip", "--plugin-opt=mcpu=mips32r2",
          "--mllvm=-mattr=+soft-float,+noabicalls"};
}

} // namespace

// Without -mno-gpopt, Clang fails to select some accesses to small data. At -Og it would put
// its markers of extended liveness in delay slots, and then crash. GDB 13 does not sign-extend the
// addresses of DWARF 5, and so finds no lines for code above 2 GiB.
const Target Mips{"mipsel",
                  {"--target=mipsel-unknown-elf", "-march=mips32r2", "-msoft-float",
                   "-mno-abicalls", "-mno-gpopt", "-fextend-variable-liveness=none",
                   "-fdebug-default-version=4"},
                  libraries,
                  linkerFlags};

} // namespace seal
