// A compiler cache knows a compile by its arguments and its preprocessed source. It cannot know
// that the plugin, a profile or a machine file shapes the object too, and would hand out a stale
// one. So the output of -E ends with line markers, which mean nothing to a compiler:
//
//     # 1 "/opt/lib/seal/SealPasses.so"      ccache's direct mode watches each file so named
//     # 1 "<seal 9F2C41D07B3A55E1>"          a digest of them all, for caches that compare the text
#pragma once

#include "Invocation.h"

namespace seal {

/// Whether this call writes preprocessed source with line markers, for a compile with the plugin.
bool needsCacheMarks(const Invocation &Call);
void appendCacheMarks(const Invocation &Call);

} // namespace seal
