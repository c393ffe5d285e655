// What every engine must do, and the numbers that the papers give for theirs.
#include "stop.h"
#include "support.h"

#include <gtest/gtest.h>
#include <random>

namespace seal {
namespace {

constexpr Address kRam = Rig::kRam;

struct Design {
  const char *engine;
  Keys keys;
};

const std::vector<Design> kCheckingDesigns{
    {"tree", {{"tree.cache_percent", "1"}, {"tree.cache_bytes", "0"}}},
    {"tree", {}},
    {"rogers", {{"tlb.entries", "2"}}},
    {"rogers",
     {{"rogers.block", "64"},
      {"rogers.sequence_numbers", "split"},
      {"rogers.confidentiality", "0"}}},
    {"mtree", {{"mtree.cache_size", "128"}}},
    {"chtree", {{"chtree.cache_size", "128"}}},
    {"peice", {}},
    {"secbus", {{"secbus.hash_cache", "1024"}, {"secbus.pspe_cache", "4"}}},
    {"secbus", {{"secbus.caches", "asap"}}},
    {"secbus", {{"secbus.caches", "none"}}},
};

// A few lines are hot enough to overflow their counters, and the rest spread over many pages.
TEST(EveryEngine, GivesBackWhatWasWrittenAndNoticesAFlippedBit) {
  for (const auto &[engine, keys] : kCheckingDesigns) {
    SCOPED_TRACE(engine);
    Rig rig(engine, keys);
    std::map<Address, uint8_t> expected;
    std::mt19937 random(1);
    for (int step = 0; step < 6000; ++step) {
      const Address address =
          kRam + (32 * (random() % 2 == 0 ? random() % 3 : random() % 300 * 997));
      if (random() % 3 != 0)
        rig.write(address, expected[address] = random());
      else
        ASSERT_EQ(rig.read(address), expected[address]);
    }
    rig.probe(kRam).block[5] ^= 4;
    EXPECT_THROW(rig.read(kRam), Stop);
  }
}

// With one path cached, each write evicts the other line's nodes, so counters overflow at every
// level. The lines beside them, written or not, must come through that.
TEST(Tree, SurvivesOverflowsAtEveryLevelAndStillNoticesAReplay) {
  Rig rig("tree", {{"tree.cache_percent", "1"}, {"tree.cache_bytes", "0"}, {"shortcuts", "0"}});
  const std::array<Address, 4> beside{kRam + 32, kRam + 0x400, kRam + 0x8000, kRam + 0x100000};
  for (const Address address : beside)
    rig.write(address, 7);
  for (int step = 0; step < 300; ++step)
    for (const Address address : {kRam, kRam + 0x4000000})
      rig.write(address, step);
  EXPECT_EQ(rig.hardware.counter("tree.overflows"), (2 * 4) + 1); // they share the root
  for (const Address address : beside) {
    EXPECT_EQ(rig.read(address), 7);
    EXPECT_EQ(rig.read(address + 64), 0);
  }

  Footprint place = rig.probe(kRam);
  place.metadata.insert(place.metadata.end(), {place.block, place.signature});
  std::vector<std::vector<uint8_t>> old;
  old.reserve(place.metadata.size());
  for (const Bytes piece : place.metadata)
    old.emplace_back(piece.begin(), piece.end());
  rig.write(kRam, 1);
  rig.probe(kRam);
  for (size_t i = 0; i < old.size(); ++i)
    std::ranges::copy(old[i], place.metadata[i].begin());
  EXPECT_THROW(rig.read(kRam), Stop);
}

// Only one node is ever written, and its overflows meet clean neighbours in the cache.
TEST(Tree, SealsCachedNeighboursAgainAfterAnOverflow) {
  Rig rig("tree", {{"tree.cache_percent", "1"}, {"tree.cache_bytes", "240"}, {"shortcuts", "0"}});
  for (Address node = 0; node < 8; ++node)
    rig.write(kRam + (node * 1024), node);
  for (Address step = 0; step < 2000; ++step) {
    if (step % 7 == 0)
      rig.write(kRam + 32, 1);
    const Address node = 1 + (step % 7);
    ASSERT_EQ(rig.read(kRam + (node * 1024)), node);
  }
  EXPECT_GE(rig.hardware.counter("tree.overflows"), 2);
}

// A burst of 4 words and the tag, then the comparison. A missing node's 6 words come first.
TEST(Tree, VerifiesACycleAfterTheTag) {
  Rig rig("tree");
  rig.read(kRam);
  rig.read(kRam + 32);
  EXPECT_EQ(rig.arrival.ready - rig.now, 18);
  EXPECT_EQ(rig.arrival.verified - rig.now, 21);
  rig.read(kRam + 1024);
  EXPECT_EQ(rig.arrival.verified - rig.now, 22 + 21);
}

double metadata_percent(const std::string &engine, const Keys &keys) {
  const Rig rig(engine, keys);
  return 100.0 * rig.engine->cost().metadata_bytes / rig.hardware.lines / 32;
}

TEST(Papers, MemoryOverheads) {
  // Rogers, section 5.2: signatures, and 192 bytes of sequence numbers and a root for 85 blocks.
  EXPECT_NEAR(metadata_percent("rogers", {}), 50 + (100.0 * (192 + 16) / (85 * 32)), 0.01);
  EXPECT_NEAR(metadata_percent("rogers", {{"rogers.block", "64"}}),
              25 + (100.0 * (128 + 16) / (51 * 64)), 0.01);
  // M-TREE, section 4.1: 1 / (7 - 1) for the tree, 25% for pads; 100% and 12% for its baselines.
  EXPECT_NEAR(metadata_percent("mtree", {{"mtree.confidentiality", "0"}}), 100.0 / 6, 0.01);
  EXPECT_NEAR(metadata_percent("mtree", {{"mtree.integrity", "0"}}), 25, 0.01);
  EXPECT_NEAR(metadata_percent("chtree", {{"chtree.confidentiality", "0"}}), 100, 0.01);
  EXPECT_NEAR(metadata_percent("chtree", {{"chtree.integrity", "0"}}), 12.5, 0.01);
  // PE-ICE, section 4.3: tags are a third of external memory, so half as much as the data.
  EXPECT_NEAR(metadata_percent("peice", {}), 50, 0.01);
  // SecBus gives no figure; a 4-ary tree of 64-bit hashes takes a third.
  EXPECT_NEAR(metadata_percent("secbus", {}), 100.0 / 3, 1);
  EXPECT_LT(metadata_percent("tree", {}), 30);
}

// Figure 9, and the paragraphs on write-backs.
TEST(Papers, RogersDataLatencies) {
  for (const auto &[confidentiality, write_cycles] : {std::pair("0", 19U), {"1", 22U}}) {
    Rig rig("rogers", {{"rogers.confidentiality", confidentiality}});
    rig.write(kRam, 1);
    rig.read(kRam);
    EXPECT_EQ(rig.arrival.verified - rig.now, 31);
    rig.write(kRam, 2);
    EXPECT_EQ(rig.hardware.aes.idle_at() - rig.now, write_cycles);
  }
}

TEST(Papers, PeIceAddsTheLatenciesOfItsTable) {
  for (const auto &[integrity, cycles] : {std::pair("1", 17U), {"0", 15U}}) {
    Rig rig("peice", {{"peice.integrity", integrity}});
    rig.read(kRam);
    EXPECT_EQ(rig.arrival.ready - rig.now, 18 + cycles);
  }
}

TEST(Papers, EachOfSecBusConfigurationsHashesLessThanTheOneBefore) {
  uint64_t before = UINT64_MAX;
  for (const char *caches : {"none", "contexts", "asap", "alap"}) {
    Rig rig("secbus", {{"secbus.caches", caches}});
    for (Address step = 0; step < 400; ++step)
      rig.write(kRam + (step % 2 * 0x10000) + (step % 32 * 32), 1);
    EXPECT_LT(rig.hardware.hash.operations(), before) << caches;
    before = rig.hardware.hash.operations();
  }
}

} // namespace
} // namespace seal
