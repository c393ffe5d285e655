#include "fetch.h"
#include "stop.h"
#include "support.h"

#include <gtest/gtest.h>

namespace seal {
namespace {

constexpr Address kRam = 0x80000000;

// Each byte of the stored code is the low byte of its address.
uint32_t plain_word(Address pc) { return ((pc & 0xff) * 0x01010101) + 0x03020100; }

// An ISA that changes no word on its way.
const Isa kTransparent{"",    EM_MIPS, 4,
                       false, 0,       [](uint32_t word) { return Decoded{.word = word}; }};

class StoredImage : public testing::TestWithParam<const char *> {
protected:
  Program program = stored_program(GetParam());
  Settings settings = test_machine();
  Clock clock;
  Memory memory{settings, program, clock};
  Fetcher fetcher{kTransparent, program, memory};
};

TEST_P(StoredImage, GivesBackTheProgram) {
  for (const Range superblock :
       {Range{kRam + 8, 0x1c}, Range{kRam + 0x24, 0x20}, Range{kRam + 0x50, 0x40}}) {
    for (Address pc = superblock.address + fetcher.slot_bytes(); pc < superblock.end(); pc += 4) {
      EXPECT_FALSE(memory.fetch(pc & -32));
      EXPECT_EQ(fetcher.decode(pc, superblock.address).word, plain_word(pc));
    }
  }
  std::string data(12, ' ');
  memory.read(kRam + 0x44, {reinterpret_cast<uint8_t *>(data.data()), data.size()});
  EXPECT_EQ(data, "twelve bytes");
}

TEST_P(StoredImage, StreamCodeStaysCiphertextAndNeedsItsOwnBase) {
  const Address pc = kRam + 0x80;
  EXPECT_EQ(load<uint32_t>(memory.view(pc, 4)) != plain_word(pc), fetcher.streaming());
  EXPECT_EQ(fetcher.decode(pc, pc - 0x10).word != plain_word(pc), fetcher.streaming());
}

TEST_P(StoredImage, EveryStoredBitIsChecked) {
  OffChip &off_chip = memory.off_chip();
  std::array<uint8_t, 32> line{};
  Line place = off_chip.hardware.line_at(kRam + 0x20);
  const Footprint stored = memory.footprint(kRam + 0x20);
  for (const Bytes part : {stored.block, stored.signature}) {
    for (size_t bit = 0; bit < part.size() * 8; ++bit) {
      off_chip.fill(Stream::Code, place, line, 0);
      part[bit / 8] ^= 1 << (bit % 8);
      EXPECT_THROW(off_chip.fill(Stream::Code, place, line, 0), Stop);
      part[bit / 8] ^= 1 << (bit % 8);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, StoredImage,
                         testing::Values("stream-pc", "stream-inline", "stream-mixed", "line",
                                         "line-cbc-integrity-only", "line-gmac", "stream-gmac"));

int status_of(ConstBytes file, const DeviceKeys &keys = stored_keys()) {
  try {
    load_sealed(file, keys, EM_MIPS);
    return 0;
  } catch (const Stop &stop) {
    return stop.status;
  }
}

TEST(Loader, RefusesEveryChangedByteOfTheImage) {
  std::vector<uint8_t> file = stored_image("stream-pc");
  ASSERT_EQ(status_of(file), 0);
  const auto image = load<Elf32_Phdr>(file, sizeof(Elf32_Ehdr));
  ASSERT_EQ(image.p_offset + image.p_filesz, file.size());
  for (size_t at = image.p_offset; at < file.size(); ++at) {
    file[at] ^= 0x80;
    EXPECT_EQ(status_of(file), 126) << at;
    file[at] ^= 0x80;
  }
}

TEST(Loader, RefusesEveryShorterFile) {
  for (const std::vector<uint8_t> &file : {stored_image("line"), stored_image("release", ".bin")})
    for (size_t size = 0; size < file.size(); ++size)
      EXPECT_EQ(status_of(ConstBytes(file).first(size)), 126) << size;
}

TEST(Loader, RefusesARawImageBelowItsMinimumSecurityCounter) {
  const std::vector<uint8_t> file = stored_image("release", ".bin"); // its counter is 7
  DeviceKeys keys = stored_keys();
  for (const uint32_t minimum : {0U, 7U, 8U, UINT32_MAX}) {
    keys.min_security_counter = minimum;
    EXPECT_EQ(status_of(file, keys), minimum <= 7 ? 0 : 126) << minimum;
  }
}

// Rogers and Milenković, Figures 3 and 5.
TEST(ImageEngine, VerifiesAsLongAfterTheLastWordAsThePaperSays) {
  for (const auto &[name, cycles] :
       {std::pair("line", 13U), std::pair("line-cbc-integrity-only", 21U)}) {
    const Program program = stored_program(name);
    Clock clock;
    const Settings settings = test_machine();
    Memory(settings, program, clock).fetch(kRam);
    EXPECT_EQ(clock.counts[Stall::InstructionMemory], 12 + (3 * 2));
    EXPECT_EQ(clock.counts[Stall::CodeEngine], cycles);
  }
}

// How long a miss on one line of a double block keeps the bus, and when the line is ready and
// verified.
std::array<Cycle, 3> time_miss(const char *image, Address offset, bool other_cached) {
  const Program program = stored_program(image);
  const Settings settings = test_machine();
  const Regions regions(settings);
  NoNeighbours neighbours;
  Hardware hardware(settings, regions, program, neighbours);
  Group group{.bytes = 64, .wanted = other_cached ? 0U : 2U >> (offset / 32)};
  Line line = hardware.line_at(kRam + offset);
  line.group = &group;
  std::array<uint8_t, 32> plain{};
  const Arrival arrival = make_image_engine(hardware, *program.code)->fill(line, plain, 0);
  return {hardware.bus.free_at(), arrival.ready, arrival.verified};
}

constexpr Cycle burst_of(unsigned words) { return 12 + ((words - 1) * 2); }

// Figure 7: only a miss on the second line, with the first cached, makes the burst shorter.
TEST(ImageEngine, FetchesOfADoubleBlockWhatItsFourCasesNeed) {
  for (const auto &[offset, cached, words] :
       {std::tuple(0U, false, 10U), {0U, true, 10U}, {32U, false, 10U}, {32U, true, 6U}})
    EXPECT_EQ(time_miss("stream-mixed", offset, cached)[0], burst_of(words));
}

TEST(ImageEngine, WithGcmTheWantedLineComesFirstAndTheCheckEndsACycleAfterTheTag) {
  for (const char *image : {"line-gmac", "stream-gmac"})
    for (const Address offset : {0, 32}) {
      EXPECT_EQ(time_miss(image, offset, false),
                (std::array{burst_of(9), burst_of(4), burst_of(9) + 1}));
      EXPECT_EQ(time_miss(image, offset, true)[0], burst_of(5));
    }
}

} // namespace
} // namespace seal
