// SPDX-License-Identifier: GPL-2.0-or-later
#include "profiler.h"

#include <nettle/base64.h>
#include <sstream>

namespace seal {

void Profiler::leave(const Run &next) {
  step_->data += stalls_[Stall::DataEngine] - std::exchange(data_seen_, stalls_[Stall::DataEngine]);
  cipher_before_ = next.cipher_stalls;
}

void Profiler::enter(const Run &run) {
  step_ = &steps_[{std::exchange(previous_, &run), &run}];
  ++step_->times;
  step_->cipher += run.cipher_stalls - cipher_before_ + (run.slot ? run.steps.size() : 0);
  step_->code += stalls_[Stall::CodeEngine] - std::exchange(code_seen_, stalls_[Stall::CodeEngine]);
}

// Each line has the end of the first run, whether that was a return, the range and instructions of
// the second, and the count. Each of the costs has the last address before a taken transfer or 0,
// the second run's address, the count, and the three waits.
void Profiler::report(const Program &program, Report &report) const {
  std::ostringstream lines, costs;
  for (const auto &[runs, step] : steps_) {
    const auto &[from, to] = runs;
    const bool returned =
        from->branch.transfer == Transfer::Return || from->branch.transfer == Transfer::TrapReturn;
    lines << from->end << ' ' << (returned ? 1 : 0) << ' ' << to->pc << ' ' << to->end << ' '
          << (to->slot ? 0 : to->steps.size()) << ' ' << step.times << '\n';
    if (step.cipher + step.code + step.data != 0 || to->at_base)
      costs << (to->at_base && !from->steps.empty() ? from->steps.back().pc : 0) << ' ' << to->pc
            << ' ' << step.times << ' ' << step.cipher << ' ' << step.code << ' ' << step.data
            << '\n';
  }
  report.add("profile.steps", lines.str());
  report.add("profile.costs", costs.str());

  std::string map(BASE64_ENCODE_RAW_LENGTH(program.block_map.size()), '\0');
  base64_encode_raw(map.data(), program.block_map.size(), program.block_map.data());
  report.add("profile.block_map", map);
}

} // namespace seal
