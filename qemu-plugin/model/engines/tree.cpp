// SPDX-License-Identifier: GPL-2.0-or-later
// Our default: a tree of counters, in which lines and nodes are sealed alike.
//
// Each is stored with a 64-bit AES-GCM tag, whose nonce is its place and its counter. The counter
// is in the node above, and those of the top nodes are on chip. An old copy fails under a newer
// counter. A counter is a byte of its own under a major counter that a node's 32 children share.
// When the byte overflows, the major counter steps and all 32 are sealed again, so no nonce
// repeats.
//
// A cached node is trusted, and keeps its parent cached. So a check climbs only to the first cached
// ancestor, and a node that is written back never waits for its own counter.
#include "gcm.h"

namespace seal {
namespace {

constexpr uint32_t kArity = 32;

struct Node {
  uint64_t major = 0; // 48 bits of it are used, which last for centuries of write-backs
  std::array<uint8_t, kArity> minors{};

  // 0 until the child is first written.
  uint64_t counter(uint32_t child) const { return major << 8 | minors[child % kArity]; }
};

// Level 0 is the lines.
struct Place {
  uint32_t level, index;

  Place parent() const { return {level + 1, index / kArity}; }
  Gcm::Nonce nonce(uint64_t counter) const {
    return {index, static_cast<uint32_t>(counter),
            static_cast<uint32_t>(counter >> 32) | level << 24};
  }
};

struct Slot {
  Node node;
  Arrival arrival{};
  Place place{}; // at level 0 while the slot is free
  Slot *parent = nullptr;
  uint32_t cached_children = 0;
  bool dirty = false, used = false;
};

class TreeEngine final : public Engine {
public:
  explicit TreeEngine(Hardware &hardware)
      : hardware_(hardware), gcm_(hardware.random()), timing_(hardware.settings),
        checks_(hardware.settings.flag("tree.check")), reads_(hardware.counter("tree.node_reads")),
        writes_(hardware.counter("tree.node_writes")),
        overflows_(hardware.counter("tree.overflows")) {
    add_level("lines", hardware.lines, hardware.line_bytes);
    while (levels_.size() == 1 || levels_.back().count > kArity)
      add_level("tree.node_level_" + std::to_string(levels_.size() - 1),
                divide_up(levels_.back().count, kArity), sizeof(Node));
    const uint64_t bytes = hardware.share_of_data_cache("tree.cache_percent") +
                           hardware.settings.number("tree.cache_bytes", 0, 64 << 20);
    // The root takes one node's room, and a whole path must fit.
    slots_.resize(std::max(bytes / sizeof(Node), levels_.size()) - 1);
  }

  Arrival fill(const Line &line, Bytes plain, Cycle now) override {
    const Slot &above = open(Place{0, line.index}.parent(), now);
    const Arrival arrival = time_read(line.region, plain.size(), true, above.arrival, now);
    if (!line.reuse(levels_[0].area.passed(line.index)))
      read({0, line.index}, above.node.counter(line.index), plain, arrival.verified);
    write_victims();
    return arrival;
  }

  // A miss knows its victim at once, so the victim is sealed while the fill has the bus.
  void write_back(const Line &line, ConstBytes plain, Cycle now) override {
    const Place place{0, line.index};
    now = std::min(now, hardware_.victim_chosen);
    Slot &above = open(place.parent(), now);
    write_victims();
    step(above, place, now);
    write(place, above.node.counter(line.index), plain);
    time_write(line.region, plain.size(), true, above.arrival, now);
  }

  void flush(Cycle now) override {
    for (uint32_t level = 1; level < levels_.size(); ++level)
      for (Slot &slot : slots_)
        if (slot.place.level == level)
          evict(slot, now);
    write_victims();
    if (now == 0) // the loader's time does not count
      timing_.reset();
  }

  Footprint footprint(const Line &line, Address /*address*/) override {
    const Bytes stored = levels_[0].area.probe(line.index);
    Footprint footprint{line.address, stored.first(hardware_.line_bytes),
                        stored.last(Gcm::kTagBytes)};
    for (Place place = Place{0, line.index}.parent(); place.level < levels_.size();
         place = place.parent())
      footprint.metadata.push_back(levels_[place.level].area.probe(place.index));
    return footprint;
  }

  Cost cost() const override {
    uint64_t stored = 0;
    for (const Level &level : levels_)
      stored += level.area.all().size();
    return {Gcm::kTagBytes * 8, stored - (uint64_t{hardware_.lines} * hardware_.line_bytes),
            (slots_.size() + 1) * sizeof(Node)};
  }

private:
  struct Level {
    Area &area;
    uint32_t count;
    SparseArray<Slot *> cached; // the host's way to search a fully associative cache
  };
  struct Victim {
    Arrival counter;
    Cycle since;
  };

  void add_level(const std::string &name, uint32_t count, size_t bytes) {
    levels_.push_back({hardware_.allocate(name, count, bytes + Gcm::kTagBytes), count,
                       SparseArray<Slot *>(levels_.empty() ? 1 : count)});
  }

  Slot &open(Place place, Cycle now) {
    Slot *slot = place.level == levels_.size() ? &root_ : levels_[place.level].cached[place.index];
    if (slot == nullptr)
      return fetch(place, now);
    slot->used = true;
    return *slot;
  }

  // The addresses of all missing nodes are known at once. Their bursts follow each other from the
  // top, so that each one's mask is made while it arrives.
  Slot &fetch(Place place, Cycle now) {
    Slot &parent = open(place.parent(), now);
    ++parent.cached_children;
    Slot &slot = oldest_slot();
    evict(slot, now);
    slot = {.arrival = time_read(*hardware_.ram, sizeof(Node), false, parent.arrival, now),
            .place = place,
            .parent = &parent,
            .used = true};
    read(place, parent.node.counter(place.index), bytes_of(slot.node), slot.arrival.verified);
    levels_[place.level].cached[place.index] = &slot;
    ++reads_;
    return slot;
  }

  // By second chance: the hand passes over a node that was used since it last came by.
  Slot &oldest_slot() {
    for (;;) {
      hand_ = hand_ + 1 == slots_.size() ? 0 : hand_ + 1;
      if (Slot &slot = slots_[hand_]; !std::exchange(slot.used, false) && slot.cached_children == 0)
        return slot;
    }
  }

  void evict(Slot &slot, Cycle now) {
    if (slot.place.level == 0)
      return;
    Slot &parent = *slot.parent;
    if (slot.dirty) {
      step(parent, slot.place, now);
      write(slot.place, parent.node.counter(slot.place.index), bytes_of(slot.node));
      victims_.push_back({parent.arrival, now});
      ++writes_;
    }
    --parent.cached_children;
    levels_[slot.place.level].cached[slot.place.index] = nullptr;
    slot.place = {};
  }

  // Like lines, nodes wait in the write buffer until the reads have had the bus.
  void write_victims() {
    for (; !victims_.empty(); victims_.pop_back())
      time_write(*hardware_.ram, sizeof(Node), false, victims_.back().counter,
                 victims_.back().since);
  }

  void step(Slot &slot, Place child, Cycle now) {
    slot.dirty = true;
    if (uint8_t &minor = slot.node.minors[child.index % kArity]; minor != UINT8_MAX) [[likely]]
      ++minor;
    else
      step_major(slot, child, now);
  }

  // Each child is written while the next is read. A cached node is sealed when it leaves.
  void step_major(Slot &slot, Place written, Cycle now) {
    const Node old = std::exchange(slot.node, {slot.node.major + 1});
    const Level &level = levels_[written.level];
    const bool of_lines = written.level == 0;
    const uint32_t first = written.index - (written.index % kArity);
    std::vector<uint8_t> plain(level.area.record_bytes() - Gcm::kTagBytes);
    std::optional<std::pair<const Region *, Cycle>> waiting;
    const auto write_waiting = [&] {
      if (waiting)
        time_write(*waiting->first, plain.size(), of_lines, slot.arrival, waiting->second);
    };
    for (Place place{written.level, first}; place.index < std::min(first + kArity, level.count);
         ++place.index) {
      if (place.index == written.index)
        continue;
      if (!of_lines && level.cached[place.index] != nullptr) {
        level.cached[place.index]->dirty = true;
        continue;
      }
      const Region &region = of_lines ? hardware_.line_number(place.index).region : *hardware_.ram;
      now = std::max(now, hardware_.bus.free_at());
      const Cycle verified = time_read(region, plain.size(), of_lines, slot.arrival, now).verified;
      read(place, old.counter(place.index), plain, verified);
      write(place, slot.node.counter(place.index), plain);
      write_waiting();
      waiting = {&region, verified};
    }
    write_waiting();
    ++overflows_;
  }

  void read(Place place, uint64_t counter, Bytes plain, Cycle when) {
    Area &area = levels_[place.level].area;
    const bool is_line = place.level == 0;
    if (counter == 0)
      std::ranges::fill(plain, 0);
    else if (!is_line && (!checks_ || area.passed(place.index)))
      std::memcpy(plain.data(), area.read(place.index).data(), sizeof(Node));
    else if (!gcm_.open(place.nonce(counter), is_line, area.read(place.index), plain))
      hardware_.violation(is_line ? "wrong tag on the line" : "wrong tree node above the line",
                          when);
    if (checks_) // or else the counter, and with it the verdict, may change unseen
      area.note_passed(place.index);
  }

  void write(Place place, uint64_t counter, ConstBytes plain) {
    gcm_.seal(place.nonce(counter), place.level == 0, plain,
              levels_[place.level].area.write(place.index));
  }

  // The burst does not wait for its counter, but the pads and the mask do.
  Arrival time_read(const Region &region, size_t bytes, bool encrypted, const Arrival &counter,
                    Cycle now) {
    const Burst burst =
        hardware_.bus.read(region, bytes + Gcm::kTagBytes, now + timing_.translation_cycles);
    const Cycle nonce = std::max(now, counter.ready), last = burst.after(bytes);
    const Cycle pads = hardware_.aes.run(nonce, encrypted ? bytes / kAesBytes : 0);
    const Cycle verified =
        timing_.verified(timing_.hashed(bytes, burst.after(kAesBytes), last),
                         hardware_.aes.run(nonce), burst.after(bytes + Gcm::kTagBytes));
    return {encrypted ? std::max(pads, last) : last, std::max(verified, counter.verified)};
  }

  // Nothing leaves under an unchecked counter, whose pad could be one that was used before.
  void time_write(const Region &region, size_t bytes, bool encrypted, const Arrival &counter,
                  Cycle now) {
    const Cycle nonce = std::max(now, counter.ready);
    const Cycle stored = hardware_.aes.run(nonce, encrypted ? bytes / kAesBytes : 0);
    const Cycle tag = std::max(timing_.hashed(bytes, stored, stored), hardware_.aes.run(nonce));
    hardware_.bus.write(region, bytes + Gcm::kTagBytes, std::max(tag, counter.verified));
  }

  Hardware &hardware_;
  Gcm gcm_;
  GcmTiming timing_;
  bool checks_;
  std::vector<Level> levels_;
  Slot root_;
  std::vector<Slot> slots_;
  size_t hand_ = 0;
  std::vector<Victim> victims_;
  uint64_t &reads_, &writes_, &overflows_;
};

const Registration registration("tree", make<TreeEngine>);

} // namespace
} // namespace seal
