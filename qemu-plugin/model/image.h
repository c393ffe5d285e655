// SPDX-License-Identifier: GPL-2.0-or-later
// The device's side of the sealed image format (docs/image-format.md).
#pragma once

#include "program.h"

namespace seal {

using CurveKey = std::array<uint8_t, 32>;

struct DeviceKeys {
  CurveKey device_private;
  CurveKey vendor_public;
};

// Throws Stop::refused unless the vendor signed this image for this device and ISA.
Program open_image(ConstBytes image, const DeviceKeys &keys, uint16_t elf_machine);

} // namespace seal
