// SPDX-License-Identifier: GPL-2.0-or-later
// Lu, Zhang, Shi and Lee's M-TREE: a 7-ary tree of 32-bit MACs in encrypted nodes (section 2.1),
// and pads made from each line's random value and MAC (section 2.2). Either may be used alone.
#include "mac_cache.h"
#include "merkle_tree.h"
#include "sha256.h"

#include <nettle/cbc.h>
#include <nettle/nettle-meta.h>

namespace seal {
namespace {

constexpr uint32_t kLineBytes = 32, kMacBytes = 4, kArity = 7;

struct RandomAndMac {
  uint32_t random, mac; // both zero until the line is first written
};
constexpr uint32_t kPairsPerLine = kLineBytes / sizeof(RandomAndMac);

// Figure 1.
Digest fold(const Sha256 &hash) {
  Digest mac{};
  for (size_t offset = 0; offset < hash.size(); offset += kMacBytes)
    xor_into(Bytes(mac).first(kMacBytes), ConstBytes(hash).subspan(offset));
  return mac;
}

class MacTree final : public MerkleTree {
public:
  MacTree(Hardware &hardware, LineCache &cache, Cycle hit_cycles, const AesBlock &key)
      : MerkleTree(hardware,
                   {"mtree.node", kLineBytes, kMacBytes, kArity, divide_up(hardware.lines, kArity)},
                   cache, {.hit_cycles = hit_cycles}),
        key_(key) {}

private:
  Digest digest(uint32_t /*level*/, uint32_t /*index*/, ConstBytes node) override {
    return fold(sha256({node, key_}));
  }
  void refresh(Bytes node) override {
    std::memcpy(&node[size_t{kArity} * kMacBytes], hardware_.random().data(), kMacBytes);
  }

  // The paper's related keys.
  AesBlock node_key(uint32_t level, uint32_t index) const {
    const uint32_t number = level << 28 | index;
    std::array<uint32_t, 4> words{number, number + 1, number + 2, number + 3};
    AesBlock key = key_;
    xor_into(key, bytes_of(words));
    return key;
  }

  // The half with the random value goes first, so that chaining spreads it to the other.
  void encrypt(uint32_t level, uint32_t index, Bytes node) override {
    AesBlock iv{};
    std::ranges::reverse(node);
    cbc_encrypt(&Aes(node_key(level, index)).context(), nettle_aes128.encrypt, kAesBytes, iv.data(),
                node.size(), node.data(), node.data());
  }
  void decrypt(uint32_t level, uint32_t index, Bytes node) override {
    AesBlock iv{};
    cbc_decrypt(&InverseAes(node_key(level, index)).context(), nettle_aes128.decrypt, kAesBytes,
                iv.data(), node.size(), node.data(), node.data());
    std::ranges::reverse(node);
  }

  Arrival time_arrival(const Burst &burst) override {
    hardware_.aes.run(burst.after(kAesBytes));
    const Cycle plain = hardware_.aes.run(burst.after(kLineBytes));
    return {plain, hardware_.hash.run(plain)};
  }
  Cycle time_departure(Cycle now) override {
    hardware_.aes.run(hardware_.aes.run(now));
    return hardware_.hash.run(now);
  }

  AesBlock key_;
};

class MtreeEngine final : public Engine {
public:
  explicit MtreeEngine(Hardware &hardware)
      : hardware_(hardware), key_(hardware.random()), pads_(key_),
        initial_count_(load<uint32_t>(hardware.random())),
        lines_(hardware.allocate("lines", hardware.lines, kLineBytes)), cache_(hardware, "mtree") {
    hardware.require_line_bytes(kLineBytes);
    if (hardware.settings.flag("mtree.integrity"))
      tree_.emplace(hardware, cache_.lines(), cache_.hit_cycles(), key_);
    if (hardware.settings.flag("mtree.confidentiality"))
      pairs_ = &hardware.allocate("random_and_mac", hardware.lines / kPairsPerLine, kLineBytes);
  }

  Arrival fill(const Line &line, Bytes plain, Cycle now) override {
    RandomAndMac pair{};
    Cycle pads = now;
    if (pairs_ != nullptr) {
      pair = load<RandomAndMac>(pair_line(line, pads).bytes, pair_offset(line));
      pads = hardware_.aes.run(pads, kLineBytes / kAesBytes);
    }
    const Cycle arrived = hardware_.bus.read(line.region, kLineBytes, now).after(kLineBytes);
    const Cycle ready = pairs_ != nullptr ? std::max(pads, arrived) + 1 : arrived;
    Arrival arrival{ready, hardware_.hash.run(ready)};

    // Without the tree, the MAC beside the random value is the only check.
    uint32_t expected = pair.mac;
    if (tree_) {
      const auto [entry, of_node] = tree_->entry(line.index, now);
      expected = load<uint32_t>(entry);
      arrival.verified = std::max(arrival.verified, of_node.verified);
    }
    const bool checks = tree_ || pairs_ != nullptr;
    if (checks && expected == 0) {
      std::ranges::fill(plain, 0);
    } else {
      std::ranges::copy(lines_.read(line.index), plain.begin());
      pad(line, pair, plain);
      if (checks && mac(line, plain) != expected)
        hardware_.violation("wrong MAC on the line", arrival.verified);
    }
    write_victims(now);
    return arrival;
  }

  void write_back(const Line &line, ConstBytes plain, Cycle now) override {
    RandomAndMac pair{load<uint32_t>(hardware_.random()), mac(line, plain)};
    const Bytes stored = lines_.write(line.index);
    std::ranges::copy(plain, stored.begin());
    pad(line, pair, stored);
    const Cycle hashed = hardware_.hash.run(now);
    if (pairs_ != nullptr) {
      Cycle cached = now;
      LineCache::Entry &entry = pair_line(line, cached);
      std::ranges::copy(bytes_of(pair), &entry.bytes[pair_offset(line)]);
      entry.dirty = true;
      hardware_.aes.run(hashed, kLineBytes / kAesBytes);
    }
    if (tree_) {
      Digest entry{};
      std::ranges::copy(bytes_of(pair.mac), entry.begin());
      tree_->set_entry(line.index, entry, now);
    }
    // The line waits for its pad in a write buffer, and keeps no later read off the bus.
    hardware_.bus.write(line.region, kLineBytes, now);
    write_victims(now);
  }

  void flush(Cycle now) override {
    if (tree_)
      tree_->flush(now);
    cache_.lines().evict_all(this);
    write_victims(now);
  }

  Footprint footprint(const Line &line, Address /*address*/) override {
    Footprint footprint{line.address, lines_.probe(line.index)};
    if (pairs_ != nullptr)
      footprint.signature = pairs_->probe(line.index / kPairsPerLine)
                                .subspan(pair_offset(line), sizeof(RandomAndMac));
    if (tree_)
      footprint.metadata = tree_->path(line.index / kArity);
    return footprint;
  }

  Cost cost() const override {
    return {tree_ || pairs_ != nullptr ? kMacBytes * 8 : 0,
            (tree_ ? tree_->stored_bytes() : 0) + (pairs_ != nullptr ? pairs_->all().size() : 0),
            cache_.own_bytes() + (tree_ ? tree_->root_bytes() : 0)};
  }

private:
  uint32_t mac(const Line &line, ConstBytes plain) const {
    Address address = line.address;
    return std::max(load<uint32_t>(fold(sha256({plain, bytes_of(address), key_}))), 1U);
  }

  // Eq. 1, with AES.
  void pad(const Line &line, const RandomAndMac &pair, Bytes bytes) const {
    for (uint32_t offset = 0; pairs_ != nullptr && offset < kLineBytes; offset += kAesBytes) {
      std::array<uint32_t, 4> input{initial_count_ + line.index, pair.random, pair.mac, offset};
      xor_into(bytes.subspan(offset, kAesBytes), pads_(load<AesBlock>(bytes_of(input))));
    }
  }

  static size_t pair_offset(const Line &line) {
    return line.index % kPairsPerLine * sizeof(RandomAndMac);
  }

  LineCache::Entry &pair_line(const Line &line, Cycle &when) {
    const LineCache::Key key{this, 0, line.index / kPairsPerLine};
    when += cache_.hit_cycles();
    if (LineCache::Entry *entry = cache_.lines().find(key))
      return *entry;
    when = hardware_.bus.read(*hardware_.ram, kLineBytes, when).after(kLineBytes);
    LineCache::Entry &entry = cache_.lines().insert(key);
    std::ranges::copy(pairs_->read(key.index), entry.bytes.begin());
    return entry;
  }

  void write_victims(Cycle now) {
    while (const std::optional<LineCache::Entry> victim = cache_.lines().take_victim(this)) {
      std::memcpy(pairs_->write(victim->key.index).data(), victim->bytes.data(), kLineBytes);
      hardware_.bus.write(*hardware_.ram, kLineBytes, now);
    }
  }

  Hardware &hardware_;
  AesBlock key_;
  Aes pads_;
  uint32_t initial_count_;
  Area &lines_;
  MacCache cache_;
  std::optional<MacTree> tree_;
  Area *pairs_ = nullptr;
};

const Registration registration("mtree", make<MtreeEngine>);

} // namespace
} // namespace seal
