// SPDX-License-Identifier: GPL-2.0-or-later
#include "hardware.h"

#include "stop.h"

#include <sys/random.h>

namespace seal {
namespace {

AesBlock boot_key(const Settings &settings) {
  AesBlock key{};
  if (settings.has("seed")) {
    uint64_t seed = settings.number("seed", 0, UINT64_MAX);
    std::ranges::copy(bytes_of(seed), key.begin());
  } else if (getentropy(key.data(), key.size()) != 0) {
    throw Stop::cannot_start("the host has no random numbers to give");
  }
  return key;
}

} // namespace

Hardware::Hardware(const Settings &settings, const Regions &regions, const Program &program,
                   Neighbours &neighbours)
    : settings(settings), regions(regions), neighbours(neighbours),
      line_bytes(settings.power_of_two("cache.line", 16, 1024)), bus(settings),
      aes(settings, "aes"), hash(settings, "hash"), watch(settings.flag("shortcuts")),
      line_shift_(std::countr_zero(line_bytes)), generator_(boot_key(settings)) {
  for (const Region &region : regions) {
    first_lines_.push_back(lines);
    lines += region.external() ? region.size / line_bytes : 0;
    if (ram == nullptr && region.kind == RegionKind::Ram)
      ram = &region;
  }
  if (const uint64_t size = settings.number("l2.size", 0, 64 << 20); size != 0) {
    if (line_bytes > LineCache::kLongestLine)
      settings.reject("cache.line", "at most 64 with an L2");
    l2.emplace(size, line_bytes, settings.number("l2.ways", 1, 1024));
  }
  find_fixed_pages(program);
}

void Hardware::find_fixed_pages(const Program &program) {
  std::map<Address, std::pair<uint64_t, Contents>> covered;
  const auto cover = [&](const Range &range, Contents contents) {
    for (uint64_t page = range.address & -kPageBytes; page < range.end(); page += kPageBytes) {
      auto &[bytes, kind] = covered.try_emplace(page, 0, contents).first->second;
      bytes += std::min(range.end(), page + kPageBytes) - std::max<uint64_t>(range.address, page);
    }
  };
  for (const Range &range : program.code ? program.code->ranges : std::vector<Range>())
    cover(range, Contents::Code);
  for (const Segment &segment : program.segments)
    if (segment.constant)
      cover(segment, Contents::Constants);
  for (const auto &[page, cover] : covered)
    if (cover.first == kPageBytes)
      fixed_pages_.emplace(page, cover.second);
}

Line Hardware::line_number(uint32_t index) const {
  const Region &region = *std::ranges::find_if(regions, [&](const Region &each) {
    return each.external() && index - first_lines_[each.index] < each.size / line_bytes;
  });
  return {region, region.address + ((index - first_lines_[region.index]) * line_bytes), index};
}

Contents Hardware::page_contents(Address address) const {
  const auto found = fixed_pages_.find(address & -kPageBytes);
  return found == fixed_pages_.end() ? Contents::Variables : found->second;
}

void Hardware::require_line_bytes(uint32_t bytes) const {
  if (line_bytes != bytes)
    settings.reject("cache.line",
                    std::to_string(bytes) + " for the " + settings.text("data.engine") + " engine");
}

AesBlock Hardware::random() {
  AesBlock count{};
  std::ranges::copy(bytes_of(++drawn_), count.begin());
  return generator_(count);
}

void Hardware::violation(const std::string &what, Cycle when) const {
  Stop stop = Stop::violation(what, serving_);
  stop.delay = std::max(when, serving_since_) - serving_since_;
  throw Stop(stop);
}

void Hardware::reset_counts() {
  bus.reset();
  aes.reset();
  hash.reset();
  for (auto &[name, count] : counters_)
    count = 0;
}

void Hardware::report(Report &report) const {
  bus.report(report);
  aes.report(report);
  hash.report(report);
  for (const auto &[name, count] : counters_)
    report.count(name, count);
}

} // namespace seal
