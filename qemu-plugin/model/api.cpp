// SPDX-License-Identifier: GPL-2.0-or-later
// The C interface.
#include "session.h"

#include <unistd.h>

namespace seal {
namespace {

constexpr int kAborted = 134;

Session *session;
Chip *chip;
SealRestart *restart_instruction;
void (*tell_status)(int);

[[noreturn, gnu::cold]] void finish(const Stop &stop) {
  tell_status(stop.status);
  send_report(session, stop);
  _exit(0);
}

template <class Call> [[gnu::always_inline]] inline auto guarded(Call call) {
  try {
    return call();
  } catch (const Stop &stop) {
    finish(stop);
  } catch (const std::bad_alloc &) {
    finish(Stop::cannot_start("the host is out of memory"));
  }
}

[[gnu::cold]] SealAction show_to_debugger(const Stop &stop) {
  if (!session->debugger || (!stop.address && stop.status != kAborted))
    finish(stop);
  std::fprintf(stderr, "seal: stopped in the debugger: %s\n",
               stop.address ? stop.message.c_str() : "abort");
  session->shown = stop;
  chip->core.halt(!stop.address);
  chip->core.set_alarm(0); // so that the next entry is attended to
  return SEAL_BREAK;
}

// For calls after which the emulator can still stand at the instruction.
template <class Call> [[gnu::always_inline]] inline SealAction stoppable(Call call) {
  if (session->shown) [[unlikely]]
    finish(*session->shown);
  return guarded([&] {
    try {
      return call();
    } catch (const Stop &stop) {
      return show_to_debugger(stop);
    }
  });
}

[[gnu::always_inline]] inline void attend_for(Run *run, void *caller) {
  if (const SealAction action = stoppable([&] { return chip->core.attend(*run); })) [[unlikely]]
    restart_instruction(action, reinterpret_cast<uintptr_t>(caller));
}

[[gnu::noinline]] void attend(Run *run) { attend_for(run, __builtin_return_address(0)); }

// The tail call leaves translated code as the caller, and this without a frame.
template <Entry kEntry, bool kStreaming, bool kProfiled> void enter(Run *run) {
  if constexpr (kProfiled)
    session->profiler->leave(*run);
  const bool entered = chip->core.enter<kEntry, kStreaming>(*run);
  if constexpr (kProfiled) {
    if (!entered)
      attend_for(run, __builtin_return_address(0));
    session->profiler->enter(*run);
  } else if (!entered) [[unlikely]] {
    [[clang::musttail]] return attend(run);
  }
}

template <bool kStreaming, bool kProfiled>
constexpr std::array kEntries{enter<Entry::Continued, kStreaming, kProfiled>,
                              enter<Entry::FallenInto, kStreaming, kProfiled>,
                              enter<Entry::AtBase, kStreaming, kProfiled>};

SealInstruction translate(Address pc, Address base, bool first_in_block, bool delay_slot) {
  constexpr std::array kKinds{kEntries<false, false>, kEntries<false, true>, kEntries<true, false>,
                              kEntries<true, true>};
  const auto &entries = kKinds[(chip->core.streaming() ? 2 : 0) + (session->profiler ? 1 : 0)];
  SealInstruction instruction = chip->core.translate(pc, base, first_in_block, delay_slot);
  if (instruction.begins_run != nullptr)
    instruction.enter = entries[static_cast<size_t>(instruction.begins_run->entry)];
  return instruction;
}

const SealBoard *start(std::string_view isa_name) {
  const Isa &isa = **std::ranges::find(kIsas, isa_name, &Isa::name);
  session = new Session(isa);
  chip = &session->chip;

  static std::vector<SealRegion> regions;
  for (const Region &region : chip->memory.regions()) {
    const bool device = region.kind == RegionKind::Device;
    regions.push_back({region.address, region.size,
                       device ? nullptr : chip->memory.view(region.address, 0).data()});
  }
  static const SealBoard board{.entry = chip->program.entry,
                               .modelled = chip->settings.flag("modelled"),
                               .debugged = session->debugger != nullptr,
                               .lifeline = kLifeline,
                               .regions = regions.data(),
                               .region_count = regions.size(),
                               .clock = &chip->clock.now,
                               .data_hits = chip->memory.data_cache().hits(),
                               .line_shift = chip->memory.data_cache().line_shift(),
                               .hit_mask = chip->memory.data_cache().hit_mask()};
  return &board;
}

} // namespace
} // namespace seal

using seal::chip;
using seal::guarded;

const SealBoard *seal_model_start(const char *isa, SealRestart *restart, void (*ending)(int)) {
  seal::tell_status = ending;
  seal::restart_instruction = restart;
  return guarded([&] { return seal::start(isa); });
}

SealInstruction seal_model_translate(uint32_t pc, uint32_t base, bool first, bool delay_slot) {
  return guarded([&] { return seal::translate(pc, base, first, delay_slot); });
}

void seal_model_access(uint32_t address, uint32_t index) {
  if (const SealAction action = seal::stoppable([&] { return chip->core.access(address, index); }))
      [[unlikely]]
    seal::restart_instruction(action, reinterpret_cast<uintptr_t>(__builtin_return_address(0)));
}

SealAction seal_model_trap(SealTrapKind kind, uint32_t pc, uint32_t base, uint32_t vector) {
  return seal::stoppable([&] {
    chip->core.trap(kind, pc, base, vector);
    return SEAL_CONTINUE;
  });
}

uint32_t seal_model_resume_base(uint32_t pc, uint32_t saved_base) {
  return chip->core.resume_base(pc, saved_base);
}

uint32_t seal_model_device_read(uint32_t address) { return chip->host.read(address); }

SealAction seal_model_device_write(uint32_t address, uint32_t value) {
  return seal::stoppable([&] {
    chip->host.write(address, value);
    return SEAL_CONTINUE;
  });
}

uint64_t seal_model_instructions() { return chip->core.counts().instructions; }

void seal_model_set_alarm(uint64_t cycle) { chip->core.set_alarm(cycle); }

void seal_model_idle() {
  guarded([] { chip->core.idle(); });
}

bool seal_model_debug_access(uint32_t address, uint8_t *bytes, size_t size, bool store,
                             uint32_t base) {
  return guarded([&] {
    seal::Debugger &debugger = *seal::session->debugger;
    debugger.confirm(base);
    return store ? debugger.write(address, {bytes, size}) : debugger.read(address, {bytes, size});
  });
}

uint32_t seal_model_debug_base(uint32_t new_pc, uint32_t base) {
  seal::Debugger &debugger = *seal::session->debugger;
  debugger.confirm(base);
  return debugger.base_of(new_pc);
}

void seal_model_abandon() {
  seal::finish(seal::session->shown.value_or(seal::Stop::interrupted()));
}
