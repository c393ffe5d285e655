// SPDX-License-Identifier: GPL-2.0-or-later
// Puts a loaded program into memory and hands it to the engines, before the clock starts.
#include "code_cipher.h"
#include "memory.h"
#include "stop.h"

#include <set>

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
  CodeCipher cipher(*code_);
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
  for (const char *key : {"code.engine", "data.engine"})
    if (!cached_ && code_ != nullptr && settings.text(key) != "none")
      settings.reject(key, "none on a machine without caches");

  // In order and once each, so that an engine sees the lines of a long block one after another.
  std::set<Address> data_lines, code_lines;
  const auto add_lines = [&](const Range &range, std::set<Address> &lines) {
    for (uint64_t line = range.address & -line_bytes_; line < range.end(); line += line_bytes_)
      if (!direct(*regions_.find(line)))
        lines.insert(lines.end(), line);
  };
  for (const Segment &segment : program.segments) {
    check_placement(segment, segment.bytes.empty() ? "run-time" : "loaded");
    place(segment.address, segment.bytes);
    if (!segment.bytes.empty())
      add_lines(segment, data_lines);
  }
  if (code_ != nullptr) {
    for (const Range &range : code_->ranges) {
      check_placement(range, "code");
      if (!off_chip_.code_in_place())
        add_lines(range, off_chip_.code_apart() ? code_lines : data_lines);
    }
    place_code();
  }

  for (const Address line : data_lines)
    off_chip_.install(Stream::Data, line, data_of(line));
  for (const Address line : code_lines)
    off_chip_.install(Stream::Code, line, view(line, line_bytes_));
  off_chip_.start();
}

} // namespace seal
