// The papers' weaknesses are there in their engines, and not in `tree`.
#include "stop.h"
#include "support.h"

#include <gtest/gtest.h>
#include <set>

namespace seal {
namespace {

using Copy = std::vector<uint8_t>;
constexpr Address kVictim = Rig::kRam, kOther = Rig::kRam + 0x100000;

Copy copy_of(ConstBytes bytes) { return {bytes.begin(), bytes.end()}; }

bool reads_stale_value(Rig &rig, uint8_t stale) {
  try {
    return rig.read(kVictim) == stale;
  } catch (const Stop &) {
    return false;
  }
}

// A line that is written twice with the same contents shows what one step of the counter does to a
// signature. That step brings another line's old signature up to date.
bool forges_with_another_lines_step(Rig &&rig) {
  rig.write(kOther, 7);
  Copy step = copy_of(rig.probe(kOther).signature);
  rig.write(kOther, 7);
  xor_into(step, rig.probe(kOther).signature);

  rig.write(kVictim, 1);
  const Copy block = copy_of(rig.probe(kVictim).block);
  xor_into(step, rig.probe(kVictim).signature);
  rig.write(kVictim, 2);
  std::ranges::copy(block, rig.probe(kVictim).block.begin());
  std::ranges::copy(step, rig.probe(kVictim).signature.begin());
  return reads_stale_value(rig, 1);
}

// Rolls a line back with its counter and the next metadata up, and hides the change to that in
// another page's.
bool cancels_a_rollback_in_another_page(Rig &&rig) {
  rig.write(kOther, 7);
  rig.write(kVictim, 1);
  const Footprint place = rig.probe(kVictim);
  const std::vector<Bytes> pieces{place.block, place.signature, place.metadata[0],
                                  place.metadata[1]};
  std::vector<Copy> old;
  std::ranges::transform(pieces, std::back_inserter(old), copy_of);
  rig.write(kVictim, 2);

  Copy change = copy_of(rig.probe(kVictim).metadata[1]);
  xor_into(change, old.back());
  xor_into(rig.probe(kOther).metadata[1], change);
  for (size_t i = 0; i < pieces.size(); ++i)
    std::ranges::copy(old[i], pieces[i].begin());
  return reads_stale_value(rig, 1);
}

TEST(Forgery, ByAnotherLinesCounterStep) {
  EXPECT_TRUE(forges_with_another_lines_step(Rig("rogers", {{"rogers.confidentiality", "0"}})));
  EXPECT_FALSE(forges_with_another_lines_step(Rig("tree")));
}

TEST(Forgery, ByCancellingPageRoots) {
  EXPECT_TRUE(cancels_a_rollback_in_another_page(Rig("rogers")));
  EXPECT_FALSE(cancels_a_rollback_in_another_page(Rig("tree")));
}

bool repeats_a_pad(Rig &&rig) {
  std::set<Copy> seen;
  for (int writes = 0; writes < 66000; ++writes) {
    rig.write(kVictim, 0);
    if (!seen.insert(copy_of(rig.engine->footprint(rig.hardware.line_at(kVictim), kVictim).block))
             .second)
      return true;
  }
  return false;
}

TEST(Counters, RepeatAPadOnlyWhereTheyWrap) {
  EXPECT_TRUE(repeats_a_pad(Rig("rogers")));
  EXPECT_FALSE(repeats_a_pad(Rig("rogers", {{"rogers.sequence_numbers", "split"}})));
  EXPECT_FALSE(repeats_a_pad(Rig("tree")));
}

TEST(PeIce, MissesAboutOneReplayOfABlockIn256) {
  Rig rig("peice");
  int missed = 0;
  for (int replays = 0; replays < 25600; ++replays) {
    rig.write(kVictim, 1);
    const Copy old = copy_of(rig.probe(kVictim).block);
    rig.write(kVictim, 2);
    std::ranges::copy(old, rig.probe(kVictim).block.begin());
    missed += reads_stale_value(rig, 1) ? 1 : 0;
  }
  EXPECT_NEAR(missed, 100, 30); // three standard deviations
}

} // namespace
} // namespace seal
