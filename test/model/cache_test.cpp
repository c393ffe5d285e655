#include "cache.h"

#include <gtest/gtest.h>
#include <list>
#include <random>

namespace seal {
namespace {

// The hit table is a shortcut, and must evict exactly as a list in order of use does. The lines
// are far enough apart to collide in the table too.
TEST(Cache, EvictsTheLeastRecentlyUsedLine) {
  constexpr uint32_t kWays = 4;
  Cache cache(kWays, kWays, 32);
  std::list<Address> by_use;
  std::mt19937 random(1);
  for (Cycle now = 0; now < 20000; ++now) {
    const Address line = (random() % 3 * 32) + (random() % 2 * 32 * (cache.hit_mask() + 1));
    const bool present = by_use.remove(line) != 0;
    by_use.push_front(line);
    if (random() % 16 == 0)
      cache.withdraw(Range{0, 64});
    if (cache.hit(line, now)) {
      ASSERT_TRUE(present);
      continue;
    }
    ASSERT_EQ(cache.find(line) != nullptr, present);
    if (!present) {
      ASSERT_EQ(cache.replace(line, false, now).line,
                by_use.size() > kWays ? by_use.back() : kNoLine);
      by_use.resize(std::min<size_t>(by_use.size(), kWays));
    }
    cache.publish(line, false, now);
  }
}

} // namespace
} // namespace seal
