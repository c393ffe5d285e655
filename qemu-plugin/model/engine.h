// SPDX-License-Identifier: GPL-2.0-or-later
// An engine stands between the caches and external memory. It decides what external memory
// holds, checks what comes back, and says how long that takes. Code and data use one interface.
#pragma once

#include "program.h"
#include "units.h"

namespace seal {

// What an engine is built from.
struct Hardware {
  const Settings &settings;
  const Regions &regions;
  Bus &bus;
  AesUnit &aes;
  uint32_t line_bytes;
};

// The bytes of external memory that stand for one block.
struct Footprint {
  Address address;
  Bytes block;
  Bytes signature;
};

class Engine {
public:
  virtual ~Engine() = default;

  // Brings a line on chip, and returns when the core may use it.
  // Throws Stop::violation if external memory was changed.
  virtual Cycle fill(const Region &region, Address line, Bytes plain, Cycle now) = 0;
  // Takes a line off chip. The core does not wait, but later fills may.
  virtual void write_back(const Region &region, Address line, ConstBytes plain, Cycle now) = 0;
  // For whoever probes or changes external memory.
  virtual Footprint footprint(const Region &region, Address address) = 0;
};

std::unique_ptr<Engine> make_no_engine(const Hardware &hardware);
std::unique_ptr<Engine> make_image_engine(const Hardware &hardware, const SealedCode &code);

} // namespace seal
