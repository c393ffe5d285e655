// SPDX-License-Identifier: GPL-2.0-or-later
// An on-chip cache with contents, for metadata and for the L2. Several owners may share one.
//
// Writing a dirty entry back may need this very cache, so a victim waits in a buffer, where it can
// still be found, until its owner takes it.
#pragma once

#include "types.h"

#include <algorithm>
#include <optional>

namespace seal {

class LineCache {
public:
  static constexpr size_t kLongestLine = 64;

  struct Key {
    const void *owner = nullptr;
    uint32_t level = 0;
    uint32_t index = 0;
    bool operator==(const Key &) const = default;
  };
  struct Entry {
    Key key;
    bool dirty = false;
    Cycle verified = 0; // when its own check ends
    std::array<uint8_t, kLongestLine> bytes{};
  };

  // Holds at least one line.
  LineCache(uint64_t size, size_t line_bytes, uint64_t ways)
      : ways_(std::clamp<uint64_t>(size / line_bytes, 1, ways)),
        sets_(std::max<uint64_t>(size / line_bytes / ways_, 1)), line_bytes_(line_bytes),
        entries_(sets_ * ways_), tags_(entries_.size()), last_uses_(entries_.size()) {}

  // An entry stays valid until the next call of find or insert.
  Entry *find(const Key &key) {
    const uint64_t tag = tag_of(key);
    for (size_t way = first_way(key), end = way + ways_; way < end; ++way) {
      if (tags_[way] == tag && entries_[way].key.owner == key.owner) {
        last_uses_[way] = ++uses_;
        return &entries_[way];
      }
    }
    const auto waiting = std::ranges::find(victims_, key, &Entry::key);
    if (waiting == victims_.end())
      return nullptr;
    const Entry back = *waiting;
    victims_.erase(waiting);
    Entry &entry = insert(key);
    entry.dirty = true;
    entry.bytes = back.bytes;
    return &entry;
  }

  Entry &insert(const Key &key) {
    const std::span<uint64_t> uses = std::span(last_uses_).subspan(first_way(key), ways_);
    size_t oldest = 0;
    for (size_t way = 1; way < ways_; ++way)
      oldest = pick(uses[way] < uses[oldest], way, oldest);
    const size_t way = &uses[oldest] - last_uses_.data();
    evict(way);
    entries_[way].key = key;
    tags_[way] = tag_of(key);
    last_uses_[way] = ++uses_;
    return entries_[way];
  }

  std::optional<Entry> take_victim(const void *owner) {
    const auto found =
        std::ranges::find(victims_, owner, [](const Entry &entry) { return entry.key.owner; });
    if (found == victims_.end())
      return {};
    const Entry victim = *found;
    victims_.erase(found);
    return victim;
  }

  // Returns whether the owner now has victims to take.
  bool evict_all(const void *owner) {
    for (size_t way = 0; way < entries_.size(); ++way)
      if (entries_[way].key.owner == owner)
        evict(way);
    return std::ranges::any_of(victims_,
                               [&](const Entry &entry) { return entry.key.owner == owner; });
  }

  uint64_t size() const { return entries_.size() * line_bytes_; }

private:
  // Levels are spread, or the first nodes of all would share one set.
  size_t first_way(const Key &key) const { return (key.index + key.level) % sets_ * ways_; }
  static uint64_t tag_of(const Key &key) { return uint64_t{key.level} << 32 | key.index; }
  void evict(size_t way) {
    if (entries_[way].dirty)
      victims_.push_back(entries_[way]);
    entries_[way] = {};
    last_uses_[way] = 0;
  }

  size_t ways_;
  uint32_t sets_;
  size_t line_bytes_;
  std::vector<Entry> entries_, victims_;
  std::vector<uint64_t> tags_, last_uses_; // apart from the entries, so that a search is short
  uint64_t uses_ = 0;
};

} // namespace seal
