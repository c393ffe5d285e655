// SPDX-License-Identifier: GPL-2.0-or-later
// The ways in which a run ends. Each is thrown, and caught where the emulator called in.
#pragma once

#include "types.h"

#include <optional>

namespace seal {

struct Stop {
  int status;
  std::string outcome;
  std::string message = {};
  std::optional<Address> address = {};
  Cycle delay = 0; // from the start of the access until a violation is known

  static Stop exit(int status) { return {status & 0xff, "exit"}; }
  static Stop cycle_limit(std::string why) { return {124, "cycle_limit", std::move(why)}; }
  static Stop cannot_start(std::string why) { return {125, "not_started", std::move(why)}; }
  static Stop refused(const std::string &why) {
    return {126, "refused", "the device refused the image: " + why};
  }
  static Stop interrupted() { return {130, "interrupted"}; }
  static Stop illegal(const std::string &what, Address address) {
    return {132, "illegal_instruction", what + " at " + hex(address), address};
  }
  static Stop violation(const std::string &what, Address address) {
    return {135, "integrity_violation", "integrity violation: " + what + " at " + hex(address),
            address};
  }
  static Stop bad_address(const std::string &what, Address address) {
    return {139, "bad_address", what + " at " + hex(address), address};
  }
  static Stop broken_pipe() { return {141, "broken_pipe"}; }
};

} // namespace seal
