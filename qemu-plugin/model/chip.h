// SPDX-License-Identifier: GPL-2.0-or-later
// The parts of the model, wired together.
#pragma once

#include "core.h"
#include "host.h"

namespace seal {

struct Chip {
  Chip(Settings machine, const Isa &isa, Program loaded, int lifeline)
      : settings(std::move(machine)), program(std::move(loaded)), memory(settings, program, clock),
        host(settings, memory, clock, lifeline),
        events(settings, memory, [this] { host.check_lifeline(); }),
        core(settings, isa, program, memory, clock, events) {}

  Settings settings;
  Program program;
  Clock clock;
  Memory memory;
  Host host;
  Events events;
  Core core;
};

} // namespace seal
