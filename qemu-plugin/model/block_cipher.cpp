// SPDX-License-Identifier: GPL-2.0-or-later
#include "block_cipher.h"

namespace seal {
namespace {

enum class Purpose : uint8_t { Content, Signature, Sequence };

// The paper's secure padding function.
AesBlock widen(Address address, Purpose purpose = Purpose::Content, Sequence sequence = {}) {
  AesBlock wide{};
  std::memcpy(wide.data(), &address, sizeof address);
  wide[sizeof address] = static_cast<uint8_t>(purpose);
  const uint64_t number = sequence.value_or(0);
  std::memcpy(&wide[8], &number, sizeof number);
  return wide;
}

using Parts = std::array<AesBlock, 64>; // blocks have at most 1,024 bytes

std::span<AesBlock> widen_parts(Parts &parts, Address address, size_t bytes, Sequence sequence) {
  for (size_t offset = 0; offset < bytes; offset += kAesBytes)
    parts[offset / kAesBytes] = widen(address + offset, Purpose::Content, sequence);
  return std::span(parts).first(bytes / kAesBytes);
}

} // namespace

void BlockCipher::pad(Address address, Bytes bytes, Sequence sequence) const {
  if (!mode_.pads_content)
    return;
  Parts pads;
  pad_(widen_parts(pads, address, bytes.size(), sequence));
  xor_into(bytes, bytes_of(pads));
}

AesBlock BlockCipher::mac(Address address, ConstBytes plain) const {
  if (mode_.mac == Mac::Cbc) {
    AesBlock chain = mask_(widen(address));
    for (size_t offset = 0; offset < plain.size(); offset += kAesBytes) {
      xor_into(chain, plain.subspan(offset));
      chain = signature_(chain);
    }
    return chain;
  }
  Parts room;
  const std::span<AesBlock> parts = widen_parts(room, address, plain.size(), {});
  mask_(parts);
  xor_into(bytes_of(room).first(plain.size()), plain);
  signature_(parts);
  AesBlock sum{};
  for (const AesBlock &part : parts)
    xor_into(sum, part);
  return sum;
}

AesBlock BlockCipher::sign(Address address, ConstBytes plain, Sequence sequence) const {
  AesBlock signature = mac(address, plain);
  if (sequence) // Eq. 9, which leaves the address out
    xor_into(signature, mask_(widen(0, Purpose::Sequence, sequence)));
  if (mode_.pads_signature)
    xor_into(signature, pad_(widen(address, Purpose::Signature, sequence)));
  return signature;
}

// Masks and pads need only the address, so they overlap the memory access. The burst starts at the
// first part that is not cached and runs on to the signature, which covers Figure 7's four cases.
BlockCipher::Times BlockCipher::time(Hardware &hardware, const Fetch &fetch, Cycle start) const {
  const size_t parts = fetch.block_bytes / kAesBytes;
  const int line_shift = std::countr_zero(fetch.line_bytes / kAesBytes);
  const size_t skipped = std::countr_one(fetch.cached) << line_shift;
  const size_t bytes = (parts - skipped + 1) * kAesBytes;
  const Burst burst = hardware.bus.read(fetch.region, bytes, start);

  std::array<Cycle, 64> inputs;
  Times times;
  for (size_t part = 0; part < parts; ++part) {
    const Cycle mask = part == 0 || mode_.mac == Mac::Pmac ? hardware.aes.run(start) : start;
    Cycle plain = start;
    if ((fetch.cached >> (part >> line_shift) & 1) == 0)
      plain = std::max(burst.after((part - skipped + 1) * kAesBytes),
                       mode_.pads_content ? hardware.aes.run(start) : start);
    times.ready[part >> line_shift] = plain;
    inputs[part] = std::max(mask, plain);
  }
  const size_t other_terms = size_t{mode_.pads_signature} + size_t{fetch.sequenced};
  Cycle done = std::max(burst.after(bytes), hardware.aes.run(start, other_terms));
  Cycle chain = 0;
  for (size_t part = 0; part < parts; ++part) {
    chain = hardware.aes.run(mode_.mac == Mac::Cbc ? std::max(inputs[part], chain) : inputs[part]);
    done = std::max(done, chain);
  }
  times.signed_at = done;
  return times;
}

} // namespace seal
