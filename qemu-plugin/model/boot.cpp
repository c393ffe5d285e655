// SPDX-License-Identifier: GPL-2.0-or-later
// Puts a loaded program into memory and hands it to the engines, before the clock starts.
#include "block_cipher.h"
#include "memory.h"
#include "stop.h"

namespace seal {

void Memory::check_placement(const Range &range, const char *what) const {
  for (uint64_t address = range.address; address < range.end();) {
    const Region *region = address <= UINT32_MAX ? regions_.find(address) : nullptr;
    if (region == nullptr || region->kind == RegionKind::Device)
      throw Stop::refused(std::string("its ") + what + " segment " + hex(range.address) + "-" +
                          hex(range.end()) + " reaches " + hex(address) +
                          ", outside every memory region of the machine");
    address = region->end();
  }
}

void Memory::place(Address address, ConstBytes bytes) {
  while (!bytes.empty()) {
    const size_t part = std::min<uint64_t>(bytes.size(), regions_.find(address)->end() - address);
    std::ranges::copy(bytes.first(part), view(address, part).begin());
    address += part;
    bytes = bytes.subspan(part);
  }
}

// The emulator translates a line before the core fetches it, so the core's view needs the code
// from the start. This removes the pads of `line` code; `stream` code stays ciphertext.
void Memory::place_code() {
  const BlockCipher cipher(*code_);
  std::vector<uint8_t> block(code_->block_bytes);
  ConstBytes stored = code_->stored;
  for (const Address address : code_->blocks) {
    if (!cipher.open(address, stored, block))
      throw Stop::refused("the code block at " + hex(address) + " has a wrong signature");
    stored = stored.subspan(code_->stored_bytes());
    for (const Range &range : code_->overlapping(address, block.size())) {
      const Address begin = std::max(range.address, address);
      const uint64_t end = std::min(range.end(), address + block.size());
      place(begin, ConstBytes(block).subspan(begin - address, end - begin));
    }
  }
}

void Memory::boot(const Settings &settings, const Program &program) {
  const Hardware hardware{settings, regions_, bus_, aes_, line_bytes_};
  const auto each_cached_line = [&](const Range &range, auto visit) {
    for (uint64_t line = range.address & -line_bytes_; line < range.end(); line += line_bytes_)
      if (const Region &region = *regions_.find(line); !direct(region))
        visit(region, line);
  };

  const bool checks_image = settings.choice("code.engine", {"none", "image"}) == 1;
  settings.choice("data.engine", {"none"});
  if (checks_image && !cached_)
    settings.reject("code.engine",
                    "none on a machine without caches; a cache of one line is a fetch buffer");

  data_engine_ = make_no_engine(hardware);
  for (const Segment &segment : program.segments) {
    check_placement(segment, segment.bytes.empty() ? "run-time" : "loaded");
    place(segment.address, segment.bytes);
  }
  for (const Segment &segment : program.segments)
    if (!segment.bytes.empty())
      each_cached_line(segment, [&](const Region &, Address line) { write_back(line, 0); });

  if (code_ != nullptr) {
    for (const Range &range : code_->ranges)
      check_placement(range, "code");
    place_code();
    code_engine_ = checks_image ? make_image_engine(hardware, *code_) : make_no_engine(hardware);
    for (const Range &range : checks_image ? std::span<const Range>() : code_->ranges)
      each_cached_line(range, [&](const Region &region, Address line) {
        code_engine_->write_back(region, line, view(line, line_bytes_), 0);
      });
  }
  write_backs_ = 0;
  bus_.reset();
  aes_.reset();
}

} // namespace seal
