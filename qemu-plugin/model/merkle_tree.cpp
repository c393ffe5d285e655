// SPDX-License-Identifier: GPL-2.0-or-later
#include "merkle_tree.h"

namespace seal {

MerkleTree::MerkleTree(Hardware &hardware, Shape shape, LineCache &cache, Policy policy)
    : hardware_(hardware), shape_(std::move(shape)), cache_(cache), policy_(policy),
      reads_(hardware.counter(shape_.name + "_reads")),
      writes_(hardware.counter(shape_.name + "_writes")) {
  for (uint64_t nodes = shape_.lowest_nodes;; nodes = divide_up(nodes, shape_.arity)) {
    levels_.push_back(&hardware.allocate(shape_.name + "_level_" + std::to_string(levels_.size()),
                                         nodes, shape_.node_bytes));
    if (nodes <= shape_.most_roots) {
      roots_.resize(nodes);
      return;
    }
  }
}

Digest MerkleTree::entry_in(ConstBytes node, uint32_t child) const {
  Digest digest{};
  std::memcpy(digest.data(), &node[size_t{child % shape_.arity} * shape_.entry_bytes],
              shape_.entry_bytes);
  return digest;
}

void MerkleTree::put_entry(Bytes node, uint32_t child, const Digest &digest) const {
  std::memcpy(&node[size_t{child % shape_.arity} * shape_.entry_bytes], digest.data(),
              shape_.entry_bytes);
}

Digest MerkleTree::as_entry(Digest digest) const {
  std::fill(digest.begin() + shape_.entry_bytes, digest.end(), 0);
  return digest == Digest{} ? Digest{1} : digest;
}

// The same bytes give the same digest, so the host recomputes it only for other bytes.
const Digest &MerkleTree::entry_for(uint32_t level, uint32_t index, ConstBytes node) {
  const LineCache::Key key{this, level, index};
  Digested &last = digested_[(index - (level * kDigestsKept / 8)) % kDigestsKept];
  if (last.key != key || std::memcmp(last.node.data(), node.data(), node.size()) != 0) {
    last.key = key;
    std::ranges::copy(node, last.node.begin());
    last.entry = as_entry(digest(level, index, node));
  }
  return last.entry;
}

// The addresses of all missing nodes are known at once, so their bursts follow each other, lowest
// first. The checks then run downwards from the first trusted digest.
LineCache::Entry &MerkleTree::fetch(uint32_t level, uint32_t index, Arrival &arrival) {
  struct Missing {
    uint32_t level, index;
    Arrival arrival;
  };
  std::array<Missing, 32> missing;
  size_t count = 0;
  const Cycle now = arrival.ready;
  const LineCache::Entry *ancestor = nullptr;
  for (; ancestor == nullptr && level < levels_.size(); index /= shape_.arity) {
    missing[count++] = {level, index,
                        time_arrival(hardware_.bus.read(*hardware_.ram, shape_.node_bytes, now))};
    if (++level < levels_.size())
      ancestor = cache_.find({this, level, index / shape_.arity});
  }
  reads_ += count;

  Cycle trusted = ancestor != nullptr ? std::max(now, ancestor->verified) : now;
  const uint32_t top = missing[count - 1].index;
  Digest expected = ancestor != nullptr ? entry_in(ancestor->bytes, top) : read_root(top, trusted);
  for (;;) {
    const Missing &next = missing[--count];
    trusted = std::max(trusted, next.arrival.verified);
    LineCache::Entry &entry = cache_.insert({this, next.level, next.index});
    const Bytes node = Bytes(entry.bytes).first(shape_.node_bytes);
    if (expected != Digest{}) {
      std::ranges::copy(levels_[next.level]->read(next.index), node.begin());
      decrypt(next.level, next.index, node);
      if (entry_for(next.level, next.index, node) != expected)
        hardware_.violation("wrong tree node above the line", trusted);
    }
    entry.verified = trusted;
    if (count == 0) {
      arrival = {next.arrival.ready, trusted};
      return entry;
    }
    expected = entry_in(node, missing[count - 1].index);
  }
}

MerkleTree::Node MerkleTree::open(uint32_t level, uint32_t index, bool to_change, Cycle now) {
  Arrival arrival{now + policy_.hit_cycles, 0};
  LineCache::Entry *entry = cache_.find({this, level, index});
  if (entry != nullptr)
    arrival.verified = std::max(arrival.ready, entry->verified);
  else
    entry = &fetch(level, index, arrival);
  if (to_change && !std::exchange(entry->dirty, true) && policy_.most_dirty != SIZE_MAX)
    dirty_.push_back(entry->key);
  return {Bytes(entry->bytes).first(shape_.node_bytes), arrival};
}

void MerkleTree::write_back(LineCache::Entry node, Cycle now) {
  const auto [owner, level, index] = node.key;
  std::erase(dirty_, node.key);
  const Bytes bytes = Bytes(node.bytes).first(shape_.node_bytes);
  refresh(bytes);
  const Digest sum = entry_for(level, index, bytes);
  encrypt(level, index, bytes);
  std::ranges::copy(bytes, levels_[level]->write(index).begin());
  ++writes_;

  const Cycle ready = time_departure(now);
  if (level + 1 == levels_.size())
    write_root(index, sum, ready);
  else
    put_entry(open(level + 1, index / shape_.arity, true, now).bytes, index, sum);
  hardware_.bus.write(*hardware_.ram, bytes.size(), now);
}

// Each step dirties at most one node, a level higher, so this ends.
void MerkleTree::settle(Cycle now) {
  for (;;) {
    if (const std::optional<LineCache::Entry> victim = cache_.take_victim(this)) {
      write_back(*victim, now);
    } else if (dirty_.size() > policy_.most_dirty) {
      LineCache::Entry &oldest = *cache_.find(dirty_.front());
      oldest.dirty = false;
      write_back(oldest, now);
    } else if (policy_.keeps_nodes || !cache_.evict_all(this)) {
      return;
    }
  }
}

void MerkleTree::flush(Cycle now) {
  while (cache_.evict_all(this))
    settle(now);
}

std::pair<Digest, Arrival> MerkleTree::entry(uint32_t number, Cycle now) {
  const Node node = open(number / shape_.arity, false, now);
  const Digest digest = entry_in(node.bytes, number);
  settle(now);
  return {digest, node.arrival};
}

void MerkleTree::set_entry(uint32_t number, const Digest &digest, Cycle now) {
  put_entry(open(number / shape_.arity, true, now).bytes, number, as_entry(digest));
  settle(now);
}

std::vector<Bytes> MerkleTree::path(uint32_t index) const {
  std::vector<Bytes> nodes;
  for (const Area *level : levels_) {
    nodes.push_back(level->probe(index));
    index /= shape_.arity;
  }
  return nodes;
}

uint64_t MerkleTree::stored_bytes() const {
  uint64_t bytes = 0;
  for (const Area *level : levels_)
    bytes += level->all().size();
  return bytes;
}

} // namespace seal
