// SPDX-License-Identifier: GPL-2.0-or-later
#include "tamper.h"

#include "stop.h"

#include <sstream>

namespace seal {

Attacker::Attacker(const Settings &settings, Memory &memory) : memory_(memory) {
  for (const std::string &text : settings.all("tamper")) {
    Attack attack;
    std::istringstream(text) >> attack.kind >> attack.cycle >> attack.address >> attack.from >>
        attack.on_metadata >> attack.pick;
    const size_t block_bytes = memory.footprint(attack.address).block.size();
    if (attack.kind == "splice" && memory.footprint(attack.from).block.size() != block_bytes)
      throw Stop::cannot_start("cannot splice " + hex(attack.from) + " over " +
                               hex(attack.address) +
                               ": the two are stored in blocks of different sizes");
    if (attack.kind == "replay" && !memory.has_caches())
      throw Stop::cannot_start("a replay waits for write-backs, and this machine has no caches");
    waiting_.insert(
        std::ranges::lower_bound(waiting_, attack.cycle, std::greater(), &Attack::cycle), attack);
    planned_ = true;
  }
}

std::vector<Bytes> Attacker::targets(const Attack &attack, Address address) const {
  const Footprint footprint = memory_.footprint(address);
  std::vector<Bytes> pieces;
  if (!attack.on_metadata)
    pieces.push_back(footprint.block);
  if (!footprint.signature.empty())
    pieces.push_back(footprint.signature);
  if (attack.on_metadata || attack.kind == "replay")
    pieces.insert(pieces.end(), footprint.metadata.begin(), footprint.metadata.end());
  if (attack.on_metadata && !pieces.empty())
    return {pieces[attack.pick % pieces.size()]};
  return pieces;
}

void Attacker::overwrite(Bytes target, ConstBytes with) {
  for (size_t i = 0; i < std::min(target.size(), with.size()); ++i) {
    if (std::exchange(target[i], with[i]) != with[i]) {
      memory_.off_chip().hardware.watch.add(&target[i]);
      ++changed_bytes_;
    }
  }
}

void Attacker::spoof(const Attack &attack) {
  const std::vector<Bytes> pieces = targets(attack, attack.address);
  if (pieces.empty())
    return;
  const size_t bit = attack.on_metadata
                         ? attack.pick / 256 % (pieces[0].size() * 8)
                         : size_t{attack.address - memory_.footprint(attack.address).address} * 8;
  uint8_t flipped = pieces[0][bit / 8] ^ (1 << (bit % 8));
  overwrite(pieces[0].subspan(bit / 8, 1), bytes_of(flipped));
}

void Attacker::splice(const Attack &attack) {
  const std::vector<Bytes> to = targets(attack, attack.address),
                           from = targets(attack, attack.from);
  for (size_t i = 0; i < std::min(to.size(), from.size()); ++i)
    overwrite(to[i], from[i]);
}

// Metadata caches are emptied, or an engine that never checks its tree would pass.
void Attacker::follow_write_back(Address line, Cycle now) {
  for (auto replay = replays_.begin(); replay != replays_.end();) {
    if ((replay->attack.address & -memory_.line_bytes()) != line) {
      ++replay;
      continue;
    }
    memory_.off_chip().flush_metadata(now);
    const std::vector<Bytes> pieces = targets(replay->attack, replay->attack.address);
    if (replay->kept.empty()) {
      for (const Bytes piece : pieces)
        replay->kept.emplace_back(piece.begin(), piece.end());
      ++replay;
      continue;
    }
    for (size_t i = 0; i < pieces.size(); ++i)
      overwrite(pieces[i], replay->kept[i]);
    replay = replays_.erase(replay);
  }
}

bool Attacker::strike(Cycle now) {
  const size_t before = waiting_.size();
  for (; next() <= now; waiting_.pop_back()) {
    const Attack &attack = waiting_.back();
    if (attack.kind == "replay") {
      replays_.push_back({attack, {}});
      memory_.off_chip().after_write_back = [this](Address line, Cycle when) {
        follow_write_back(line, when);
      };
      continue;
    }
    if (attack.on_metadata)
      memory_.off_chip().flush_metadata(now);
    attack.kind == "splice" ? splice(attack) : spoof(attack);
  }
  return waiting_.size() != before;
}

void Attacker::report(Report &report) const {
  if (!planned_)
    return;
  report.count("attack.changed_bytes", changed_bytes_);
  report.count("attack.fetched", memory_.off_chip().hardware.watch.fetched() ? 1 : 0);
}

} // namespace seal
