// SPDX-License-Identifier: GPL-2.0-or-later
#include "settings.h"

#include "stop.h"

#include <algorithm>
#include <bit>
#include <charconv>

namespace seal {

Settings::Settings(std::string_view encoded) {
  while (!encoded.empty()) {
    const std::string_view item = encoded.substr(0, encoded.find('\0'));
    const size_t equals = item.find('=');
    values_.emplace(item.substr(0, equals), item.substr(equals + 1));
    encoded.remove_prefix(std::min(item.size() + 1, encoded.size()));
  }
}

std::vector<std::string> Settings::all(const std::string &key) const {
  std::vector<std::string> found;
  for (auto [item, end] = values_.equal_range(key); item != end; ++item)
    found.push_back(item->second);
  return found;
}

const std::string &Settings::text(const std::string &key) const {
  const auto found = values_.find(key);
  if (found == values_.end())
    throw Stop::cannot_start("the machine has no " + key);
  read_.insert(key);
  return found->second;
}

std::set<std::string> Settings::tables_in(const std::string &prefix) const {
  std::set<std::string> names;
  for (const auto &[key, value] : values_)
    if (key.starts_with(prefix + "."))
      names.insert(key.substr(prefix.size() + 1, key.rfind('.') - prefix.size() - 1));
  return names;
}

void Settings::refuse_unread(const std::string &table) const {
  for (const auto &[key, value] : values_)
    if (key.starts_with(table + ".") && !read_.contains(key))
      throw Stop::cannot_start("the engine has no key " + key);
}

void Settings::reject(const std::string &key, const std::string &must) const {
  throw Stop::cannot_start(key + " is " + text(key) + ", but must be " + must);
}

uint64_t Settings::number(const std::string &key, uint64_t least, uint64_t most) const {
  const std::string &digits = text(key);
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || end != digits.data() + digits.size() || value < least || value > most)
    reject(key, "from " + std::to_string(least) + " to " + std::to_string(most));
  return value;
}

uint64_t Settings::power_of_two(const std::string &key, uint64_t least, uint64_t most) const {
  const uint64_t value = number(key, least, most);
  if (std::popcount(value) > 1)
    reject(key, "a power of two");
  return value;
}

size_t Settings::choice(const std::string &key,
                        const std::vector<std::string_view> &choices) const {
  const auto found = std::ranges::find(choices, text(key));
  if (found == choices.end()) {
    std::string list;
    for (const std::string_view choice : choices)
      list.append(list.empty() ? "one of " : ", ").append(choice);
    reject(key, list);
  }
  return found - choices.begin();
}

} // namespace seal
