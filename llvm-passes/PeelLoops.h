#pragma once

#include "TracePlan.h"

namespace seal {

/// Peels the loops where that pays at this price, into blocks that are added at the end. The
/// frequencies must be measured ones. Returns the bytes that those blocks take.
uint64_t peelLoops(std::vector<PlanBlock> &Blocks, const PlanCosts &Costs, double Price);

} // namespace seal
