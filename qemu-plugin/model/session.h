// SPDX-License-Identifier: GPL-2.0-or-later
// The model's end of the conversation with `seal run`: a request, one chip, and a report.
#pragma once

#include "chip.h"
#include "debugger.h"
#include "profiler.h"

namespace seal {

// Descriptors that `seal run` leaves open.
enum : uint8_t { kRequestFile = 3, kProgramFile, kReportFile, kLifeline };

struct Session {
  explicit Session(const Isa &isa);

  Chip chip;
  std::unique_ptr<Profiler> profiler;
  std::unique_ptr<Debugger> debugger;
  std::optional<Stop> shown; // to the debugger; the run ends with it when that lets it go on

private:
  Session(const Isa &isa, const Settings &settings);
};

// `session` is null if there never was one.
void send_report(Session *session, const Stop &stop);

} // namespace seal
