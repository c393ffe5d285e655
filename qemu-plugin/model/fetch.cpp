// SPDX-License-Identifier: GPL-2.0-or-later
#include "fetch.h"

namespace seal {

Fetcher::Fetcher(const Isa &isa, const Program &program, const Memory &memory)
    : isa_(isa), memory_(memory),
      stream_(program.code && program.code->scheme == Scheme::Stream ? &*program.code : nullptr),
      slot_bytes_(stream_ != nullptr && stream_->iv_scheme != IvScheme::Pc ? kIvSlotBytes : 0) {}

const char *Fetcher::fault(Address pc, Address base, uint32_t size) const {
  if (pc % isa_.alignment != 0)
    return "misaligned fetch";
  if (!memory_.executable(pc, size))
    return "fetch outside the code";
  if (streaming() && base > pc)
    return "stream base above the PC";
  if (streaming() && !memory_.executable(base, std::max(slot_bytes_, 1U)))
    return "stream base outside the code";
  return nullptr;
}

Trivium::Wide Fetcher::iv(Address base) const {
  AesBlock stored = stream_->base_iv;
  for (Address i = 0; i < slot_bytes_; ++i)
    stored[i] = memory_.view(base + i, 1)[0];
  return Trivium::integer(stored) + (stream_->iv_scheme == IvScheme::Inline ? 0 : base);
}

uint8_t Fetcher::keystream_byte(Address base, Address offset) {
  auto found = keystreams_.find(base);
  if (found == keystreams_.end())
    found =
        keystreams_.emplace(base, Keystream{{Trivium::integer(stream_->keys.stream), iv(base)}, {}})
            .first;
  auto &[cipher, words] = found->second;
  while (words.size() <= offset / 8)
    words.push_back(cipher.next());
  return words[offset / 8] >> (offset % 8 * 8);
}

uint32_t Fetcher::stored_word(Address pc, Address base) {
  uint32_t word = 0;
  for (Address i = 0; i < sizeof word && memory_.executable(pc + i, 1); ++i) {
    uint32_t byte = memory_.view(pc + i, 1)[0];
    if (streaming())
      byte ^= keystream_byte(base, pc + i - base - slot_bytes_);
    word |= byte << (i * 8);
  }
  return word;
}

Decoded Fetcher::decode(Address pc, Address base) {
  return isa_.decode(in_slot(pc, base) ? isa_.nop : stored_word(pc, base));
}

} // namespace seal
