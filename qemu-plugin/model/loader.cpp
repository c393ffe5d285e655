// SPDX-License-Identifier: GPL-2.0-or-later
#include "loader.h"

#include "stop.h"

#include <elf.h>

namespace seal {
namespace {

constexpr uint32_t kImageSegment = 0x6c616573; // "seal"
constexpr uint64_t kMaxProgramBytes = 256 << 20;

class ElfFile {
public:
  ElfFile(ConstBytes file, uint16_t machine) : file_(file) {
    if (file.size() < SELFMAG || std::memcmp(file.data(), ELFMAG, SELFMAG) != 0)
      throw Stop::refused("it is not an ELF file");
    header_ = load<Elf32_Ehdr>(part(0, sizeof header_));
    if (header_.e_ident[EI_CLASS] != ELFCLASS32 || header_.e_ident[EI_DATA] != ELFDATA2LSB ||
        header_.e_machine != machine)
      throw Stop::refused("it was built for another processor");
    if (header_.e_type != ET_EXEC || header_.e_phentsize != sizeof(Elf32_Phdr))
      throw Stop::refused("it is not a linked program");
    for (uint64_t i = 0; i < header_.e_phnum; ++i)
      segments_.push_back(
          load<Elf32_Phdr>(part(header_.e_phoff + (i * sizeof(Elf32_Phdr)), sizeof(Elf32_Phdr))));
  }

  Address entry() const { return header_.e_entry; }
  const std::vector<Elf32_Phdr> &segments() const { return segments_; }
  ConstBytes contents(const Elf32_Phdr &segment) const {
    return part(segment.p_offset, segment.p_filesz);
  }
  const Elf32_Phdr *image() const {
    const auto found = std::ranges::find(segments_, kImageSegment, &Elf32_Phdr::p_type);
    return found == segments_.end() ? nullptr : &*found;
  }

private:
  ConstBytes part(uint64_t offset, uint64_t size) const {
    if (offset + size > file_.size())
      throw Stop::refused("it is cut short or damaged");
    return file_.subspan(offset, size);
  }

  ConstBytes file_;
  Elf32_Ehdr header_{};
  std::vector<Elf32_Phdr> segments_;
};

// Segments may share bytes of the file, so its size alone bounds nothing.
void check_limits(const ElfFile &elf) {
  uint64_t count = 0, bytes = 0;
  for (const Elf32_Phdr &segment : elf.segments()) {
    count += segment.p_type == PT_LOAD ? 1 : 0;
    bytes += segment.p_type == PT_LOAD ? segment.p_filesz : 0;
  }
  if (count > kMaxSegments || bytes > kMaxProgramBytes)
    throw Stop::refused("it has " + std::to_string(bytes) + " bytes in " + std::to_string(count) +
                        " segments, and the limits are " + std::to_string(kMaxProgramBytes) +
                        " and " + std::to_string(kMaxSegments));
}

} // namespace

Program load_sealed(ConstBytes file, const DeviceKeys &keys, uint16_t elf_machine) {
  if (is_image(file))
    return open_image(file, keys, elf_machine);
  const ElfFile elf(file, elf_machine);
  if (elf.image() == nullptr)
    throw Stop::refused("it is not sealed");
  Program program = open_image(elf.contents(*elf.image()), keys, elf_machine);
  if (program.entry != elf.entry())
    throw Stop::refused("its entry point was changed after signing");
  return program;
}

Program load_plain(ConstBytes file, uint16_t elf_machine) {
  if (is_image(file) || ElfFile(file, elf_machine).image() != nullptr)
    throw Stop::refused("it is sealed, and --unprotected runs plain programs only");
  const ElfFile elf(file, elf_machine);
  check_limits(elf);
  Program program;
  program.entry = elf.entry();
  for (const Elf32_Phdr &segment : elf.segments()) {
    if (segment.p_type != PT_LOAD)
      continue;
    const ConstBytes bytes = elf.contents(segment);
    if (!bytes.empty())
      program.segments.push_back({{segment.p_paddr, bytes.size()}, {bytes.begin(), bytes.end()}});
    if (segment.p_memsz != 0)
      program.segments.push_back({{segment.p_vaddr, segment.p_memsz}, {}});
  }
  return program;
}

} // namespace seal
