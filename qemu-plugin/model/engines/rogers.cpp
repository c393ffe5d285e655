// SPDX-License-Identifier: GPL-2.0-or-later
// Rogers and Milenković's data protection (section 3.2), with its weaknesses.
//
// A static block is signed like code. A dynamic one has a sequence number too. The MAC of a page's
// sequence numbers is its root, and the XOR of all page roots stays on chip. A page is what 4 KiB
// hold of blocks with their signatures: 85 single blocks, or 51 double ones.
#include "block_cipher.h"

#include <bitset>
#include <unordered_map>

namespace seal {
namespace {

constexpr uint32_t kLineBytes = 32, kMajorBytes = 7, kMostSequenceBytes = 6 * kLineBytes;

// A line of sequence numbers: 16 that wrap at 16 bits, or a major one and 25 bytes under it.
struct SequenceFormat {
  bool split;

  uint32_t per_line() const { return split ? kLineBytes - kMajorBytes : kLineBytes / 2; }
  uint32_t offset(uint32_t slot) const {
    return split ? kMajorBytes + (slot % per_line()) : 2 * (slot % per_line());
  }
  uint64_t get(ConstBytes line, uint32_t slot) const {
    return split ? load<uint64_t>(line) << 8 | line[offset(slot)]
                 : load<uint16_t>(line, offset(slot));
  }
  // Returns whether the major number stepped, which changes every number of the line.
  bool step(Bytes line, uint32_t slot) const {
    if (++line[offset(slot)] != 0)
      return false;
    if (!split) {
      ++line[offset(slot) + 1];
      return false;
    }
    const uint64_t major = load<uint64_t>(line) + 1;
    std::ranges::fill(line, 0);
    std::memcpy(line.data(), &major, kMajorBytes);
    return true;
  }
};

class RogersEngine final : public Engine {
public:
  explicit RogersEngine(Hardware &hardware)
      : hardware_(hardware), encrypts_(hardware.settings.flag("rogers.confidentiality")),
        cipher_(hardware.random(), hardware.random(), hardware.random(),
                {Mac::Pmac, encrypts_, encrypts_}),
        block_bytes_(
            hardware.settings.power_of_two("rogers.block", kLineBytes, 2 * uint64_t{kLineBytes})),
        blocks_per_page_(kPageBytes / (block_bytes_ + kAesBytes)),
        format_{hardware.settings.choice("rogers.sequence_numbers", {"wrap", "split"}) == 1},
        lines_per_page_(divide_up(blocks_per_page_, format_.per_line())),
        signed_bytes_(divide_up(((lines_per_page_ - 1) * kLineBytes) +
                                    format_.offset(blocks_per_page_ - 1) + 1,
                                kAesBytes) *
                      kAesBytes),
        block_count_(hardware.lines / (block_bytes_ / kLineBytes)),
        page_count_(divide_up(block_count_, blocks_per_page_)),
        blocks_(hardware.allocate("blocks", block_count_, block_bytes_ + kAesBytes)),
        sequences_(hardware.allocate("sequence_numbers", uint64_t{page_count_} * lines_per_page_,
                                     kLineBytes)),
        roots_(hardware.allocate("page_roots", page_count_, kAesBytes)),
        cache_(hardware.share_of_data_cache("rogers.cache_percent"), kLineBytes, 4),
        tlb_entries_(std::max<uint64_t>(hardware.settings.number("tlb.entries", 0, 65536), 1)),
        translation_cycles_(hardware.settings.number("data.translation_cycles", 0, 1000)),
        sequence_misses_(hardware.counter("rogers.sequence_misses")),
        root_checks_(hardware.counter("rogers.root_checks")),
        overflows_(hardware.counter("rogers.overflows")) {
    hardware.require_line_bytes(kLineBytes);
  }

  Arrival fill(const Line &line, Bytes plain, Cycle now) override {
    const Block block = block_of(line);
    Sequence sequence;
    if (block.dynamic) {
      if (!enter_page(block.page, now).used[block.slot]) {
        std::ranges::fill(plain, 0);
        return {now, now};
      }
      sequence = format_.get(sequence_line(block, now).bytes, block.slot);
    }
    if (line.reuse(block_bytes_ == kLineBytes && blocks_.passed(block.number))) {
      const Arrival arrival = time_read(block, line.address, 0, now);
      write_victims(now);
      return arrival;
    }
    const Arrival arrival = read(block, sequence, line.address, filled_, now);
    blocks_.note_passed(block.number);
    std::memcpy(plain.data(), &filled_[line.address - block.address], kLineBytes);
    if (const Address other = line.address ^ kLineBytes; block_bytes_ != kLineBytes)
      hardware_.neighbours.offer(other,
                                 ConstBytes(filled_).subspan(other - block.address, kLineBytes));
    write_victims(now);
    return arrival;
  }

  void write_back(const Line &line, ConstBytes plain, Cycle now) override {
    const Block block = block_of(line);
    Page *page = block.dynamic ? &enter_page(block.page, now) : nullptr;
    LineCache::Entry *numbers = block.dynamic ? &sequence_line(block, now) : nullptr;
    const auto sequence = [&] {
      return block.dynamic ? Sequence(format_.get(numbers->bytes, block.slot)) : Sequence();
    };

    // A double block is signed whole. The loader writes a static one's first line first.
    Plain contents{};
    if (block_bytes_ != kLineBytes &&
        (block.dynamic ? page->used[block.slot] : line.address != block.address)) {
      const Address other = line.address ^ kLineBytes;
      if (const ConstBytes cached = hardware_.neighbours.cached(other); !cached.empty())
        std::ranges::copy(cached, &contents[other - block.address]);
      else
        now = read(block, sequence(), other, contents, now).ready;
    }
    std::ranges::copy(plain, &contents[line.address - block.address]);

    if (block.dynamic) {
      page->used[block.slot] = true;
      step_sequence(block, *page, *numbers, now);
    }
    write(block, sequence(), contents, now, block.dynamic ? kRootOperations : 0);
    write_victims(now);
  }

  void flush(Cycle now) override {
    cache_.evict_all(this);
    write_victims(now);
    while (!tlb_.empty())
      leave_oldest_page(now);
  }

  Footprint footprint(const Line &line, Address /*address*/) override {
    const Block block = block_of(line);
    const Bytes stored = blocks_.probe(block.number);
    Footprint footprint{block.address, stored.first(block_bytes_), stored.last(kAesBytes)};
    if (block.dynamic)
      footprint.metadata = {sequences_.probe(sequence_index(block)), roots_.probe(block.page)};
    return footprint;
  }

  Cost cost() const override {
    return {kAesBytes * 8,
            (uint64_t{block_count_} * kAesBytes) + sequences_.all().size() + roots_.all().size(),
            cache_.size() + (tlb_entries_ * (kAesBytes + divide_up(blocks_per_page_, 8))) +
                kAesBytes};
  }

private:
  // One mask, and the MACs of the sequence numbers before and after.
  static constexpr size_t kRootOperations = 3;
  using Plain = std::array<uint8_t, size_t{2} * kLineBytes>;

  struct Block {
    const Region &region;
    Address address;
    uint32_t number, page, slot;
    bool dynamic;
  };
  struct Page {
    std::bitset<128> used; // part of the page table, which the paper trusts
    AesBlock root{};       // valid while the page is in the TLB
    bool in_tlb = false;
    bool root_changed = false;
  };

  Block block_of(const Line &line) const {
    const uint32_t number = line.index / (block_bytes_ / kLineBytes);
    return {line.region,
            line.address & -block_bytes_,
            number,
            number / blocks_per_page_,
            number % blocks_per_page_,
            hardware_.page_contents(line.address) == Contents::Variables};
  }
  uint32_t sequence_index(const Block &block) const {
    return (block.page * lines_per_page_) + (block.slot / format_.per_line());
  }
  // Sequence numbers are signed at addresses of their own, which no block can have.
  static Address sequence_address(uint32_t index) { return (index * kLineBytes) | 1; }

  Arrival time_read(const Block &block, Address wanted, uint64_t on_chip, Cycle now) {
    const BlockCipher::Times times =
        cipher_.time(hardware_, {block.region, block_bytes_, kLineBytes, on_chip, block.dynamic},
                     now + translation_cycles_);
    return {times.ready[(wanted - block.address) / kLineBytes], times.signed_at + 1};
  }

  Arrival read(const Block &block, Sequence sequence, Address wanted, Plain &contents, Cycle now) {
    uint64_t on_chip = 0;
    for (Address offset = 0; offset < block_bytes_; offset += kLineBytes) {
      const Address line = block.address + offset;
      const ConstBytes cached = line == wanted ? ConstBytes() : hardware_.neighbours.cached(line);
      std::ranges::copy(cached.empty() ? blocks_.read(block.number, offset, kLineBytes) : cached,
                        &contents[offset]);
      if (cached.empty())
        cipher_.pad(line, Bytes(contents).subspan(offset, kLineBytes), sequence);
      else
        on_chip |= 1U << (offset / kLineBytes);
    }
    const Arrival arrival = time_read(block, wanted, on_chip, now);
    if (!std::ranges::equal(
            cipher_.sign(block.address, ConstBytes(contents).first(block_bytes_), sequence),
            blocks_.read(block.number, block_bytes_, kAesBytes)))
      hardware_.violation("wrong signature on the block", arrival.verified);
    return arrival;
  }

  // The paper counts the operations as if none needed another's result, and so does this.
  void write(const Block &block, Sequence sequence, const Plain &contents, Cycle now,
             size_t other_operations) {
    const Bytes stored = blocks_.write(block.number);
    const ConstBytes plain = ConstBytes(contents).first(block_bytes_);
    std::ranges::copy(plain, stored.begin());
    cipher_.pad(block.address, stored.first(block_bytes_), sequence);
    std::ranges::copy(cipher_.sign(block.address, plain, sequence), &stored[block_bytes_]);
    const size_t parts = block_bytes_ / kAesBytes;
    const size_t operations =
        (2 * parts) + size_t{block.dynamic} + (encrypts_ ? parts + 1 : 0) + other_operations;
    hardware_.bus.write(block.region, stored.size(), hardware_.aes.run(now, operations));
  }

  void step_sequence(const Block &block, Page &page, LineCache::Entry &numbers, Cycle now) {
    const uint32_t index = sequence_index(block);
    const size_t size = std::min<size_t>(
        kLineBytes, signed_bytes_ - (size_t{index % lines_per_page_} * kLineBytes));
    const auto before = numbers.bytes;
    const bool overflowed = format_.step(Bytes(numbers.bytes).first(kLineBytes), block.slot);
    numbers.dirty = page.root_changed = true;
    for (const ConstBytes version : {ConstBytes(before), ConstBytes(numbers.bytes)}) {
      const AesBlock part = cipher_.mac(sequence_address(index), version.first(size));
      xor_into(page.root, part);
      xor_into(program_root_, part);
    }
    overflows_ += overflowed ? 1 : 0;
    const uint32_t first = block.slot - (block.slot % format_.per_line());
    for (uint32_t slot = first; overflowed && slot < first + format_.per_line(); ++slot) {
      if (slot == block.slot || !page.used[slot])
        continue;
      const Block other = block_of(
          hardware_.line_number((block.number - block.slot + slot) * (block_bytes_ / kLineBytes)));
      Plain contents;
      now = read(other, format_.get(before, slot), other.address, contents, now).verified;
      write(other, format_.get(numbers.bytes, slot), contents, now, 0);
    }
  }

  // A miss fetches from the page's first line that is not cached to its last, and checks the root.
  LineCache::Entry &sequence_line(const Block &block, Cycle &now) {
    const uint32_t wanted = sequence_index(block), first = block.page * lines_per_page_;
    if (LineCache::Entry *entry = cache_.find({this, 0, wanted}))
      return *entry;
    std::array<uint8_t, kMostSequenceBytes> all;
    std::vector<uint32_t> missing;
    missing.reserve(lines_per_page_);
    for (uint32_t index = first; index < first + lines_per_page_; ++index) {
      const LineCache::Entry *entry = cache_.find({this, 0, index});
      std::memcpy(&all[size_t{index - first} * kLineBytes],
                  entry != nullptr ? entry->bytes.data() : sequences_.read(index).data(),
                  kLineBytes);
      if (entry == nullptr)
        missing.push_back(index);
    }
    const size_t bytes = size_t{missing.back() - missing.front() + 1} * kLineBytes,
                 parts = signed_bytes_ / kAesBytes;
    const Cycle arrived = hardware_.bus.read(*hardware_.ram, bytes, now).after(bytes);
    const Cycle others = hardware_.aes.run(now, (2 * parts) - 1);
    now = std::max(others, hardware_.aes.run(arrived));
    ++sequence_misses_;
    if (cipher_.mac(sequence_address(first), ConstBytes(all).first(signed_bytes_)) !=
        pages_[block.page].root)
      hardware_.violation("wrong sequence numbers for the block", now);

    std::erase(missing, wanted);
    missing.push_back(wanted); // last, so that it stays
    LineCache::Entry *entry = nullptr;
    for (const uint32_t index : missing) {
      entry = &cache_.insert({this, 0, index});
      std::memcpy(entry->bytes.data(), &all[size_t{index - first} * kLineBytes], kLineBytes);
    }
    return *entry;
  }

  void write_victims(Cycle now) {
    while (const std::optional<LineCache::Entry> victim = cache_.take_victim(this)) {
      std::memcpy(sequences_.write(victim->key.index).data(), victim->bytes.data(), kLineBytes);
      hardware_.bus.write(*hardware_.ram, kLineBytes, now);
    }
  }

  Page &enter_page(uint32_t number, Cycle &now) {
    const auto [place, is_new] = pages_.try_emplace(number);
    Page &page = place->second;
    if (page.in_tlb)
      return page;
    if (is_new)
      allocate(number, page, now);
    else
      check_roots(number, page, now);
    if (tlb_.size() == tlb_entries_)
      leave_oldest_page(now);
    tlb_.push_back(number);
    page.in_tlb = true;
    return page;
  }

  void allocate(uint32_t number, Page &page, Cycle &now) {
    allocated_.emplace_back(number, &page);
    for (uint32_t index = 0; index < lines_per_page_; ++index)
      std::ranges::fill(sequences_.write((number * lines_per_page_) + index), 0);
    page.root = cipher_.mac(sequence_address(number * lines_per_page_),
                            std::vector<uint8_t>(signed_bytes_));
    page.root_changed = true;
    xor_into(program_root_, page.root);
    hardware_.bus.write(*hardware_.ram, size_t{lines_per_page_} * kLineBytes, now);
    now = hardware_.aes.run(now, 2 * signed_bytes_ / kAesBytes);
  }

  void check_roots(uint32_t number, Page &page, Cycle &now) {
    unsigned __int128 sum = 0;
    for (const auto &[other, state] : allocated_)
      sum ^= load<unsigned __int128>(state->in_tlb ? ConstBytes(state->root) : roots_.read(other));
    const size_t bytes = (pages_.size() - tlb_.size()) * kAesBytes;
    now = hardware_.bus.read(*hardware_.ram, bytes, now).after(bytes);
    ++root_checks_;
    if (sum != load<unsigned __int128>(program_root_))
      hardware_.violation("wrong page roots for the block", now);
    page.root = load<AesBlock>(roots_.read(number));
  }

  void leave_oldest_page(Cycle now) {
    Page &page = pages_[tlb_.front()];
    if (std::exchange(page.root_changed, false)) {
      std::ranges::copy(page.root, roots_.write(tlb_.front()).begin());
      hardware_.bus.write(*hardware_.ram, kAesBytes + divide_up(blocks_per_page_, 8), now);
    }
    page.in_tlb = false;
    tlb_.pop_front();
  }

  Hardware &hardware_;
  bool encrypts_;
  BlockCipher cipher_;
  uint32_t block_bytes_, blocks_per_page_;
  SequenceFormat format_;
  uint32_t lines_per_page_; // of sequence numbers
  size_t signed_bytes_;     // of those lines
  uint32_t block_count_, page_count_;
  Area &blocks_, &sequences_, &roots_;
  LineCache cache_;
  Plain filled_{};
  std::unordered_map<uint32_t, Page> pages_;
  std::vector<std::pair<uint32_t, const Page *>> allocated_; // the same, quicker to go through
  std::deque<uint32_t> tlb_;
  size_t tlb_entries_;
  AesBlock program_root_{};
  Cycle translation_cycles_;
  uint64_t &sequence_misses_, &root_checks_, &overflows_;
};

const Registration registration("rogers", make<RogersEngine>);

} // namespace
} // namespace seal
