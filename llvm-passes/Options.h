// The plugin's -mllvm options. sealcc passes them when it compiles, assembles and links.
#pragma once

#include "llvm/Support/CommandLine.h"

#include <cstdint>

namespace seal {

enum class Scheme : uint8_t { None, Stream, Line };
enum class IvScheme : uint8_t { Pc, Inline, Mixed };
enum class SuperblockMode : uint8_t { None, Merge, Grow };

extern llvm::cl::opt<Scheme> SchemeOption;
extern llvm::cl::opt<IvScheme> IvOption;
extern llvm::cl::opt<SuperblockMode> SuperblockOption;
extern llvm::cl::list<unsigned> CostsOption;
extern llvm::cl::opt<std::string> ProfileOption, BitcodeFolderOption, LibraryOption;
extern llvm::cl::opt<bool> BlockMapOption;
extern llvm::cl::opt<bool> FixFallThroughsOption;

/// The bytes that a superblock keeps at its start for an IV.
inline unsigned slotBytes() { return IvOption == IvScheme::Pc ? 0 : 12; }

} // namespace seal
