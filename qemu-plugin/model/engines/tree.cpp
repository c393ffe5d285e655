// SPDX-License-Identifier: GPL-2.0-or-later
// Our default, in the line of Bonsai Merkle trees (Rogers, Chhabra, Prvulovic and Solihin, 2007).
//
// Each line is sealed with AES-GCM, whose nonce is the line's address and counter, and stored with
// a 64-bit tag. An old line fails under a newer counter, so only the counters need a tree.
// A line's counter is a byte of its own under a major counter that 56 lines share. When the byte
// overflows, the major counter steps and all 56 are sealed again, so no nonce ever repeats.
#include "merkle_tree.h"

#include <nettle/cmac.h>
#include <nettle/gcm.h>

namespace seal {
namespace {

constexpr uint32_t kTagBytes = 8, kNodeBytes = 64, kArity = kNodeBytes / kTagBytes;

struct Counters {
  uint64_t major; // 56 bits of it are used, which at one step a cycle outlast the chip
  std::array<uint8_t, kNodeBytes - sizeof major> minors;

  // 0 until the line is first written.
  uint64_t of(uint32_t line) const { return major << 8 | minors[line % minors.size()]; }
};
constexpr uint32_t kLinesPerNode = sizeof(Counters::minors);

class CounterTree final : public MerkleTree {
public:
  CounterTree(Hardware &hardware, LineCache &cache)
      : MerkleTree(hardware,
                   {"tree.node", kNodeBytes, kTagBytes, kArity,
                    divide_up(hardware.lines, kLinesPerNode), kArity},
                   cache, {.checks = hardware.settings.flag("tree.check")}) {
    cmac_aes128_set_key(&cmac_, hardware.random().data());
  }

private:
  Digest digest(uint32_t level, uint32_t index, ConstBytes node) override {
    std::array<uint32_t, 4> place{level, index};
    cmac_aes128_update(&cmac_, sizeof place, bytes_of(place).data());
    cmac_aes128_update(&cmac_, node.size(), node.data());
    Digest sum;
    cmac_aes128_digest(&cmac_, sum.size(), sum.data());
    return sum;
  }

  // CMAC is a chain. Its first link, the node's place, overlaps the memory access.
  Arrival time_arrival(const Burst &burst) override {
    Cycle chain = hardware_.aes.run(burst.first_word - hardware_.ram->latency);
    for (size_t bytes = kAesBytes; bytes <= kNodeBytes; bytes += kAesBytes)
      chain = hardware_.aes.run(std::max(chain, burst.after(bytes)));
    return {burst.after(kNodeBytes), chain + 1};
  }

  Cycle time_departure(Cycle now) override {
    for (size_t bytes = 0; bytes <= kNodeBytes; bytes += kAesBytes)
      now = hardware_.aes.run(now);
    return now;
  }

  cmac_aes128_ctx cmac_{};
};

class TreeEngine final : public Engine {
public:
  explicit TreeEngine(Hardware &hardware)
      : hardware_(hardware),
        lines_(hardware.allocate("lines", hardware.lines, hardware.line_bytes + kTagBytes)),
        cache_(hardware.share_of_data_cache("tree.cache_percent"), kNodeBytes,
               hardware.settings.number("tree.cache_ways", 1, 1024)),
        tree_(hardware, cache_),
        ghash_cycles_(hardware.settings.number("tree.ghash_cycles", 1, 1000)),
        translation_cycles_(hardware.settings.number("data.translation_cycles", 0, 1000)),
        overflows_(hardware.counter("tree.overflows")) {
    gcm_aes128_set_key(&gcm_, hardware.random().data());
  }

  // The line does not wait for its counter, but the pads do. So a missing counter comes first.
  Arrival fill(const Line &line, Bytes plain, Cycle now) override {
    const MerkleTree::Node node = tree_.open(line.index / kLinesPerNode, false, now);
    const Arrival arrival =
        read(line, load<Counters>(node.bytes).of(line.index), plain, now, node.arrival);
    tree_.settle(now);
    return arrival;
  }

  void write_back(const Line &line, ConstBytes plain, Cycle now) override {
    const MerkleTree::Node node = tree_.open(line.index / kLinesPerNode, true, now);
    auto counters = load<Counters>(node.bytes);
    // A pad made from an unchecked counter could be one that was used before.
    const Cycle start = node.arrival.verified;
    if (counters.minors[line.index % kLinesPerNode] == UINT8_MAX)
      step_major(counters, line.index, start);
    else
      ++counters.minors[line.index % kLinesPerNode];
    write(line, counters.of(line.index), plain, start);
    std::ranges::copy(bytes_of(counters), node.bytes.begin());
    tree_.settle(now);
  }

  void flush(Cycle now) override { tree_.flush(now); }

  Footprint footprint(const Line &line, Address /*address*/) override {
    const Bytes stored = lines_.probe(line.index);
    return {line.address, stored.first(hardware_.line_bytes), stored.last(kTagBytes),
            tree_.path(line.index / kLinesPerNode)};
  }

  Cost cost() const override {
    return {uint64_t{kTagBytes} * 8, (uint64_t{hardware_.lines} * kTagBytes) + tree_.stored_bytes(),
            cache_.size() + tree_.root_bytes()};
  }

private:
  void set_nonce(const Line &line, uint64_t counter) {
    std::array<uint32_t, 3> nonce{line.address, static_cast<uint32_t>(counter),
                                  static_cast<uint32_t>(counter >> 32)};
    gcm_aes128_set_iv(&gcm_, sizeof nonce, bytes_of(nonce).data());
  }

  Arrival read(const Line &line, uint64_t counter, Bytes plain, Cycle now,
               const Arrival &of_counter) {
    const Burst burst =
        hardware_.bus.read(line.region, lines_.record_bytes(), now + translation_cycles_);
    const Cycle pads = hardware_.aes.run(of_counter.ready, plain.size() / kAesBytes);
    Cycle hashed = 0;
    for (size_t bytes = kAesBytes; bytes <= plain.size(); bytes += kAesBytes)
      hashed = std::max(hashed, burst.after(bytes)) + ghash_cycles_;
    hashed += ghash_cycles_; // the block of lengths
    const Cycle compared = std::max({hashed, hardware_.aes.run(of_counter.ready),
                                     burst.after(lines_.record_bytes())}) +
                           1;
    const Arrival arrival{std::max(pads, burst.after(plain.size())),
                          std::max(compared, of_counter.verified)};

    if (counter == 0) {
      std::ranges::fill(plain, 0);
      return arrival;
    }
    const ConstBytes stored = lines_.read(line.index);
    std::array<uint8_t, kTagBytes> tag;
    set_nonce(line, counter);
    gcm_aes128_decrypt(&gcm_, plain.size(), plain.data(), stored.data());
    gcm_aes128_digest(&gcm_, tag.size(), tag.data());
    if (!std::ranges::equal(tag, stored.last(kTagBytes)))
      hardware_.violation("wrong tag on the line", arrival.verified);
    return arrival;
  }

  void write(const Line &line, uint64_t counter, ConstBytes plain, Cycle now) {
    const Bytes stored = lines_.write(line.index);
    set_nonce(line, counter);
    gcm_aes128_encrypt(&gcm_, plain.size(), stored.data(), plain.data());
    gcm_aes128_digest(&gcm_, kTagBytes, &stored[plain.size()]);
    const size_t parts = plain.size() / kAesBytes;
    hardware_.bus.write(line.region, stored.size(),
                        hardware_.aes.run(now, parts + 1) + ((parts + 1) * ghash_cycles_));
  }

  void step_major(Counters &counters, uint32_t written, Cycle now) {
    const Counters old = std::exchange(counters, {counters.major + 1, {}});
    const uint32_t first = written - (written % kLinesPerNode);
    std::vector<uint8_t> plain(hardware_.line_bytes);
    for (uint32_t index = first; index < std::min(first + kLinesPerNode, hardware_.lines);
         ++index) {
      if (index == written)
        continue;
      const Line line = hardware_.line_number(index);
      now = read(line, old.of(index), plain, now, {now, now}).verified;
      write(line, counters.of(index), plain, now);
    }
    ++overflows_;
  }

  Hardware &hardware_;
  Area &lines_;
  LineCache cache_;
  CounterTree tree_;
  gcm_aes128_ctx gcm_{};
  Cycle ghash_cycles_, translation_cycles_;
  uint64_t &overflows_;
};

const Registration registration("tree", make<TreeEngine>);

} // namespace
} // namespace seal
