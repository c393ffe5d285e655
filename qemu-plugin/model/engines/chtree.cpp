// SPDX-License-Identifier: GPL-2.0-or-later
// The baselines of the M-TREE paper: CHTree, a cached binary tree of 128-bit hashes, and direct
// block encryption under a 32-bit random IV for each line. Either may be used alone.
#include "mac_cache.h"
#include "merkle_tree.h"

#include <nettle/cbc.h>
#include <nettle/nettle-meta.h>

namespace seal {
namespace {

constexpr uint32_t kLineBytes = 32, kHashBytes = 16, kArity = 2, kIvBytes = 4;

class ChtreeEngine final : public Engine {
public:
  explicit ChtreeEngine(Hardware &hardware)
      : hardware_(hardware), encrypts_(hardware.settings.flag("chtree.confidentiality")),
        key_(hardware.random()), encryption_(key_), decryption_(key_),
        lines_(hardware.allocate("lines", hardware.lines, kLineBytes + (encrypts_ ? kIvBytes : 0))),
        written_(hardware.lines), cache_(hardware, "chtree") {
    hardware.require_line_bytes(kLineBytes);
    if (hardware.settings.flag("chtree.integrity"))
      tree_.emplace(hardware,
                    MerkleTree::Shape{"chtree.node", kLineBytes, kHashBytes, kArity,
                                      divide_up(hardware.lines, kArity)},
                    cache_.lines(), MerkleTree::Policy{.hit_cycles = cache_.hit_cycles()});
  }

  Arrival fill(const Line &line, Bytes plain, Cycle now) override {
    const size_t size = lines_.record_bytes();
    const Cycle arrived = hardware_.bus.read(line.region, size, now).after(size);
    const Cycle ready = encrypts_ ? hardware_.aes.run(arrived, kLineBytes / kAesBytes) : arrived;
    Arrival arrival{ready, ready};
    Digest expected{};
    if (tree_) {
      const auto [entry, of_node] = tree_->entry(line.index, now);
      expected = entry;
      arrival.verified = std::max({ready, hardware_.hash.run(arrived), of_node.verified});
    }
    if (!written_[line.index]) {
      std::ranges::fill(plain, 0);
      return arrival;
    }
    const ConstBytes stored = lines_.read(line.index);
    if (tree_ && tree_->as_entry(HashTree::hash_of(stored)) != expected)
      hardware_.violation("wrong hash of the line", arrival.verified);
    std::ranges::copy(stored.first(kLineBytes), plain.begin());
    if (encrypts_)
      cbc_decrypt(&decryption_.context(), nettle_aes128.decrypt, kAesBytes, iv(line, stored).data(),
                  kLineBytes, plain.data(), stored.data());
    return arrival;
  }

  void write_back(const Line &line, ConstBytes plain, Cycle now) override {
    const Bytes stored = lines_.write(line.index);
    written_[line.index] = true;
    std::ranges::copy(plain, stored.begin());
    Cycle ready = now;
    if (encrypts_) {
      std::memcpy(&stored[kLineBytes], hardware_.random().data(), kIvBytes);
      cbc_encrypt(&encryption_.context(), nettle_aes128.encrypt, kAesBytes, iv(line, stored).data(),
                  kLineBytes, stored.data(), plain.data());
      ready = hardware_.aes.run(hardware_.aes.run(now));
    }
    if (tree_) {
      hardware_.hash.run(ready);
      tree_->set_entry(line.index, HashTree::hash_of(stored), now);
    }
    // The line waits for the cipher in a write buffer, and keeps no later read off the bus.
    hardware_.bus.write(line.region, stored.size(), now);
  }

  void flush(Cycle now) override {
    if (tree_)
      tree_->flush(now);
  }

  Footprint footprint(const Line &line, Address /*address*/) override {
    const Bytes stored = lines_.probe(line.index);
    return {line.address, stored.first(kLineBytes), stored.subspan(kLineBytes),
            tree_ ? tree_->path(line.index / kArity) : std::vector<Bytes>()};
  }

  Cost cost() const override {
    const uint64_t ivs = encrypts_ ? uint64_t{hardware_.lines} * kIvBytes : 0;
    if (!tree_)
      return {0, ivs, 0};
    return {uint64_t{kHashBytes} * 8, ivs + tree_->stored_bytes(),
            cache_.own_bytes() + tree_->root_bytes()};
  }

private:
  static AesBlock iv(const Line &line, ConstBytes stored) {
    std::array<uint32_t, 4> words{line.address, load<uint32_t>(stored, kLineBytes)};
    return load<AesBlock>(bytes_of(words));
  }

  Hardware &hardware_;
  bool encrypts_;
  AesBlock key_;
  Aes encryption_;
  InverseAes decryption_;
  Area &lines_;
  std::vector<bool> written_; // stands for a loader that wrote zeros to all the others
  MacCache cache_;
  std::optional<HashTree> tree_;
};

const Registration registration("chtree", make<ChtreeEngine>);

} // namespace
} // namespace seal
