// SPDX-License-Identifier: GPL-2.0-or-later
// An engine stands between the caches and external memory. It decides what external memory
// holds, checks what comes back, and says how long that takes. Code and data use one interface.
// docs/new-engine.md shows how to write one.
#pragma once

#include "hardware.h"

namespace seal {

struct Arrival {
  Cycle ready;    // when the plain line is on chip
  Cycle verified; // when it is known to be right
};

// The bytes of external memory that stand for one block.
struct Footprint {
  Address address; // of the block's first byte
  Bytes block;
  Bytes signature = {};
  std::vector<Bytes> metadata = {}; // its counters and tree nodes, nearest first
};

struct Cost {
  uint64_t signature_bits = 0;
  uint64_t metadata_bytes = 0; // in external memory, were all of it in use
  uint64_t on_chip_bytes = 0;
};

class Engine {
public:
  virtual ~Engine() = default;

  // Brings a line on chip. One that was never written is zero.
  virtual Arrival fill(const Line &line, Bytes plain, Cycle now) = 0;
  // How much code it fetches at once, if that is more than a line. A fetch then has a group.
  virtual uint32_t group_bytes() const { return 0; }
  // Takes a line off chip. The core does not wait, but later fills may. The loader uses this too.
  virtual void write_back(const Line &line, ConstBytes plain, Cycle now) = 0;
  // Writes back and forgets all cached metadata.
  virtual void flush(Cycle /*now*/) {}
  // For whoever probes or changes external memory. `address` lies in the line.
  virtual Footprint footprint(const Line &line, Address address) = 0;
  virtual Cost cost() const { return {}; }
};

// A static one of these makes a data engine known by name, in the model or in a plugin.
struct Registration {
  using Factory = std::unique_ptr<Engine> (*)(Hardware &);

  Registration(const std::string &name, Factory factory) { known().emplace(name, factory); }
  static std::map<std::string, Factory> &known();
};

template <class Made> std::unique_ptr<Engine> make(Hardware &hardware) {
  return std::make_unique<Made>(hardware);
}

std::unique_ptr<Engine> make_image_engine(Hardware &hardware, const SealedCode &code);

} // namespace seal
