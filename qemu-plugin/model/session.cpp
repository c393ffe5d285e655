// SPDX-License-Identifier: GPL-2.0-or-later
#include "session.h"

#include "dump.h"
#include "loader.h"

#include <fstream>
#include <sstream>
#include <unistd.h>

namespace seal {
namespace {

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
  report.count("load.code_block_bytes",
               program.code ? program.code->blocks.size() * program.code->block_bytes : 0);
}

} // namespace

Session::Session(const Isa &isa) : Session(isa, Settings(read_and_close(kRequestFile))) {}

Session::Session(const Isa &isa, const Settings &settings)
    : chip(settings, isa, load_program(settings, isa), kLifeline) {
  if (settings.has("profile"))
    profiler = std::make_unique<Profiler>(chip.clock.counts);
  if (settings.has("debugged"))
    debugger = std::make_unique<Debugger>(isa, chip.program, chip.memory);
}

void send_report(Session *session, const Stop &stop) {
  Report report;
  report.count("status", stop.status);
  report.add("outcome", stop.outcome);
  std::string message = stop.message;
  if (session != nullptr) {
    Chip &chip = session->chip;
    chip.core.halt(stop.outcome == "exit");
    chip.core.report(report);
    chip.memory.report(report);
    chip.events.report(report);
    report_loading(chip.program, report);
    if (stop.address) {
      report.count("fault.address", *stop.address);
      report.count("fault.pc", chip.core.pc());
      if (!chip.memory.executable(chip.core.pc(), 1))
        report.count("fault.jump", chip.core.previous_pc());
      report.count("fault.cycle", chip.clock.now);
      report.count("fault.delay", stop.delay);
      message += " (pc " + hex(chip.core.pc()) + ", cycle " + std::to_string(chip.clock.now) + ")";
    }
    if (session->profiler)
      session->profiler->report(chip.program, report);
    if (chip.settings.has("dump"))
      dump_memory(chip.memory, chip.settings.text("dump"), report);
  }
  report.add("message", message);
  if (write(kReportFile, report.encoded().data(), report.encoded().size()) <= 0)
    _exit(1);
}

} // namespace seal
