#include "trivium.h"

#include <fstream>
#include <gtest/gtest.h>

namespace seal {
namespace {

std::vector<uint8_t> from_hex(const std::string &digits) {
  std::vector<uint8_t> bytes;
  for (size_t at = 0; at < digits.size(); at += 2)
    bytes.push_back(std::stoi(digits.substr(at, 2), nullptr, 16));
  return bytes;
}

std::vector<uint8_t> keystream(const std::string &key, const std::string &iv, size_t first) {
  Trivium cipher(Trivium::integer(from_hex(key)), Trivium::integer(from_hex(iv)));
  std::vector<uint8_t> bytes;
  while (bytes.size() < first + 64) {
    uint64_t word = cipher.next();
    std::ranges::copy(bytes_of(word), std::back_inserter(bytes));
  }
  return {bytes.end() - 64, bytes.end()};
}

TEST(Trivium, PassesTheEstreamVectors) {
  const char *path = std::getenv("SEAL_TRIVIUM_VECTORS");
  if (path == nullptr)
    GTEST_SKIP() << "needs the eSTREAM vectors";
  std::ifstream file(path);
  std::string key, iv, equals;
  int parts = 0;
  for (std::string word; file >> word;) {
    if (word == "key" || word == "IV") {
      file >> equals >> (word == "key" ? key : iv);
    } else if (word.starts_with("stream[")) {
      std::array<std::string, 4> lines;
      file >> equals >> lines[0] >> lines[1] >> lines[2] >> lines[3];
      EXPECT_EQ(keystream(key, iv, std::stoul(word.substr(word.find('[') + 1))),
                from_hex(lines[0] + lines[1] + lines[2] + lines[3]));
      ++parts;
    }
  }
  EXPECT_EQ(parts, 84 * 4);
}

} // namespace
} // namespace seal
