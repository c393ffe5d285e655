// SPDX-License-Identifier: GPL-2.0-or-later
// Su, Courcambeck, Guillemin, Schwarz and Pacalet's SecBus: a policy for each page.
//
// A page is encrypted with a 64-bit block cipher, with pads, or not at all, and is checked by a
// hash tree of its own, by MACs, or not at all. Its entry (PSPE) in a two-level table names its
// policy (SP), and a second entry holds its tree's root. Both tables are the master block, which
// the master tree protects.
#include "merkle_tree.h"

#include <nettle/cast128.h>
#include <nettle/hmac.h>

namespace seal {
namespace {

constexpr uint32_t kLineBytes = 32, kHashBytes = 8, kArity = 4,
                   kLinesPerPage = kPageBytes / kLineBytes;
constexpr uint32_t kPageTreeSpan = 256; // a page's lines, rounded up to a power of the arity
constexpr uint32_t kEntryBytes = 8, kPolicyBytes = 16, kEntriesPerTable = 1024;

enum Confidentiality : uint8_t { kClear, kBlockCipher, kStreamCipher };
enum Integrity : uint8_t { kUnchecked, kMac, kHashTree };
// The paper's four configurations.
enum Caches : uint8_t { kNoCaches, kContextCaches, kAsap, kAlap };

struct PagePolicy {
  Confidentiality confidentiality;
  Integrity integrity;

  uint32_t number() const { return (confidentiality * 3) + integrity; }
};

class SecBusTree : public HashTree {
public:
  SecBusTree(Hardware &hardware, const std::string &name, uint64_t entries, uint64_t roots,
             LineCache &cache, Caches caches)
      : HashTree(hardware,
                 {name, kLineBytes, kHashBytes, kArity, divide_up(entries, kArity), roots}, cache,
                 {.most_dirty = caches == kAlap ? cache.size() / kLineBytes / 2 : 0,
                  .keeps_nodes = caches >= kAsap}) {}
};

// The two tables, behind the PSPE and SP caches.
class MasterBlock {
public:
  MasterBlock(Hardware &hardware, uint32_t pages, LineCache &hashes, Caches caches)
      : hardware_(hardware), caches_(caches), pages_(pages),
        lines_(hardware.allocate("master_block", divide_up(slave(pages), kArity), kLineBytes)),
        tree_(hardware, "secbus.master_node", divide_up(slave(pages), kArity), 1, hashes, caches),
        entries_(hardware.settings.number("secbus.pspe_cache", 4, 1024) * kEntryBytes, kEntryBytes,
                 1024),
        policies_(hardware.settings.number("secbus.sp_cache", 1, 1024) * kPolicyBytes, kPolicyBytes,
                  1),
        misses_(hardware.counter("secbus.context_misses")) {}

  // Places, counted in entries.
  static uint32_t policy(uint32_t number) { return number * (kPolicyBytes / kEntryBytes); }
  static uint32_t first_level(uint32_t page) { return policy(16) + (page / kEntriesPerTable); }
  static uint32_t master(uint32_t page) { return first_level(0) + (2 * kEntriesPerTable) + page; }
  uint32_t slave(uint32_t page) const { return master(pages_ + page); }

  // A second-level entry, found through the first level.
  uint64_t walk(uint32_t place, Cycle &now) {
    read(first_level(place - master(0)), now);
    return read(place, now);
  }
  uint64_t read(uint32_t place, Cycle &now) {
    const uint64_t value = load<uint64_t>(cached(place, now).bytes);
    write_victims(now);
    return value;
  }
  void write(uint32_t place, uint64_t value, Cycle now) {
    LineCache::Entry &entry = cached(place, now);
    std::ranges::copy(bytes_of(value), entry.bytes.begin());
    // With ALAP, writing an entry back in the middle of a tree's update would deadlock.
    entry.dirty = caches_ != kAlap && caches_ != kNoCaches;
    if (!entry.dirty)
      store(place, value, now);
    write_victims(now);
  }

  void forget(Cycle now) {
    entries_.evict_all(this);
    policies_.evict_all(this);
    write_victims(now);
  }
  MerkleTree &tree() { return tree_; }
  Bytes probe(uint32_t place) const { return lines_.probe(place / kArity); }
  uint64_t stored_bytes() const { return lines_.all().size() + tree_.stored_bytes(); }
  uint64_t cache_bytes() const { return entries_.size() + policies_.size(); }

private:
  using MasterLine = std::array<uint64_t, kArity>;

  LineCache::Entry &cached(uint32_t place, Cycle &now) {
    const bool is_policy = place < first_level(0);
    LineCache &cache = is_policy ? policies_ : entries_;
    const LineCache::Key key{this, is_policy ? 1U : 0U, is_policy ? place / policy(1) : place};
    if (LineCache::Entry *entry = cache.find(key))
      return *entry;
    ++misses_;
    uint64_t value = fetch(place / kArity, now)[place % kArity];
    LineCache::Entry &entry = cache.insert(key);
    std::ranges::copy(bytes_of(value), entry.bytes.begin());
    return entry;
  }

  MasterLine fetch(uint32_t number, Cycle &now) {
    const Cycle hashed =
        hardware_.hash.run(hardware_.bus.read(*hardware_.ram, kLineBytes, now).after(kLineBytes));
    const auto [expected, of_node] = tree_.entry(number, now);
    now = std::max(hashed, of_node.verified);
    if (expected == Digest{})
      return {};
    const ConstBytes stored = lines_.read(number);
    if (tree_.as_entry(HashTree::hash_of(stored)) != expected)
      hardware_.violation("wrong security context for the line", now);
    return load<MasterLine>(stored);
  }

  void store(uint32_t place, uint64_t value, Cycle now) {
    MasterLine line = fetch(place / kArity, now);
    line[place % kArity] = value;
    std::ranges::copy(bytes_of(line), lines_.write(place / kArity).begin());
    hardware_.bus.write(*hardware_.ram, kLineBytes, now);
    tree_.set_entry(place / kArity, HashTree::hash_of(bytes_of(line)), hardware_.hash.run(now));
  }

  void write_victims(Cycle now) {
    for (LineCache *cache : {&entries_, &policies_})
      while (const std::optional<LineCache::Entry> victim = cache->take_victim(this))
        store(cache == &policies_ ? policy(victim->key.index) : victim->key.index,
              load<uint64_t>(victim->bytes), now);
  }

  Hardware &hardware_;
  Caches caches_;
  uint32_t pages_;
  Area &lines_;
  SecBusTree tree_;
  LineCache entries_, policies_;
  uint64_t &misses_;
};

// One tree for each page, each rooted in its page's slave entry.
class PageTrees final : public SecBusTree {
public:
  PageTrees(Hardware &hardware, uint32_t pages, LineCache &cache, Caches caches,
            MasterBlock &master)
      : SecBusTree(hardware, "secbus.node", uint64_t{pages} * kPageTreeSpan, pages, cache, caches),
        master_(master) {}

  static uint32_t number_of(const Line &line) {
    return (line.index / kLinesPerPage * kPageTreeSpan) + (line.index % kLinesPerPage);
  }

private:
  Digest read_root(uint32_t page, Cycle &when) override {
    std::array<uint64_t, 2> root{master_.walk(master_.slave(page), when)};
    return load<Digest>(bytes_of(root));
  }
  void write_root(uint32_t page, const Digest &digest, Cycle now) override {
    master_.write(master_.slave(page), load<uint64_t>(digest), now);
  }

  MasterBlock &master_;
};

class SecBusEngine final : public Engine {
public:
  explicit SecBusEngine(Hardware &hardware)
      : hardware_(hardware), caches_(static_cast<Caches>(hardware.settings.choice(
                                 "secbus.caches", {"none", "contexts", "asap", "alap"}))),
        pages_(hardware.lines / kLinesPerPage),
        lines_(hardware.allocate("lines", hardware.lines, kLineBytes)),
        macs_(hardware.allocate("macs", hardware.lines, kHashBytes)),
        hash_bytes_(hardware.settings.number("secbus.hash_cache", 1024, 64 << 20)),
        master_hashes_(hash_bytes_ / 4, kLineBytes, 4),
        page_hashes_(hash_bytes_ - master_hashes_.size(), kLineBytes, 4),
        master_(hardware, pages_, master_hashes_, caches_),
        trees_(hardware, pages_, page_hashes_, caches_, master_), written_(hardware.lines),
        cipher_cycles_(hardware.settings.number("secbus.cipher_cycles", 1, 1000)),
        cipher_operations_(hardware.counter("secbus.cipher_operations")) {
    hardware.require_line_bytes(kLineBytes);
    cast128_set_key(&cipher_, hardware.random().data());
    hmac_sha256_set_key(&mac_, kAesBytes, hardware.random().data());
    const Settings &settings = hardware.settings;
    for (const char *contents : {"code", "constants", "data"})
      by_contents_.push_back(read_policy(std::string("secbus.") + contents));
    for (const std::string &name : settings.tables_in("secbus.ranges")) {
      const std::string table = "secbus.ranges." + name;
      by_range_.emplace_back(read_pages(settings, table), read_policy(table));
    }
  }

  // Checks are on the ciphertext, so decryption does not wait for them. The next access does.
  Arrival fill(const Line &line, Bytes plain, Cycle now) override {
    const PagePolicy policy = context(line, now);
    const Burst burst = hardware_.bus.read(line.region, kLineBytes, now);
    const Cycle arrived = burst.after(kLineBytes);
    Cycle ready = policy.confidentiality == kStreamCipher ? now : 0;
    for (size_t bytes = CAST128_BLOCK_SIZE; policy.confidentiality != kClear && bytes <= kLineBytes;
         bytes += CAST128_BLOCK_SIZE)
      ready = std::max(ready, policy.confidentiality == kBlockCipher ? burst.after(bytes) : 0) +
              cipher_cycles_;
    ready = std::max(ready, arrived);

    Digest expected{};
    Cycle verified =
        policy.integrity == kUnchecked ? ready : std::max(ready, hardware_.hash.run(arrived));
    if (policy.integrity == kMac) {
      verified =
          std::max(verified, hardware_.bus.read(*hardware_.ram, kHashBytes, now).after(kHashBytes));
    } else if (policy.integrity == kHashTree) {
      const auto [entry, of_node] = trees_.entry(PageTrees::number_of(line), now);
      expected = entry;
      verified = std::max(verified, of_node.verified);
    }
    hardware_.bus.hold_until(verified);

    cipher_operations_ += written_[line.index] ? chunks(policy) : 0;
    if (line.reuse(lines_.passed(line.index)))
      return {ready, verified};
    std::ranges::fill(plain, 0);
    if (written_[line.index]) {
      std::ranges::copy(lines_.read(line.index), plain.begin());
      if (policy.integrity == kMac ? !std::ranges::equal(mac(line, plain), macs_.read(line.index))
                                   : policy.integrity == kHashTree &&
                                         trees_.as_entry(HashTree::hash_of(plain)) != expected)
        hardware_.violation("wrong MAC or hash of the line", verified);
      transform(line, policy, plain, false);
    }
    lines_.note_passed(line.index);
    return {ready, verified};
  }

  void write_back(const Line &line, ConstBytes plain, Cycle now) override {
    const PagePolicy policy = context(line, now);
    const Bytes stored = lines_.write(line.index);
    written_[line.index] = true;
    std::ranges::copy(plain, stored.begin());
    transform(line, policy, stored, true);
    cipher_operations_ += chunks(policy);
    now += cipher_cycles_ * chunks(policy);
    hardware_.bus.write(line.region, kLineBytes, now);
    if (policy.integrity == kMac) {
      std::ranges::copy(mac(line, stored), macs_.write(line.index).begin());
      hardware_.bus.write(*hardware_.ram, kHashBytes, hardware_.hash.run(now));
    } else if (policy.integrity == kHashTree) {
      hardware_.hash.run(now);
      trees_.set_entry(PageTrees::number_of(line), HashTree::hash_of(stored), now);
      hardware_.bus.hold_until(hardware_.hash.idle_at());
    }
  }

  void flush(Cycle now) override {
    trees_.flush(now);
    master_.forget(now);
    master_.tree().flush(now);
    current_page_.reset();
  }

  Footprint footprint(const Line &line, Address /*address*/) override {
    Footprint footprint{line.address, lines_.probe(line.index)};
    const Integrity integrity = chosen_policy(line.address).integrity;
    if (integrity == kMac)
      footprint.signature = macs_.probe(line.index);
    if (integrity == kHashTree) {
      const uint32_t root = master_.slave(line.index / kLinesPerPage);
      footprint.metadata = trees_.path(PageTrees::number_of(line) / kArity);
      footprint.metadata.push_back(master_.probe(root));
      std::ranges::copy(master_.tree().path(root / kArity / kArity),
                        std::back_inserter(footprint.metadata));
    }
    return footprint;
  }

  // Were every page under the policy for data. A page's tree has 32 + 8 + 2 + 1 nodes.
  Cost cost() const override {
    const Integrity integrity = by_contents_.back().integrity;
    uint64_t per_page = integrity == kMac ? kLinesPerPage * kHashBytes : 0;
    for (uint64_t nodes = kLinesPerPage; integrity == kHashTree && nodes > 1;
         per_page += nodes * kLineBytes)
      nodes = divide_up(nodes, kArity);
    return {integrity == kUnchecked ? 0 : kHashBytes * 8,
            (pages_ * per_page) + master_.stored_bytes(),
            kHashBytes + (caches_ >= kContextCaches ? master_.cache_bytes() : 0) +
                (caches_ >= kAsap ? hash_bytes_ : 0)};
  }

private:
  PagePolicy read_policy(const std::string &table) const {
    return {static_cast<Confidentiality>(
                hardware_.settings.choice(table + ".confidentiality", {"none", "block", "stream"})),
            static_cast<Integrity>(
                hardware_.settings.choice(table + ".integrity", {"none", "mac", "tree"}))};
  }

  PagePolicy chosen_policy(Address address) const {
    for (const auto &[range, policy] : by_range_)
      if (range.contains(address))
        return policy;
    return by_contents_[static_cast<size_t>(hardware_.page_contents(address))];
  }

  // Algorithm 1. Registers keep the context of the latest page. An entry that is still empty is
  // filled in here, as an operating system would on allocating the page.
  PagePolicy context(const Line &line, Cycle &now) {
    now = std::max(now, hardware_.bus.free_at());
    const uint32_t page = line.index / kLinesPerPage;
    if (current_page_ == page)
      return current_policy_;
    if (caches_ == kNoCaches)
      master_.forget(now);
    uint64_t entry = master_.walk(MasterBlock::master(page), now);
    if (entry == 0) {
      const PagePolicy chosen = chosen_policy(line.address);
      entry = chosen.number() + 1;
      master_.write(MasterBlock::master(page), entry, now);
      master_.write(MasterBlock::policy(chosen.number()),
                    chosen.confidentiality | chosen.integrity << 8, now);
    }
    const uint64_t modes = master_.read(MasterBlock::policy(entry - 1), now);
    current_page_ = page;
    current_policy_ = {static_cast<Confidentiality>(modes & 0xff),
                       static_cast<Integrity>(modes >> 8)};
    if (current_policy_.integrity == kHashTree)
      master_.walk(master_.slave(page), now);
    return current_policy_;
  }

  static uint32_t chunks(PagePolicy policy) {
    return policy.confidentiality == kClear ? 0 : kLineBytes / CAST128_BLOCK_SIZE;
  }

  void transform(const Line &line, PagePolicy policy, Bytes bytes, bool encrypts) {
    for (Address offset = 0; policy.confidentiality != kClear && offset < kLineBytes;
         offset += CAST128_BLOCK_SIZE) {
      uint64_t address = line.address + offset;
      const Bytes chunk = bytes.subspan(offset, CAST128_BLOCK_SIZE), tweak = bytes_of(address);
      if (policy.confidentiality == kStreamCipher)
        cast128_encrypt(&cipher_, tweak.size(), tweak.data(), tweak.data());
      else if (!encrypts)
        cast128_decrypt(&cipher_, chunk.size(), chunk.data(), chunk.data());
      xor_into(chunk, tweak);
      if (policy.confidentiality == kBlockCipher && encrypts)
        cast128_encrypt(&cipher_, chunk.size(), chunk.data(), chunk.data());
    }
  }

  std::array<uint8_t, kHashBytes> mac(const Line &line, ConstBytes stored) {
    Address address = line.address;
    std::array<uint8_t, kHashBytes> sum;
    hmac_sha256_update(&mac_, sizeof address, bytes_of(address).data());
    hmac_sha256_update(&mac_, stored.size(), stored.data());
    hmac_sha256_digest(&mac_, sum.size(), sum.data());
    return sum;
  }

  Hardware &hardware_;
  Caches caches_;
  uint32_t pages_;
  Area &lines_, &macs_;
  uint64_t hash_bytes_;
  LineCache master_hashes_, page_hashes_;
  MasterBlock master_;
  PageTrees trees_;
  std::vector<bool> written_; // stands for a loader that wrote zeros to all the others
  std::vector<PagePolicy> by_contents_;
  std::vector<std::pair<Range, PagePolicy>> by_range_;
  std::optional<uint32_t> current_page_;
  PagePolicy current_policy_{};
  cast128_ctx cipher_{};
  hmac_sha256_ctx mac_{};
  Cycle cipher_cycles_;
  uint64_t &cipher_operations_;
};

const Registration registration("secbus", make<SecBusEngine>);

} // namespace
} // namespace seal
