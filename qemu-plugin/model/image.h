// SPDX-License-Identifier: GPL-2.0-or-later
// The device's side of the sealed image format (docs/image-format.md).
#pragma once

#include "program.h"

namespace seal {

using CurveKey = std::array<uint8_t, 32>;

inline constexpr uint32_t kMaxSegments = 4096;

// What a chip would hold in fuses.
struct DeviceKeys {
  CurveKey device_private;
  CurveKey vendor_public;
  uint32_t min_security_counter = 0;
};

bool is_image(ConstBytes file);

// Throws Stop::refused unless the vendor signed this image for this device and ISA.
Program open_image(ConstBytes image, const DeviceKeys &keys, uint16_t elf_machine);

} // namespace seal
