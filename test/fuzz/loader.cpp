// Gives any bytes to the device as a plain program, as a sealed one, and as one that the vendor
// signed as it is. Without the last, no change to a manifest would get past its signature.
#include "memory.h"
#include "sha256.h"
#include "stop.h"
#include "support.h"

namespace seal {
namespace {

// From docs/image-format.md.
constexpr size_t kSegmentCountAt = 24, kBodyBytesAt = 28, kBodyDigestAt = 216, kSegmentsAt = 252;
constexpr size_t kSegmentBytes = 12;

bool sign(Bytes image, const DeviceKeys &keys) {
  if (image.size() < kSegmentsAt)
    return false;
  const size_t manifest = kSegmentsAt + (kSegmentBytes * load<uint32_t>(image, kSegmentCountAt));
  const size_t body = manifest + ED25519_SIGNATURE_SIZE;
  if (body > image.size())
    return false;
  const size_t body_bytes =
      std::min<size_t>(load<uint32_t>(image, kBodyBytesAt), image.size() - body);
  std::ranges::copy(sha256({image.subspan(body, body_bytes)}), &image[kBodyDigestAt]);
  const Sha256 digest = sha256({image.first(manifest)});
  CurveKey vendor_private;
  vendor_private.fill(1);
  ed25519_sha512_sign(keys.vendor_public.data(), vendor_private.data(), digest.size(),
                      digest.data(), &image[manifest]);
  return true;
}

template <class Load> void boot(Load load_program) {
  static const Settings settings = test_machine({{"regions.ram.size", "1048576"}});
  try {
    const Program program = load_program();
    Clock clock;
    const Memory memory(settings, program, clock);
  } catch (const Stop &stop) {
    if (stop.outcome != "refused")
      std::abort();
  }
}

} // namespace
} // namespace seal

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  using namespace seal;
  static const DeviceKeys keys = stored_keys();
  std::vector<uint8_t> file(data, data + size);
  boot([&] { return load_plain(file, EM_MIPS); });
  boot([&] { return load_sealed(file, keys, EM_MIPS); });
  if (is_image(file) && sign(file, keys))
    boot([&] { return load_sealed(file, keys, EM_MIPS); });
  return 0;
}
