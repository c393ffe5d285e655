// The options that decide how fast code runs under `stream`, and which libraries go with them.
#pragma once

#include "Support.h"

#include <optional>

namespace seal {

class Tuning {
public:
  /// Takes the option, if it is one of Usage.
  bool read(llvm::StringRef Argument);
  static constexpr llvm::StringLiteral Usage =
      "-fseal-superblocks=MODE, -fseal-tune=MACHINE, -fseal-profile=FILE and -fseal-no-block-map";

  /// Whether a build without -fseal has work for the plugin.
  bool needsPlugin() const;
  Arguments pluginOptions(bool ForStream) const;
  /// What follows `stream` in the name of the libraries. scripts/build-runtime reads it back.
  std::string librarySuffix() const;

  /// Empty unless a link is to compile the hot parts of the C library again with this profile.
  llvm::StringRef libraryProfile() const { return ForSize ? llvm::StringRef() : Profile; }
  Arguments signerOptions() const;

  bool ForSize = false; ///< At -Os or -Oz.

private:
  /// The machine's costs, as `seal costs` prints them; empty for the plugin's own.
  llvm::StringRef costs() const;

  std::string Superblocks = "grow";
  std::string Machine = "default";
  std::string Profile;
  bool BlockMap = true;
  mutable std::optional<std::string> Costs;
};

} // namespace seal
