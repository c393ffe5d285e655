// SPDX-License-Identifier: GPL-2.0-or-later
// What lies behind the first-level caches: the L2 if there is one, the engines, external memory.
#pragma once

#include "engine.h"

#include <fstream>
#include <functional>

namespace seal {

enum class Stream : uint8_t { Code, Data };

class OffChip {
public:
  OffChip(const Settings &settings, const Regions &regions, const Program &program,
          Neighbours &neighbours);

  // Whether code has an engine of its own, whose lines hold no data.
  bool code_apart() const { return code_engine_ != nullptr; }
  bool code_in_place() const { return code_in_place_; }

  // How much code comes with one fetch.
  uint32_t group_bytes() const {
    return std::max(hardware.l2 ? 0 : engine_of(Stream::Code).group_bytes(), hardware.line_bytes);
  }

  [[gnu::always_inline]] Arrival fill(Stream stream, Line &line, Bytes plain, Cycle now) {
    if (hardware.l2)
      return fill_through(*hardware.l2, stream, line, plain, now);
    line.remembered = true;
    return fill_from_engine(stream, line, plain, now);
  }
  void write_back(Address line, ConstBytes plain, Cycle now, Cycle chosen);
  // When the last fill would have been ready without protection.
  Cycle bare_ready() const { return bare_ready_; }

  // For the loader, which ends with start().
  void install(Stream stream, Address line, ConstBytes plain) {
    engine_of(stream).write_back(hardware.line_at(line), plain, 0);
  }
  void start();

  Footprint footprint(Stream stream, Address address) {
    return engine_of(stream).footprint(hardware.line_at(address), address);
  }
  void flush_metadata(Cycle now) { data_engine_->flush(now); }
  void flush_all(Cycle now);
  void report(Report &report);

  Hardware hardware;
  // Told of each line that has gone to external memory.
  std::function<void(Address line, Cycle now)> after_write_back;

private:
  Engine &engine_of(Stream stream) const {
    return stream == Stream::Code && code_apart() ? *code_engine_ : *data_engine_;
  }
  [[gnu::always_inline]] Arrival fill_from_engine(Stream stream, const Line &line, Bytes plain,
                                                  Cycle now) {
    size_t bytes = hardware.line_bytes;
    for (uint64_t others = line.others(); others != 0; others &= others - 1)
      bytes += hardware.line_bytes;
    bare_ready_ = bare_bus_.read(line.region, bytes, now).after(hardware.line_bytes);
    hardware.serve(line.address, now);
    const Arrival arrival = engine_of(stream).fill(line, plain, now);
    if (tracing_) [[unlikely]]
      note(stream == Stream::Code ? "fetch" : "fill", line.address, now, arrival);
    return arrival;
  }
  Arrival fill_through(LineCache &l2, Stream stream, const Line &line, Bytes plain, Cycle now);
  void write_to_engine(Address line, ConstBytes plain, Cycle now);
  void write_l2_victims(Cycle now);
  void note(const char *event, Address line, Cycle now, std::optional<Arrival> arrival);

  std::unique_ptr<Engine> data_engine_, code_engine_;
  bool code_in_place_ = false, tracing_ = false;
  Bus bare_bus_; // carries the lines alone, to tell which waits are for protection
  Cycle bare_ready_ = 0;
  Cycle l2_cycles_ = 0;
  uint64_t &l2_misses_;
  std::ofstream trace_;
};

} // namespace seal
