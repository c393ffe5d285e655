#pragma once

#include "Invocation.h"

namespace seal {

/// Compiles the sources among the inputs, links with LLD, and seals if asked to.
void link(const Invocation &Call);

} // namespace seal
