// SPDX-License-Identifier: GPL-2.0-or-later
#include "memory.h"

#include "stop.h"

namespace seal {
namespace {

CacheShape read_shape(const Settings &settings, const std::string &name, uint32_t line_bytes) {
  const uint32_t size = settings.number(name + ".size", 0, 64 << 20);
  const uint32_t ways = settings.number(name + ".ways", 1, CacheShape::kMostWays);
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
      view_(regions_), off_chip_(settings, regions_, program, *this),
      line_bytes_(off_chip_.hardware.line_bytes),
      tlb_cycles_(settings.number("tlb.miss_cycles", 0, 10000)),
      instruction_{make_tlb(settings), settings.number("code.speculation", 0, 1 << 20),
                   Stall::InstructionTlb, Stall::InstructionMemory, Stall::CodeEngine},
      data_{make_tlb(settings), settings.number("data.speculation", 0, 1 << 20), Stall::DataTlb,
            Stall::DataMemory, Stall::DataEngine},
      code_cache_(read_shape(settings, "icache", line_bytes_)),
      data_cache_(read_shape(settings, "dcache", line_bytes_)),
      cached_(!data_cache_.ways().empty()), holds_bus_(settings.flag("bus.waits_for_verification")),
      group_{.bytes = off_chip_.group_bytes()}, line_buffer_(line_bytes_) {
  if (cached_ == (code_cache_.shape().lines == 0))
    throw Stop::cannot_start("icache.size and dcache.size must both be 0, or neither");
  if (data_cache_.ways().size() == 1) // a misaligned access needs two lines at once
    settings.reject("dcache.size", "at least two lines");
  boot(settings, program);
}

void Memory::wait_until_verified(const Side &side, Cycle ahead) {
  const Cycle now = clock_.now + ahead;
  clock_.stall(side.engine_stall, std::max(unverified_until_, now) - now);
}

template <class Withdraw>
[[gnu::always_inline]] inline void Memory::translate(Side &side, Address line, Cycle ahead,
                                                     Withdraw withdraw) {
  if (side.tlb.holds(line)) [[likely]]
    return;
  if (const std::optional<Range> evicted = side.tlb.insert(line))
    withdraw(*evicted);
  wait_until_verified(side, ahead); // a walk reads memory
  clock_.stall(side.tlb_stall, tlb_cycles_);
}

// The core issues at most one instruction a cycle, so those that it may run unverified hide at
// least as many cycles. The engine is charged for what a bare read of the line would not have
// taken. Returns whether `bytes` were written; if not, the core's view still has the line.
[[gnu::always_inline]] inline bool Memory::fill(Side &side, Stream stream, Line &line, Bytes bytes,
                                                Cycle ahead) {
  const Cycle now = clock_.now + ahead;
  const Arrival arrival = off_chip_.fill(stream, line, bytes, now);
  const Cycle bare = off_chip_.bare_ready() - now;
  const Cycle taken =
      std::max(arrival.ready + side.speculation, arrival.verified) - side.speculation - now;
  clock_.stall(side.memory_stall, std::min(bare, taken));
  clock_.stall(side.engine_stall, taken - std::min(bare, taken));
  if (holds_bus_) {
    unverified_until_ = std::max(unverified_until_, arrival.verified);
    off_chip_.hardware.bus.hold_until(arrival.verified);
  }
  return !line.reused;
}

ConstBytes Memory::cached(Address line) {
  const Cache::Way *way = has_neighbours_ ? data_cache_.find(line) : nullptr;
  return way == nullptr || way->dirty || is_split(line) ? ConstBytes() : view(line, line_bytes_);
}

void Memory::offer(Address line, ConstBytes plain) {
  if (has_neighbours_ && !is_split(line) && data_cache_.find(line) == nullptr)
    offers_.push_back({line, plain});
}

// A line may hold both code and data, and each engine answers for its own bytes only.
void Memory::copy_code(Address line, ConstBytes from, Bytes to) const {
  for (const Range &range : code_->overlapping(line, line_bytes_)) {
    const size_t begin = std::max(range.address, line) - line;
    const size_t end = std::min<uint64_t>(range.end() - line, line_bytes_);
    std::memcpy(&to[begin], &from[begin], end - begin);
  }
}

// Returns whether that changes the core's view.
bool Memory::take_code(Address line, ConstBytes filled) {
  const Bytes seen = view(line, line_bytes_);
  if (std::memcmp(seen.data(), filled.data(), line_bytes_) == 0) [[likely]]
    return false;
  const std::vector<uint8_t> before(seen.begin(), seen.end());
  if (code_ != nullptr)
    copy_code(line, filled, seen);
  else if (data_cache_.find(line) == nullptr) // else the data cache has the newer copy
    std::ranges::copy(filled, seen.begin());
  return !std::ranges::equal(seen, before);
}

[[gnu::always_inline]] bool Memory::fetch(Address line) {
  translate(instruction_, line, 0, [&](const Range &page) { code_cache_.unmap(page.address); });
  Cycle &stamp = code_cache_.stamp(line);
  if (stamp != CodeCache::kAbsent)
    clock_.stall(Stall::InstructionMemory, code_cache_.use(stamp, clock_.now) - clock_.now);
  else if (const Region &region = *regions_.find(line); !direct(region))
    return fill_code(region, line, stamp);
  else
    stamp = clock_.now;
  return false;
}

[[gnu::always_inline]] inline bool Memory::fill_code(const Region &region, Address line,
                                                     Cycle &stamp) {
  ++instruction_.misses;
  Line request = off_chip_.hardware.line_at(region, line);
  const uint32_t shift = code_cache_.shape().line_shift, lines = group_.bytes >> shift;
  const uint32_t own = (line >> shift) & (lines - 1);
  Cycle *const stamps = &stamp - own;
  uint64_t wanted = 0;
  // Counting from the line itself spares the host a branch.
#pragma clang loop unroll(disable) vectorize(disable)
  for (uint32_t step = 1; step < lines; ++step)
    wanted |= uint64_t{stamps[own ^ step] == CodeCache::kAbsent} << (own ^ step);
  group_.wanted = wanted;
  request.group = lines > 1 ? &group_ : nullptr;

  const bool changed =
      fill(instruction_, Stream::Code, request, line_buffer_, 0) && take_group(line);
  code_cache_.begin_fill(clock_.now);
  for (; wanted != 0; wanted &= wanted - 1) {
    const uint32_t number = std::countr_zero(wanted);
    code_cache_.replace_late(line ^ ((own ^ number) << shift), stamps[number],
                             group_.ready[number]);
  }
  code_cache_.replace(line, stamp, clock_.now);
  return changed;
}

[[gnu::noinline]] bool Memory::take_group(Address line) {
  bool changed = take_code(line, line_buffer_);
  for (uint64_t wanted = group_.wanted; wanted != 0; wanted &= wanted - 1) {
    const Address offset = std::countr_zero(wanted) * line_bytes_;
    changed |= take_code((line & -group_.bytes) + offset,
                         ConstBytes(group_.plain).subspan(offset, line_bytes_));
  }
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
  Cache &cache = data_cache_;
  bool publish = !overlaps_code(line, line_bytes_);
  bool writable = store;
  if (region->kind != RegionKind::Device)
    translate(data_, line, ahead, [&](const Range &page) { cache.withdraw(page); });
  else // a device must see nothing that may yet prove wrong
    wait_until_verified(data_, ahead);

  Cache::Way *way = cache.find(line);
  if (direct(*region)) {
    clock_.stall(Stall::DataMemory, region->latency - 1);
    publish = publish && region->latency == 1 && region->kind != RegionKind::Device;
    writable = region->kind != RegionKind::Flash;
  } else if (way != nullptr) {
    writable = way->dirty = way->dirty || store;
    *way->last_use = clock_.now + ahead;
  } else {
    way = &fill_data(*region, line, store, ahead);
  }
  if (publish)
    cache.publish(line, way, writable, clock_.now + ahead);
}

// The victim waits in a write buffer, so the fill has the bus first.
Cache::Way &Memory::fill_data(const Region &region, Address line, bool store, Cycle ahead) {
  ++data_.misses;
  const Cycle missed = clock_.now + ahead;
  Line request = off_chip_.hardware.line_at(region, line);
  const Bytes seen = view_.at(region, line, line_bytes_);
  // Behind an L2, the first level is not the newest copy of anything.
  has_neighbours_ = !off_chip_.hardware.l2;
  if (is_split(line)) [[unlikely]]
    fill_split(request, seen, ahead);
  else
    fill(data_, Stream::Data, request, seen, ahead);
  for (const Offer &offer : offers_) {
    std::ranges::copy(offer.plain, view(offer.line, line_bytes_).begin());
    make_room(offer.line, false, clock_.now + ahead - 1, missed);
  }
  offers_.clear();
  Cache::Way &way = make_room(line, store, clock_.now + ahead, missed);
  has_neighbours_ = false;
  return way;
}

void Memory::fill_split(Line &line, Bytes seen, Cycle ahead) {
  std::vector<uint8_t> code(seen.begin(), seen.end());
  if (code_->scheme == Scheme::Line) // whose code may be loaded
    fill(data_, Stream::Code, line, code, ahead);
  fill(data_, Stream::Data, line, seen, ahead);
  copy_code(line.address, code, seen);
}

[[gnu::always_inline]] inline Cache::Way &Memory::make_room(Address line, bool dirty, Cycle now,
                                                            Cycle missed) {
  Cache::Victim victim;
  Cache::Way &way = data_cache_.replace(line, dirty, now, victim);
  if (victim.dirty) {
    off_chip_.write_back(victim.line, data_of(victim.line), now, missed);
    ++write_backs_;
  }
  return way;
}

// What the data engine keeps of a line.
ConstBytes Memory::data_of(Address line) {
  const ConstBytes bytes = view(line, line_bytes_);
  if (!is_split(line)) [[likely]]
    return bytes;
  std::ranges::copy(bytes, line_buffer_.begin());
  copy_code(line, std::vector<uint8_t>(line_bytes_), line_buffer_);
  return line_buffer_;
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
  return off_chip_.footprint(overlaps_code(address, 1) ? Stream::Code : Stream::Data, address);
}

std::vector<std::pair<std::string, ConstBytes>> Memory::drain() {
  has_neighbours_ = false;
  for (Cache::Way &way : data_cache_.ways())
    if (std::exchange(way.dirty, false))
      off_chip_.write_back(way.line, data_of(way.line), clock_.now, clock_.now);
  off_chip_.flush_all(clock_.now);

  std::vector<std::pair<std::string, ConstBytes>> parts;
  for (const Region &region : regions_)
    if (!cached_ && region.external())
      parts.emplace_back(region.name, view(region.address, region.size));
  for (const Area &area : off_chip_.hardware.areas)
    if (cached_)
      parts.emplace_back(area.name(), area.all());
  return parts;
}

void Memory::report(Report &report) {
  report.count("icache.misses", instruction_.misses);
  report.count("dcache.misses", data_.misses);
  report.count("dcache.write_backs", write_backs_);
  report.count("tlb.instruction_misses", instruction_.tlb.misses());
  report.count("tlb.data_misses", data_.tlb.misses());
  off_chip_.report(report);
}

} // namespace seal
