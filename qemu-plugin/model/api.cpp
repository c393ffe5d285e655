// SPDX-License-Identifier: GPL-2.0-or-later
// The C interface, and the model's end of the conversation with `seal run`.
#include "chip.h"
#include "dump.h"
#include "loader.h"
#include "profiler.h"

#include <fstream>
#include <sstream>
#include <unistd.h>

namespace seal {
namespace {

// Descriptors that `seal run` leaves open.
enum : uint8_t { kRequestFile = 3, kProgramFile, kReportFile, kLifeline };

Chip *chip;
Profiler *profiler;
SealRestart *restart_instruction;

std::string read_and_close(int file) {
  std::ostringstream contents;
  contents << std::ifstream("/dev/fd/" + std::to_string(file), std::ios::binary).rdbuf();
  close(file);
  return std::move(contents).str();
}

CurveKey key_from(const Settings &settings, const std::string &name) {
  CurveKey key;
  for (size_t i = 0; i < key.size(); ++i)
    key[i] = std::stoul(settings.text(name).substr(2 * i, 2), nullptr, 16);
  return key;
}

Program load_program(const Settings &settings, const Isa &isa) {
  const std::string file = read_and_close(kProgramFile);
  const ConstBytes bytes(reinterpret_cast<const uint8_t *>(file.data()), file.size());
  if (settings.flag("unprotected"))
    return load_plain(bytes, isa.elf_machine);
  const DeviceKeys keys{
      key_from(settings, "device_key"), key_from(settings, "vendor_key"),
      static_cast<uint32_t>(settings.number("device.min_security_counter", 0, UINT32_MAX))};
  return load_sealed(bytes, keys, isa.elf_machine);
}

void report_loading(const Program &program, Report &report) {
  uint64_t data_bytes = 0;
  for (const Segment &segment : program.segments)
    data_bytes += segment.bytes.size();
  report.count("load.data_bytes", data_bytes);
  report.count("load.code_blocks", program.code ? program.code->blocks.size() : 0);
}

[[noreturn, gnu::cold]] void finish(const Stop &stop) {
  Report report;
  report.count("status", stop.status);
  report.add("outcome", stop.outcome);
  std::string message = stop.message;
  if (chip != nullptr) {
    chip->core.halt(stop.outcome == "exit");
    chip->core.report(report);
    chip->memory.report(report);
    chip->events.report(report);
    report_loading(chip->program, report);
    if (stop.address) {
      report.count("fault.address", *stop.address);
      report.count("fault.pc", chip->core.pc());
      report.count("fault.cycle", chip->clock.now);
      report.count("fault.delay", stop.delay);
      message +=
          " (pc " + hex(chip->core.pc()) + ", cycle " + std::to_string(chip->clock.now) + ")";
    }
    if (profiler != nullptr)
      profiler->report(chip->program, report);
    if (chip->settings.has("dump"))
      dump_memory(chip->memory, chip->settings.text("dump"), report);
  }
  report.add("message", message);
  const bool reported = write(kReportFile, report.encoded().data(), report.encoded().size()) > 0;
  _exit(reported ? 0 : 1);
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

[[gnu::always_inline]] inline void attend_for(Run *run, void *caller) {
  if (const SealAction action = guarded([&] { return chip->core.attend(*run); })) [[unlikely]]
    restart_instruction(action, reinterpret_cast<uintptr_t>(caller));
}

[[gnu::noinline]] void attend(Run *run) { attend_for(run, __builtin_return_address(0)); }

// The tail call leaves translated code as the caller, and this without a frame.
template <Entry kEntry, bool kStreaming, bool kProfiled> void enter(Run *run) {
  const bool entered = chip->core.enter<kEntry, kStreaming>(*run);
  if constexpr (kProfiled) {
    if (!entered)
      attend_for(run, __builtin_return_address(0));
    profiler->enter(*run);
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
  const auto &entries = kKinds[(chip->core.streaming() ? 2 : 0) + (profiler != nullptr ? 1 : 0)];
  SealInstruction instruction = chip->core.translate(pc, base, first_in_block, delay_slot);
  if (instruction.begins_run != nullptr)
    instruction.enter = entries[static_cast<size_t>(instruction.begins_run->entry)];
  return instruction;
}

const SealBoard *start(std::string_view isa_name) {
  const Isa &isa = **std::ranges::find(kIsas, isa_name, &Isa::name);
  Settings settings(read_and_close(kRequestFile));
  Program program = load_program(settings, isa);
  chip = new Chip(std::move(settings), isa, std::move(program), kLifeline);
  if (chip->settings.has("profile"))
    profiler = new Profiler;

  static std::vector<SealRegion> regions;
  for (const Region &region : chip->memory.regions()) {
    const bool device = region.kind == RegionKind::Device;
    regions.push_back({region.address, region.size,
                       device ? nullptr : chip->memory.view(region.address, 0).data()});
  }
  static const SealBoard board{.entry = chip->program.entry,
                               .modelled = chip->settings.flag("modelled"),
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

const SealBoard *seal_model_start(const char *isa, SealRestart *restart) {
  seal::restart_instruction = restart;
  return guarded([&] { return seal::start(isa); });
}

SealInstruction seal_model_translate(uint32_t pc, uint32_t base, bool first, bool delay_slot) {
  return guarded([&] { return seal::translate(pc, base, first, delay_slot); });
}

void seal_model_access(uint32_t address, uint32_t index) {
  if (const SealAction action = guarded([&] { return chip->core.access(address, index); }))
      [[unlikely]]
    seal::restart_instruction(action, reinterpret_cast<uintptr_t>(__builtin_return_address(0)));
}

void seal_model_trap(SealTrapKind kind, uint32_t pc, uint32_t base, uint32_t vector) {
  guarded([&] { chip->core.trap(kind, pc, base, vector); });
}

uint32_t seal_model_resume_base(uint32_t pc, uint32_t saved_base) {
  return chip->core.resume_base(pc, saved_base);
}

uint32_t seal_model_device_read(uint32_t address) { return chip->host.read(address); }

void seal_model_device_write(uint32_t address, uint32_t value) {
  guarded([&] { chip->host.write(address, value); });
}

uint64_t seal_model_instructions() { return chip->core.counts().instructions; }

void seal_model_set_alarm(uint64_t cycle) { chip->core.set_alarm(cycle); }

void seal_model_idle() {
  guarded([] { chip->core.idle(); });
}
