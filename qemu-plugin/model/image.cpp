// SPDX-License-Identifier: GPL-2.0-or-later
#include "image.h"

#include "sha256.h"
#include "stop.h"

#include <bit>
#include <nettle/ctr.h>
#include <nettle/curve25519.h>
#include <nettle/eddsa.h>
#include <nettle/hkdf.h>
#include <nettle/hmac.h>
#include <nettle/nettle-meta.h>
#include <nettle/nist-keywrap.h>
#include <string_view>

namespace seal {
namespace {

constexpr std::string_view kMagic{"SEALIMG\0", 8};
constexpr uint16_t kFormatVersion = 1;
constexpr std::string_view kWrapLabel = "sealcc program keys";

struct Header {
  std::array<char, 8> magic;
  uint16_t version;
  uint16_t elf_machine;
  uint32_t entry;
  uint8_t scheme;
  uint8_t iv_scheme;
  uint8_t mac;
  uint8_t integrity_only;
  uint16_t block_bytes;
  uint16_t signature_bytes;
  uint32_t segment_count;
  uint32_t body_bytes;
  AesBlock base_iv;
  Sha256 build_id;
  CurveKey ephemeral_key;
  std::array<uint8_t, sizeof(ProgramKeys) + 8> wrapped_keys;
  Sha256 body_digest;
  uint32_t security_counter;
};
static_assert(sizeof(Header) == 252);

enum SegmentKind : uint8_t { kCode = 1, kData, kReserved, kConstant };

struct SegmentEntry {
  uint32_t kind;
  uint32_t address;
  uint32_t size;
};

void require(bool holds, const char *otherwise) {
  if (!holds)
    throw Stop::refused(otherwise);
}

ConstBytes take(ConstBytes &rest, uint64_t size) {
  require(size <= rest.size(), "it is cut short or damaged");
  const ConstBytes taken = rest.first(size);
  rest = rest.subspan(size);
  return taken;
}

Sha256 wrapping_key(const CurveKey &ephemeral, const CurveKey &device_private) {
  CurveKey shared;
  curve25519_mul(shared.data(), device_private.data(), ephemeral.data());
  std::array<CurveKey, 2> salt{ephemeral};
  curve25519_mul_g(salt[1].data(), device_private.data());

  const nettle_mac &hmac = nettle_hmac_sha256;
  hmac_sha256_ctx context;
  Sha256 key;
  hmac_sha256_set_key(&context, sizeof salt, bytes_of(salt).data());
  hkdf_extract(&context, hmac.update, hmac.digest, key.size(), shared.size(), shared.data(),
               key.data());
  hmac_sha256_set_key(&context, key.size(), key.data());
  hkdf_expand(&context, hmac.update, hmac.digest, key.size(), kWrapLabel.size(),
              reinterpret_cast<const uint8_t *>(kWrapLabel.data()), key.size(), key.data());
  return key;
}

ProgramKeys unwrap_keys(const Header &header, const CurveKey &device_private) {
  std::array<uint8_t, 8> standard_iv;
  standard_iv.fill(0xa6);
  aes256_ctx cipher;
  aes256_set_decrypt_key(&cipher, wrapping_key(header.ephemeral_key, device_private).data());
  ProgramKeys keys{};
  require(aes256_keyunwrap(&cipher, standard_iv.data(), sizeof keys, bytes_of(keys).data(),
                           header.wrapped_keys.data()) != 0,
          "it was sealed for another device key");
  return keys;
}

SealedCode read_options(const Header &header) {
  require((header.scheme == 1 || header.scheme == 2) && header.iv_scheme <= 2 && header.mac <= 2 &&
              header.integrity_only <= 1 &&
              header.signature_bytes == signature_bytes(static_cast<Mac>(header.mac)) &&
              std::has_single_bit(header.block_bytes) && header.block_bytes >= kAesBytes &&
              header.block_bytes <= 1024,
          "its manifest asks for options that this device lacks");
  SealedCode code{.scheme = static_cast<Scheme>(header.scheme)};
  code.iv_scheme = static_cast<IvScheme>(header.iv_scheme);
  code.mac = static_cast<Mac>(header.mac);
  code.integrity_only = header.integrity_only != 0;
  code.block_bytes = header.block_bytes;
  code.base_iv = header.base_iv;
  return code;
}

// Lays the blocks out as external memory holds them, each followed by its signature.
void take_code(SealedCode &code, ConstBytes &body) {
  require(!code.ranges.empty(), "it has no code");
  uint64_t next = 0;
  for (const Range &range : code.ranges) {
    next = std::max<uint64_t>(next, range.address & -code.block_bytes);
    for (; next < range.end(); next += code.block_bytes) {
      require(code.blocks.size() * code.block_bytes < body.size(), "it is cut short or damaged");
      code.blocks.push_back(next);
    }
  }
  ConstBytes blocks = take(body, code.blocks.size() * code.block_bytes);
  ConstBytes signatures = take(body, code.blocks.size() * signature_bytes(code.mac));
  while (!blocks.empty()) {
    std::ranges::copy(take(blocks, code.block_bytes), std::back_inserter(code.stored));
    std::ranges::copy(take(signatures, signature_bytes(code.mac)), std::back_inserter(code.stored));
  }
}

std::vector<uint8_t> decrypt_data(const AesBlock &key, ConstBytes ciphertext) {
  std::vector<uint8_t> plain(ciphertext.size());
  AesBlock counter{};
  ctr_crypt(&Aes(key).context(), nettle_aes128.encrypt, kAesBytes, counter.data(), plain.size(),
            plain.data(), ciphertext.data());
  return plain;
}

Program read_segments(ConstBytes table, SealedCode code, ConstBytes body) {
  std::vector<SegmentEntry> others;
  while (!table.empty()) {
    const auto entry = load<SegmentEntry>(take(table, sizeof(SegmentEntry)));
    const Range range{entry.address, entry.size};
    require(entry.kind >= kCode && entry.kind <= kConstant && range.size != 0 &&
                range.end() <= uint64_t{1} << 32,
            "its manifest has a bad segment");
    if (entry.kind != kCode) {
      others.push_back(entry);
      continue;
    }
    require(code.ranges.empty() || code.ranges.back().end() <= range.address,
            "its code segments are out of order");
    code.ranges.push_back(range);
  }
  take_code(code, body);

  Program program;
  const std::vector<uint8_t> data = decrypt_data(code.keys.data, body);
  ConstBytes rest = data;
  for (const SegmentEntry &entry : others) {
    const ConstBytes bytes = take(rest, entry.kind == kReserved ? 0 : entry.size);
    program.segments.push_back(
        {{entry.address, entry.size}, {bytes.begin(), bytes.end()}, entry.kind == kConstant});
  }
  program.block_map.assign(rest.begin(), rest.end());
  program.code = std::move(code);
  return program;
}

} // namespace

bool is_image(ConstBytes file) {
  return file.size() >= kMagic.size() && std::ranges::equal(file.first(kMagic.size()), kMagic);
}

Program open_image(ConstBytes image, const DeviceKeys &keys, uint16_t elf_machine) {
  ConstBytes rest = image;
  const auto header = load<Header>(take(rest, sizeof(Header)));
  require(is_image(image), "it has no manifest");
  require(header.version == kFormatVersion, "its format version is unknown to this device");
  require(header.segment_count <= kMaxSegments, "its manifest has too many segments");
  const ConstBytes table = take(rest, uint64_t{header.segment_count} * sizeof(SegmentEntry));
  const Sha256 digest = sha256({image.first(sizeof header + table.size())});
  require(ed25519_sha512_verify(keys.vendor_public.data(), digest.size(), digest.data(),
                                take(rest, ED25519_SIGNATURE_SIZE).data()) != 0,
          "this vendor key did not sign its manifest, or the manifest was changed");

  const ConstBytes body = take(rest, header.body_bytes);
  require(sha256({body}) == header.body_digest, "its code or data was changed after signing");
  require(header.elf_machine == elf_machine, "it was built for another processor");
  if (header.security_counter < keys.min_security_counter)
    throw Stop::refused("its security counter is " + std::to_string(header.security_counter) +
                        ", below the device's minimum of " +
                        std::to_string(keys.min_security_counter));
  SealedCode code = read_options(header);
  code.keys = unwrap_keys(header, keys.device_private);
  Program program = read_segments(table, std::move(code), body);
  program.entry = header.entry;
  return program;
}

} // namespace seal
