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
    uint64_t last_use = 0;
    Cycle verified = 0; // when its own check ends
    std::array<uint8_t, kLongestLine> bytes{};
  };

  // Holds at least one line.
  LineCache(uint64_t size, size_t line_bytes, uint64_t ways)
      : ways_(std::clamp<uint64_t>(size / line_bytes, 1, ways)),
        sets_(std::max<uint64_t>(size / line_bytes / ways_, 1)), line_bytes_(line_bytes),
        entries_(sets_ * ways_) {}

  // An entry stays valid until the next call of find or insert.
  Entry *find(const Key &key) {
    for (Entry &entry : set_of(key)) {
      if (entry.key == key) {
        entry.last_use = ++uses_;
        return &entry;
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
    Entry &entry = *std::ranges::min_element(set_of(key), {}, &Entry::last_use);
    evict(entry);
    entry.key = key;
    entry.last_use = ++uses_;
    return entry;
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
    for (Entry &entry : entries_)
      if (entry.key.owner == owner)
        evict(entry);
    return std::ranges::any_of(victims_,
                               [&](const Entry &entry) { return entry.key.owner == owner; });
  }

  uint64_t size() const { return entries_.size() * line_bytes_; }

private:
  // Levels are spread, or the first nodes of all would share one set.
  std::span<Entry> set_of(const Key &key) {
    return {&entries_[(uint64_t{key.index} + key.level) % sets_ * ways_], ways_};
  }
  void evict(Entry &entry) {
    if (entry.dirty)
      victims_.push_back(entry);
    entry = {};
  }

  uint64_t ways_, sets_;
  size_t line_bytes_;
  std::vector<Entry> entries_, victims_;
  uint64_t uses_ = 0;
};

} // namespace seal
