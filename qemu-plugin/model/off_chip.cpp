// SPDX-License-Identifier: GPL-2.0-or-later
#include "off_chip.h"

#include "stop.h"

#include <dlfcn.h>

namespace seal {
namespace {

enum CodeEngine : uint8_t { kUnchecked, kImage, kAsData };

std::unique_ptr<Engine> make_data_engine(Hardware &hardware) {
  const Settings &settings = hardware.settings;
  const std::string &plugin = settings.text("data.plugin");
  if (!plugin.empty() && dlopen(plugin.c_str(), RTLD_NOW) == nullptr)
    throw Stop::cannot_start(std::string("cannot load data.plugin: ") + dlerror());
  std::vector<std::string_view> names;
  for (const auto &[name, factory] : Registration::known())
    names.emplace_back(name);
  const std::string name(names[settings.choice("data.engine", names)]);
  if (name != "none" && hardware.ram == nullptr)
    settings.reject("data.engine", "none on a machine without external RAM");
  std::unique_ptr<Engine> engine = Registration::known().at(name)(hardware);
  if (!plugin.empty())
    settings.refuse_unread(name);
  return engine;
}

} // namespace

std::map<std::string, Registration::Factory> &Registration::known() {
  static std::map<std::string, Factory> engines;
  return engines;
}

OffChip::OffChip(const Settings &settings, const Regions &regions, const Program &program,
                 Neighbours &neighbours)
    : hardware(settings, regions, program, neighbours), bare_bus_(settings),
      l2_misses_(hardware.counter("l2.misses")) {
  const size_t for_code = settings.choice("code.engine", {"none", "image", "data"});
  const Registration::Factory unprotected = Registration::known().at("none");
  // A plain program's code is data like any other, and nothing protects either.
  data_engine_ = program.code ? make_data_engine(hardware) : unprotected(hardware);
  if (program.code && for_code != kAsData) {
    code_in_place_ = for_code == kImage;
    code_engine_ =
        code_in_place_ ? make_image_engine(hardware, *program.code) : unprotected(hardware);
  }
  if (hardware.l2) {
    if (for_code != kAsData)
      settings.reject("code.engine", "data on a machine with an L2, which holds both");
    l2_cycles_ = settings.number("l2.latency", 0, 1000);
  }
}

void OffChip::start() {
  flush_metadata(0);
  hardware.reset_counts();
  tracing_ = hardware.settings.has("trace");
  if (!tracing_)
    return;
  trace_.open(hardware.settings.text("trace"));
  if (!(trace_ << "cycle,event,address,ready,verified\n"))
    throw Stop::cannot_start("cannot write the trace " + hardware.settings.text("trace"));
}

void OffChip::note(const char *event, Address line, Cycle now, std::optional<Arrival> arrival) {
  trace_ << now << ',' << event << ',' << hex(line) << ',';
  if (arrival)
    trace_ << arrival->ready << ',' << arrival->verified << '\n';
  else
    trace_ << ",\n";
}

void OffChip::write_to_engine(Address line, ConstBytes plain, Cycle now) {
  hardware.serve(line, now);
  const Line place = hardware.line_at(line);
  bare_bus_.write(place.region, plain.size(), now);
  data_engine_->write_back(place, plain, now);
  if (tracing_) [[unlikely]]
    note("write_back", line, now, {});
  if (after_write_back) [[unlikely]]
    after_write_back(line, now);
}

Arrival OffChip::fill_through(LineCache &l2, Stream stream, const Line &line, Bytes plain,
                              Cycle now) {
  bare_ready_ = now += l2_cycles_;
  const LineCache::Key key{this, 0, line.address / hardware.line_bytes};
  Arrival arrival{now, now};
  if (const LineCache::Entry *entry = l2.find(key)) {
    std::memcpy(plain.data(), entry->bytes.data(), plain.size());
  } else {
    ++l2_misses_;
    arrival = fill_from_engine(stream, line, plain, now);
    std::ranges::copy(plain, l2.insert(key).bytes.begin());
  }
  write_l2_victims(arrival.ready);
  return arrival;
}

void OffChip::write_back(Address line, ConstBytes plain, Cycle now, Cycle chosen) {
  if (!hardware.l2) {
    hardware.victim_chosen = chosen;
    write_to_engine(line, plain, now);
    return;
  }
  const LineCache::Key key{this, 0, line / hardware.line_bytes};
  LineCache::Entry *entry = hardware.l2->find(key);
  if (entry == nullptr)
    entry = &hardware.l2->insert(key);
  std::ranges::copy(plain, entry->bytes.begin());
  entry->dirty = true;
  write_l2_victims(now);
}

void OffChip::write_l2_victims(Cycle now) {
  if (!hardware.l2)
    return;
  while (const std::optional<LineCache::Entry> victim = hardware.l2->take_victim(this))
    write_to_engine(victim->key.index * hardware.line_bytes,
                    ConstBytes(victim->bytes).first(hardware.line_bytes), now);
}

void OffChip::flush_all(Cycle now) {
  if (hardware.l2 && hardware.l2->evict_all(this))
    write_l2_victims(now);
  flush_metadata(now);
}

void OffChip::report(Report &report) {
  hardware.report(report);
  const Cost data = data_engine_->cost(), code = code_apart() ? code_engine_->cost() : data;
  report.count("protection.code_signature_bits", code.signature_bits);
  report.count("protection.data_signature_bits", data.signature_bits);
  report.count("protection.code_signature_bytes", code_apart() ? code.metadata_bytes : 0);
  report.count("protection.protected_bytes", uint64_t{hardware.lines} * hardware.line_bytes);
  report.count("protection.metadata_bytes", data.metadata_bytes);
  report.count("protection.on_chip_bytes", data.on_chip_bytes);
  if (tracing_) {
    trace_.close();
    if (!trace_)
      report.add("lost", "cannot write the trace " + hardware.settings.text("trace"));
  }
}

} // namespace seal
