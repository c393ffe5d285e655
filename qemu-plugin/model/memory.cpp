// SPDX-License-Identifier: GPL-2.0-or-later
#include "memory.h"

#include "stop.h"

namespace seal {
namespace {

Cache make_cache(const Settings &settings, const std::string &name, uint32_t line_bytes) {
  const uint32_t size = settings.number(name + ".size", 0, 64 << 20);
  const uint32_t ways = settings.number(name + ".ways", 1, 1024);
  const uint32_t lines = size / line_bytes;
  const bool one_set = lines <= ways;
  if (size % line_bytes != 0 ||
      (!one_set && (lines % ways != 0 || !std::has_single_bit(lines / ways))))
    settings.reject(name + ".size", "cache.line times " + name + ".ways times a power of two");
  return {lines, ways, line_bytes};
}

Tlb make_tlb(const Settings &settings) { return Tlb(settings.number("tlb.entries", 0, 65536)); }

} // namespace

Memory::Memory(const Settings &settings, const Program &program, Clock &clock)
    : clock_(clock), code_(program.code ? &*program.code : nullptr), regions_(settings),
      view_(regions_), line_bytes_(settings.power_of_two("cache.line", 16, 1024)),
      tlb_cycles_(settings.number("tlb.miss_cycles", 0, 10000)),
      instruction_{make_cache(settings, "icache", line_bytes_), make_tlb(settings),
                   Stall::InstructionTlb, Stall::InstructionMemory},
      data_{make_cache(settings, "dcache", line_bytes_), make_tlb(settings), Stall::DataTlb,
            Stall::DataMemory},
      cached_(!data_.cache.ways().empty()), bus_(settings), aes_(settings),
      line_buffer_(line_bytes_) {
  if (cached_ == instruction_.cache.ways().empty())
    throw Stop::cannot_start("icache.size and dcache.size must both be 0, or neither");
  if (data_.cache.ways().size() == 1) // a misaligned access needs two lines at once
    settings.reject("dcache.size", "at least two lines");
  boot(settings, program);
}

void Memory::translate(Side &side, Address line) {
  if (side.tlb.holds(line))
    return;
  if (const std::optional<Range> evicted = side.tlb.insert(line))
    side.cache.withdraw(*evicted);
  clock_.stall(side.tlb_stall, tlb_cycles_);
}

// The engine is charged for whatever a bare read of the line would not have taken.
void Memory::fill(Side &side, Engine &engine, const Region &region, Address line, Bytes bytes,
                  Cycle ahead) {
  const Cycle now = clock_.now + ahead;
  const Cycle bare = bus_.plan(region, std::max(now, bus_.free_at())).after(line_bytes_) - now;
  const Cycle taken = engine.fill(region, line, bytes, now) - now;
  clock_.stall(side.memory_stall, std::min(bare, taken));
  clock_.stall(&engine == code_engine_.get() ? Stall::CodeEngine : Stall::DataEngine,
               taken - std::min(bare, taken));
}

// A line may hold both code and data, and each engine answers for its own bytes only.
void Memory::copy_code(Address line, ConstBytes from, Bytes to) const {
  for (const Range &range : code_->overlapping(line, line_bytes_)) {
    const size_t begin = std::max(range.address, line) - line;
    const size_t end = std::min<uint64_t>(range.end() - line, line_bytes_);
    std::memcpy(&to[begin], &from[begin], end - begin);
  }
}

bool Memory::fetch(Address line) {
  if (instruction_.cache.hit(line, clock_.now))
    return false;
  const Region &region = *regions_.find(line);
  Cache &cache = instruction_.cache;
  bool changed = false;
  translate(instruction_, line);
  if (!direct(region) && cache.find(line) == nullptr) {
    const Bytes seen = view_.at(region, line, line_bytes_);
    fill(instruction_, code_engine(), region, line, line_buffer_, 0);
    cache.replace(line, false, clock_.now);
    if (!std::ranges::equal(seen, line_buffer_)) [[unlikely]] {
      const std::vector<uint8_t> before(seen.begin(), seen.end());
      if (code_ != nullptr)
        copy_code(line, line_buffer_, seen);
      else if (data_.cache.find(line) == nullptr) // else the data cache has the newer copy
        std::ranges::copy(line_buffer_, seen.begin());
      changed = !std::ranges::equal(seen, before);
    }
  }
  cache.publish(line, false, clock_.now);
  return changed;
}

const char *Memory::refusal(const Region *region, Address address, uint32_t size,
                            bool store) const {
  if (region == nullptr)
    return store ? "store outside every region" : "load outside every region";
  if (store && region->kind == RegionKind::Flash)
    return "store to flash";
  if (overlaps_code(address, size) && (store || code_->scheme == Scheme::Stream))
    return store ? "store to code" : "load from stream code";
  return nullptr;
}

void Memory::access(Address address, uint32_t size, bool store, Cycle ahead) {
  const uint32_t room = line_bytes_ - (address & (line_bytes_ - 1));
  access_line(address, std::min(size, room), store, ahead);
  if (size > room) [[unlikely]]
    access_line(address + room, size - room, store, ahead);
}

void Memory::access_line(Address address, uint32_t size, bool store, Cycle ahead) {
  const Region *region = regions_.find(address);
  if (const char *what = refusal(region, address, size, store)) [[unlikely]]
    throw Stop::bad_address(what, address);
  const Address line = address & -line_bytes_;
  Cache &cache = data_.cache;
  bool publish = !overlaps_code(line, line_bytes_);
  bool writable = store;
  if (region->kind != RegionKind::Device)
    translate(data_, line);

  if (direct(*region)) {
    clock_.stall(Stall::DataMemory, region->latency - 1);
    publish = publish && region->latency == 1 && region->kind != RegionKind::Device;
    writable = region->kind != RegionKind::Flash;
  } else if (Cache::Way *way = cache.find(line)) {
    writable = way->dirty = way->dirty || store;
    way->last_use = clock_.now + ahead;
  } else {
    // The victim waits in a write buffer, so the fill has the bus first.
    fill_data(*region, line, ahead);
    const Cache::Way victim = cache.replace(line, store, clock_.now + ahead);
    if (victim.dirty)
      write_back(victim.line, clock_.now + ahead);
  }
  if (publish)
    cache.publish(line, writable, clock_.now + ahead);
}

void Memory::fill_data(const Region &region, Address line, Cycle ahead) {
  const Bytes seen = view_.at(region, line, line_bytes_);
  if (!overlaps_code(line, line_bytes_)) [[likely]] {
    fill(data_, *data_engine_, region, line, seen, ahead);
    return;
  }
  std::vector<uint8_t> code(seen.begin(), seen.end());
  if (code_->scheme == Scheme::Line) // whose code may be loaded
    fill(data_, *code_engine_, region, line, code, ahead);
  fill(data_, *data_engine_, region, line, seen, ahead);
  copy_code(line, code, seen);
}

void Memory::write_back(Address line, Cycle now) {
  const Region &region = *regions_.find(line);
  ConstBytes bytes = view_.at(region, line, line_bytes_);
  if (overlaps_code(line, line_bytes_)) [[unlikely]] {
    std::ranges::copy(bytes, line_buffer_.begin());
    copy_code(line, std::vector<uint8_t>(line_bytes_), line_buffer_);
    bytes = line_buffer_;
  }
  data_engine_->write_back(region, line, bytes, now);
  ++write_backs_;
}

template <class Visit>
void Memory::each_host_line(Address address, size_t size, bool store, Visit visit) {
  for (size_t done = 0; done < size;) {
    const Address at = address + done;
    const uint32_t part = std::min<size_t>(size - done, line_bytes_ - (at & (line_bytes_ - 1)));
    access_line(at, part, store, 0);
    visit(view(at, part), done);
    done += part;
  }
}

void Memory::read(Address address, Bytes bytes) {
  each_host_line(address, bytes.size(), false,
                 [&](Bytes part, size_t offset) { std::ranges::copy(part, &bytes[offset]); });
}

void Memory::write(Address address, ConstBytes bytes) {
  each_host_line(address, bytes.size(), true, [&](Bytes part, size_t offset) {
    std::memcpy(part.data(), &bytes[offset], part.size());
  });
}

bool Memory::accessible(Address address, uint64_t size, bool store) const {
  if (size == 0)
    return true;
  const Region *region = regions_.find(address);
  if (region == nullptr || region->kind == RegionKind::Device || address + size > uint64_t{1} << 32)
    return false;
  const uint64_t here = std::min(size, region->end() - address);
  return refusal(region, address, here, store) == nullptr &&
         accessible(address + here, size - here, store);
}

bool Memory::executable(Address address, uint32_t size) const {
  if (code_ != nullptr) {
    const std::span<const Range> ranges = code_->overlapping(address, 1);
    return !ranges.empty() && uint64_t{address} + size <= ranges.front().end();
  }
  const Region *region = regions_.find(address);
  return region != nullptr && region->kind != RegionKind::Device &&
         uint64_t{address} + size <= region->end();
}

bool Memory::is_device(Address address) const {
  const Region *region = regions_.find(address);
  return region != nullptr && region->kind == RegionKind::Device;
}

Cycle Memory::fetch_wait(Address address) const {
  const Region &region = *regions_.find(address);
  return direct(region) ? region.latency - 1 : 0;
}

Footprint Memory::footprint(Address address) {
  const Region *region = regions_.find(address);
  if (region == nullptr || !region->external())
    throw Stop::cannot_start("cannot tamper with " + hex(address) +
                             ", which is not in external memory");
  const Address line = address & -line_bytes_;
  if (direct(*region))
    return {line, view(line, line_bytes_), {}};
  return (overlaps_code(address, 1) ? code_engine() : *data_engine_).footprint(*region, address);
}

void Memory::report(Report &report) const {
  report.count("icache.misses", instruction_.cache.misses());
  report.count("dcache.misses", data_.cache.misses());
  report.count("dcache.write_backs", write_backs_);
  report.count("tlb.instruction_misses", instruction_.tlb.misses());
  report.count("tlb.data_misses", data_.tlb.misses());
  bus_.report(report);
  aes_.report(report);
}

} // namespace seal
