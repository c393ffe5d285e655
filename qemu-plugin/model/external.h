// SPDX-License-Identifier: GPL-2.0-or-later
// External memory: all that an attacker can read and write. Engines keep their bytes in its areas.
//
// Areas also tell the attacker's bookkeeping when bytes that it changed are fetched or overwritten.
// Engines learn nothing from that.
#pragma once

#include "regions.h"

#include <algorithm>

namespace seal {

class Watch {
public:
  explicit Watch(bool shortcuts) : shortcuts(shortcuts) {}

  void add(const uint8_t *changed) { changed_.push_back(changed); }
  void note_read(ConstBytes bytes) {
    if (!changed_.empty() && !fetched_ && std::ranges::any_of(changed_, Within{bytes})) [[unlikely]]
      fetched_ = true;
  }
  void note_write(ConstBytes bytes) {
    if (!changed_.empty()) [[unlikely]]
      std::erase_if(changed_, Within{bytes});
  }
  bool fetched() const { return fetched_; }

  const bool shortcuts; // whether areas remember what has passed its check

private:
  struct Within {
    ConstBytes bytes;
    bool operator()(const uint8_t *byte) const {
      return byte >= bytes.data() && byte < bytes.data() + bytes.size();
    }
  };

  std::vector<const uint8_t *> changed_;
  bool fetched_ = false;
};

// An array of equal records, all zero at first.
class Area {
public:
  Area(std::string name, uint64_t records, size_t record_bytes, Watch &watch)
      : name_(std::move(name)), record_bytes_(record_bytes), size_(records * record_bytes),
        bytes_(size_), states_(records), watch_(watch) {}

  ConstBytes read(uint64_t record) { return read(record, 0, record_bytes_); }
  ConstBytes read(uint64_t record, size_t offset, size_t size) {
    const Bytes part = at(record).subspan(offset, size);
    watch_.note_read(part);
    return part;
  }
  // The caller overwrites the whole record.
  Bytes write(uint64_t record) {
    watch_.note_write(at(record));
    if (passed(record))
      states_[record] = State::Unchecked;
    return at(record);
  }
  // For footprints only. Whoever has the bytes may write them at any time from now on.
  Bytes probe(uint64_t record) const {
    states_[record] = State::Probed;
    return at(record);
  }

  // The same bytes give the same verdict, so the host need not compute it again until they may
  // have been written.
  bool passed(uint64_t record) const { return states_[record] == State::Passed; }
  void note_passed(uint64_t record) {
    if (watch_.shortcuts && states_[record] == State::Unchecked)
      states_[record] = State::Passed;
  }

  const std::string &name() const { return name_; }
  size_t record_bytes() const { return record_bytes_; }
  ConstBytes all() const { return {bytes_.data(), size_}; }

private:
  enum class State : uint8_t { Unchecked, Passed, Probed };

  Bytes at(uint64_t record) const {
    return {bytes_.data() + (record * record_bytes_), record_bytes_};
  }

  std::string name_;
  size_t record_bytes_, size_;
  SparseBytes bytes_;
  SparseArray<State> states_;
  Watch &watch_;
};

} // namespace seal
