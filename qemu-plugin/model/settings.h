// SPDX-License-Identifier: GPL-2.0-or-later
// What `seal run` asks for and is told: `key=value` strings, each ended by a zero byte.
#pragma once

#include "types.h"

#include <map>
#include <set>
#include <string_view>

namespace seal {

class Settings {
public:
  explicit Settings(std::string_view encoded);

  // Every value of a key that may be repeated, in order.
  std::vector<std::string> all(const std::string &key) const;
  bool has(const std::string &key) const { return values_.contains(key); }
  // The NAMEs of the keys `prefix.NAME.*`.
  std::set<std::string> tables_in(const std::string &prefix) const;
  // Throws if a key `table.*` was never asked for, as one that is misspelt would be.
  void refuse_unread(const std::string &table) const;
  const std::string &text(const std::string &key) const;
  bool flag(const std::string &key) const { return number(key, 0, 1) != 0; }
  uint64_t number(const std::string &key, uint64_t least, uint64_t most) const;
  uint64_t power_of_two(const std::string &key, uint64_t least, uint64_t most) const;
  size_t choice(const std::string &key, const std::vector<std::string_view> &choices) const;
  [[noreturn]] void reject(const std::string &key, const std::string &must) const;

private:
  std::multimap<std::string, std::string> values_;
  mutable std::set<std::string> read_;
};

class Report {
public:
  void add(std::string_view key, std::string_view value) {
    encoded_.append(key).append("=").append(value).push_back('\0');
  }
  void count(std::string_view key, uint64_t value) {
    add("count." + std::string(key), std::to_string(value));
  }
  const std::string &encoded() const { return encoded_; }

private:
  std::string encoded_;
};

} // namespace seal
