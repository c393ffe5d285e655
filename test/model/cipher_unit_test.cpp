// Waits worked out by hand. A restart takes 1,152 / (64 * 3) = 6 cycles.
#include "cipher_unit.h"
#include "support.h"

#include <gtest/gtest.h>

namespace seal {
namespace {

constexpr Address kA = 0x80000100, kB = 0x80000140, kC = 0x80000180, kD = 0x800001c0;

struct Walk {
  explicit Walk(const Keys &keys, bool iv_slots = false)
      : unit(test_machine(keys), kRiscv, iv_slots) {}

  // Jumps so many cycles after the last superblock began, and returns the wait.
  Cycle jump(Address base, Cycle after, CipherUnit::Restart restart = {}, Cycle miss = 0) {
    restart.known = now += after;
    restart.certain += now;
    const Cycle fetched = now + miss;
    return (now = unit.enter(unit.base_at(base), base, restart, fetched)) - fetched;
  }
  // The waits of the last of several rounds.
  Cycle circle(const std::vector<Address> &bases, Cycle length) {
    Cycle waits = 0;
    for (int round = 0; round < 4; ++round) {
      waits = 0;
      for (const Address base : bases)
        waits += jump(base, length);
    }
    return waits;
  }

  CipherUnit unit;
  Cycle now = 100;
};

Keys engines(const char *count) { return {{"cipher.engines", count}, {"cipher.states", "0"}}; }

TEST(CipherUnit, ARestartOverlapsTheMissOnItsTarget) {
  Walk walk(engines("1"));
  EXPECT_EQ(walk.jump(kA, 10), 6);
  EXPECT_EQ(walk.jump(kB, 10, {}, 4), 2);
  EXPECT_EQ(walk.jump(kC, 10, {}, 18), 0);
}

TEST(CipherUnit, KeepsAsManyStatesAsItHas) {
  const Keys three{{"cipher.engines", "1"}, {"cipher.states", "3"}};
  EXPECT_EQ(Walk(three).circle({kA, kB, kC}, 2), 0);
  EXPECT_EQ(Walk(three).circle({kA, kB, kC, kD}, 2), 4 * 6);
}

// A guess starts a cycle after the jump before, or two after the one before that.
TEST(CipherUnit, EachFurtherSuperblockOfLookAheadNeedsAnEngine) {
  EXPECT_EQ(Walk(engines("2")).circle({kA, kB, kC, kD}, 7), 0);
  EXPECT_GT(Walk(engines("2")).circle({kA, kB, kC, kD}, 4), 0);
  EXPECT_EQ(Walk(engines("3")).circle({kA, kB, kC, kD}, 4), 0);
  EXPECT_GT(Walk(engines("4")).circle({kA, kB, kC, kD}, 3), 0);
}

TEST(CipherUnit, TheLastEngineGuessesTheOtherSuccessor) {
  EXPECT_EQ(Walk(engines("3")).circle({kA, kB, kA, kC}, 10), 2 * 6);
  EXPECT_EQ(Walk(engines("4")).circle({kA, kB, kA, kC}, 10), 0);
  EXPECT_EQ(Walk(engines("4")).circle({kA, kB, kA, kC, kA, kD}, 10), 3 * 6);
}

TEST(CipherUnit, GuessesWaitUntilABranchIsResolved) {
  Walk walk(engines("2"));
  walk.circle({kA, kB}, 7);
  EXPECT_EQ(walk.jump(kA, 7, {.certain = 3}), 0);
  EXPECT_EQ(walk.jump(kB, 7), 2);
}

TEST(CipherUnit, ReturnsGoWhereTheStackSaysUnlessItWasWrong) {
  Walk walk(engines("4"));
  walk.jump(kA, 10, {.calls = true});
  EXPECT_EQ(walk.jump(kB, 10, {.returns = true}), 6);
  walk.jump(kA, 10, {.calls = true});
  EXPECT_EQ(walk.jump(kC, 10, {.returns = true}), 0);
  walk.jump(kA, 10, {.calls = true});
  walk.unit.drop_guesses();
  EXPECT_EQ(walk.jump(kD, 10, {.returns = true}), 6);
}

TEST(CipherUnit, CannotGuessAFarTargetOrAnIvInMemory) {
  EXPECT_EQ(Walk(engines("4")).circle({kA, kB + (1 << 18)}, 10), 2 * 6);
  EXPECT_EQ(Walk(engines("4"), true).circle({kA, kB}, 10), 2 * 6);
}

} // namespace
} // namespace seal
