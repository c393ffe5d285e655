// Stamps and the hit table are shortcuts, and must evict exactly as a list in order of use does.
#include "code_cache.h"

#include <gtest/gtest.h>
#include <list>
#include <random>

namespace seal {
namespace {

// `use` is given each line in turn, and whether it must be cached.
template <class Use> void follow_a_list(uint32_t ways, Address far, Use use) {
  std::list<Address> by_use;
  std::mt19937 random(1);
  for (Cycle now = 1; now < 20000 && !testing::Test::HasFailure(); ++now) {
    const Address line = (random() % 3 * 32) + (random() % 2 * far);
    use(line, by_use.remove(line) != 0, now, random() % 16 == 0);
    by_use.push_front(line);
    by_use.resize(std::min<size_t>(by_use.size(), ways));
  }
}

// The lines are far enough apart to collide in the table too.
TEST(Cache, EvictsTheLeastRecentlyUsedLine) {
  for (const uint32_t ways : {3, 4}) {
    Cache cache({ways, ways, 32});
    follow_a_list(ways, 32 * (cache.hit_mask() + 1),
                  [&](Address line, bool cached, Cycle now, bool leaves_tlb) {
                    if (leaves_tlb)
                      cache.withdraw(Range{0, kPageBytes});
                    Cache::Way *way = cache.find(line);
                    Cache::Victim victim{};
                    ASSERT_EQ(way != nullptr, cached);
                    if (SealHitEntry &entry = cache.entry_of(line); entry.read_tag == line)
                      entry.last_use = now;
                    else
                      cache.publish(line, cached ? way : &cache.replace(line, false, now, victim),
                                    false, now);
                  });
  }
}

TEST(CodeCache, EvictsTheLeastRecentlyUsedLine) {
  for (const uint32_t ways : {3, 4}) {
    CodeCache cache({ways, ways, 32});
    follow_a_list(ways, kPageBytes, [&](Address line, bool cached, Cycle now, bool leaves_tlb) {
      if (leaves_tlb)
        cache.unmap(0);
      Cycle &stamp = cache.stamp(line);
      ASSERT_EQ(stamp != CodeCache::kAbsent, cached);
      if (cached)
        stamp = now;
      else
        cache.replace(line, stamp, now);
    });
  }
}

} // namespace
} // namespace seal
