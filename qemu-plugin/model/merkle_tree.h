// SPDX-License-Identifier: GPL-2.0-or-later
// A cached tree of digests in external memory, which three of the engines build on.
//
// Each node's digest is an entry of its parent, and the top nodes' digests are the roots. A cached
// node is trusted, so a check climbs only to the first cached ancestor, and an update changes only
// the cached node; its parent follows when it is written back. What the lowest nodes hold is up to
// the engine.
//
// A real loader would write the whole tree. Here a zero entry stands for a child that is all zero,
// so only what a program touches is ever computed; the fetch and its check cost the same time.
#pragma once

#include "engine.h"
#include "sha256.h"

#include <deque>

namespace seal {

using Digest = AesBlock; // of which `entry_bytes` count

class MerkleTree {
public:
  struct Shape {
    std::string name;
    uint32_t node_bytes, entry_bytes, arity;
    uint64_t lowest_nodes;
    uint64_t most_roots = 1;
  };
  struct Policy {
    Cycle hit_cycles = 0;
    size_t most_dirty = SIZE_MAX; // 0 writes every change through to the root
    bool keeps_nodes = true;      // false empties the cache after each access
  };
  struct Node {
    Bytes bytes; // valid until the tree or its cache is next used
    Arrival arrival;
  };

  MerkleTree(Hardware &hardware, Shape shape, LineCache &cache, Policy policy);
  virtual ~MerkleTree() = default;

  // A lowest node. Call settle() when done with it.
  Node open(uint32_t index, bool to_change, Cycle now) { return open(0, index, to_change, now); }
  void settle(Cycle now);
  void flush(Cycle now);

  // For trees whose lowest nodes hold one digest for each line. Both settle.
  std::pair<Digest, Arrival> entry(uint32_t number, Cycle now);
  void set_entry(uint32_t number, const Digest &digest, Cycle now);
  // Cuts a digest to the size of an entry, and keeps it from being zero.
  Digest as_entry(Digest digest) const;

  std::vector<Bytes> path(uint32_t index) const;
  uint64_t stored_bytes() const;
  uint64_t root_bytes() const { return roots_.size() * shape_.entry_bytes; }

protected:
  // Must depend on its arguments alone.
  virtual Digest digest(uint32_t level, uint32_t index, ConstBytes node) = 0;
  // When a node that arrives in this burst is plain, and when its digest is known.
  virtual Arrival time_arrival(const Burst &burst) = 0;
  // When the digest of a node that leaves is known.
  virtual Cycle time_departure(Cycle now) = 0;
  // Between the cached and the stored form. `refresh` may change the node before its digest is
  // taken.
  virtual void refresh(Bytes /*node*/) {}
  virtual void encrypt(uint32_t /*level*/, uint32_t /*index*/, Bytes /*node*/) {}
  virtual void decrypt(uint32_t /*level*/, uint32_t /*index*/, Bytes /*node*/) {}
  // Roots are on chip, unless these say otherwise.
  virtual Digest read_root(uint32_t index, Cycle & /*when*/) { return roots_[index]; }
  virtual void write_root(uint32_t index, const Digest &digest, Cycle /*now*/) {
    roots_[index] = digest;
  }

  uint32_t node_bytes() const { return shape_.node_bytes; }

  Hardware &hardware_;

private:
  struct Digested {
    LineCache::Key key;
    std::array<uint8_t, LineCache::kLongestLine> node;
    Digest entry;
  };
  static constexpr size_t kDigestsKept = 8192;

  const Digest &entry_for(uint32_t level, uint32_t index, ConstBytes node);
  Node open(uint32_t level, uint32_t index, bool to_change, Cycle now);
  LineCache::Entry &fetch(uint32_t level, uint32_t index, Arrival &arrival);
  void write_back(LineCache::Entry node, Cycle now);
  Digest entry_in(ConstBytes node, uint32_t child) const;
  void put_entry(Bytes node, uint32_t child, const Digest &digest) const;

  Shape shape_;
  LineCache &cache_;
  Policy policy_;
  std::vector<Area *> levels_;
  std::vector<Digest> roots_;
  std::vector<Digested> digested_{kDigestsKept}; // the host's, not the chip's
  std::deque<LineCache::Key> dirty_;             // oldest first; kept only under a limit
  uint64_t &reads_, &writes_;
};

// One whose digests are SHA-256, from the hash unit.
class HashTree : public MerkleTree {
public:
  using MerkleTree::MerkleTree;

  static Digest hash_of(ConstBytes bytes) { return load<Digest>(sha256({bytes})); }

private:
  Digest digest(uint32_t /*level*/, uint32_t /*index*/, ConstBytes node) override {
    return hash_of(node);
  }
  Arrival time_arrival(const Burst &burst) override {
    return {burst.after(node_bytes()), hardware_.hash.run(burst.after(node_bytes()))};
  }
  Cycle time_departure(Cycle now) override { return hardware_.hash.run(now); }
};

} // namespace seal
