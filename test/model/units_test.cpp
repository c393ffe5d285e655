#include "support.h"

#include <gtest/gtest.h>
#include <random>
#include <set>

namespace seal {
namespace {

TEST(PipelinedUnit, EachOperationTakesTheFirstFreeStart) {
  for (const Cycle interval : {1, 3}) {
    PipelinedUnit unit(test_machine({{"aes.interval", std::to_string(interval)}}), "aes");
    std::set<Cycle> taken;
    std::mt19937 random(1);
    for (Cycle now = 0; now < 50000; now += random() % 24) {
      const Cycle ready = now + (random() % 60);
      const size_t count = 1 + (random() % 4);
      Cycle start = divide_up(ready, interval);
      for (size_t left = count; left != 0; --left)
        while (!taken.insert(start).second)
          ++start;
      ASSERT_EQ(unit.run(ready, count), (start * interval) + 12);
    }
  }
}

} // namespace
} // namespace seal
