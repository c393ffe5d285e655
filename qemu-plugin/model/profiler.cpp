// SPDX-License-Identifier: GPL-2.0-or-later
#include "profiler.h"

#include <nettle/base64.h>
#include <sstream>

namespace seal {

void Profiler::enter(const Run &run) { ++counts_[{std::exchange(previous_, &run), &run}]; }

// Each line has the end of the first run, whether that was a return, the range and instructions of
// the second, and the count.
void Profiler::report(const Program &program, Report &report) const {
  std::ostringstream lines;
  for (const auto &[runs, count] : counts_) {
    const auto &[from, to] = runs;
    const bool returned =
        from->branch.transfer == Transfer::Return || from->branch.transfer == Transfer::TrapReturn;
    lines << from->end << ' ' << (returned ? 1 : 0) << ' ' << to->pc << ' ' << to->end << ' '
          << (to->slot ? 0 : to->steps.size()) << ' ' << count << '\n';
  }
  report.add("profile.steps", lines.str());

  std::string map(BASE64_ENCODE_RAW_LENGTH(program.block_map.size()), '\0');
  base64_encode_raw(map.data(), program.block_map.size(), program.block_map.data());
  report.add("profile.block_map", map);
}

} // namespace seal
