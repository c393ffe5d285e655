// SPDX-License-Identifier: GPL-2.0-or-later
#include "tamper.h"

#include "stop.h"

#include <sstream>

namespace seal {

Attacker::Attacker(const Settings &settings, Memory &memory) : memory_(memory) {
  for (const std::string &text : settings.all("tamper")) {
    std::istringstream fields(text);
    std::string kind;
    Attack attack{};
    fields >> kind >> attack.cycle >> attack.address;
    const Footprint target = memory.footprint(attack.address);
    if (kind == "splice") {
      fields >> attack.from.emplace();
      const Footprint source = memory.footprint(*attack.from);
      if (source.block.size() != target.block.size() ||
          source.signature.size() != target.signature.size())
        throw Stop::cannot_start("cannot splice " + hex(*attack.from) + " over " +
                                 hex(attack.address) +
                                 ": the two are stored in blocks of different shapes");
    }
    attacks_.insert(
        std::ranges::lower_bound(attacks_, attack.cycle, std::greater(), &Attack::cycle), attack);
  }
}

bool Attacker::strike(Cycle now) {
  const size_t waiting = attacks_.size();
  for (; next() <= now; attacks_.pop_back()) {
    const Attack &attack = attacks_.back();
    const Footprint target = memory_.footprint(attack.address);
    if (attack.from) {
      const Footprint source = memory_.footprint(*attack.from);
      std::ranges::copy(source.block, target.block.begin());
      std::ranges::copy(source.signature, target.signature.begin());
    } else {
      target.block[attack.address - target.address] ^= 1;
    }
  }
  return attacks_.size() != waiting;
}

} // namespace seal
