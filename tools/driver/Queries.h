#pragma once

#include "Invocation.h"

namespace seal {

/// Answers --help, --version and those -print options that Clang would get wrong, if there is one.
bool answerQuery(const Invocation &Call);

} // namespace seal
