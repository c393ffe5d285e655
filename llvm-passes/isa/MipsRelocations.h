#pragma once

#include "llvm/MC/MCObjectWriter.h"

namespace seal {

/// Keeps the time to write a MIPS object linear in its size. Leaves another ISA's writer alone.
void pairMipsRelocationsQuickly(llvm::MCObjectWriter &Writer);

} // namespace seal
