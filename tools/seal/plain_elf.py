"""A linked program that is not sealed yet."""

import io
from typing import NamedTuple

import numpy as np
from elftools.common.exceptions import ELFError
from elftools.elf.constants import P_FLAGS, SH_FLAGS
from elftools.elf.elffile import ELFFile

from seal.arrays import Addresses
from seal.errors import SealError
from seal.sealed_elf import find_image
from seal.targets import elf_machine

# pyelftools takes tens of microseconds for a symbol, and a program may have a million.
_SYMBOL = np.dtype(
    [
        ("name", "<u4"),
        ("value", "<u4"),
        ("size", "<u4"),
        ("info", "u1"),
        ("other", "u1"),
        ("section", "<u2"),
    ]
)
_NO_TYPE, _FUNCTION = 0, 2
_FIRST_SPECIAL_SECTION = 0xFF00


class Section(NamedTuple):
    name: str
    address: int
    end: int
    writable: bool


class Load(NamedTuple):
    address: int
    load_address: int
    contents: bytes
    memory_bytes: int
    writable: bool


class PlainElf:
    def __init__(self, file: bytes) -> None:
        if find_image(file) is not None:
            raise SealError("it is already sealed")
        self.machine = elf_machine(file)
        self._file = file
        self.executable: list[Section] = []
        self.loads: list[Load] = []
        self.record = self.block_map = b""
        self._symbols = np.zeros(0, _SYMBOL)
        self._names = b""
        try:
            self._parse(ELFFile(io.BytesIO(file)))
        except (ELFError, ValueError, OverflowError) as error:
            raise SealError("it is cut short or damaged") from error

    def _part(self, offset: int, size: int) -> bytes:
        if size and offset + size > len(self._file):
            raise ValueError(offset)
        return self._file[offset : offset + size]

    def _parse(self, elf: ELFFile) -> None:
        self.entry: int = elf["e_entry"]
        self.flags: int = elf["e_flags"]
        for segment in elf.iter_segments("PT_LOAD"):
            contents = self._part(segment["p_offset"], segment["p_filesz"])
            load = Load(
                segment["p_vaddr"],
                segment["p_paddr"],
                contents,
                segment["p_memsz"],
                bool(segment["p_flags"] & P_FLAGS.PF_W),
            )
            if max(load.address + load.memory_bytes, load.load_address + len(contents)) > 1 << 32:
                raise ValueError(load.address)
            self.loads.append(load)
        self.loads.sort()

        code = SH_FLAGS.SHF_ALLOC | SH_FLAGS.SHF_EXECINSTR
        for section in elf.iter_sections():
            flags, address, size = section["sh_flags"], section["sh_addr"], section["sh_size"]
            if flags & code == code and size and section["sh_type"] != "SHT_NOBITS":
                writable = bool(flags & SH_FLAGS.SHF_WRITE)
                self.executable.append(Section(section.name, address, address + size, writable))
            elif section.name == ".seal.record":
                self.record += self._part(section["sh_offset"], size)
            elif section.name == ".seal.blocks":
                self.block_map += self._part(section["sh_offset"], size)
            elif section["sh_type"] == "SHT_SYMTAB":
                self._symbols = np.frombuffer(self._part(section["sh_offset"], size), _SYMBOL)
                names = elf.get_section(section["sh_link"])
                self._names = self._part(names["sh_offset"], names["sh_size"])
        self.executable.sort(key=lambda section: section.address)

    def load_at(self, begin: int, end: int) -> Load:
        for load in self.loads:
            if load.address <= begin and end <= load.address + len(load.contents):
                return load
        raise SealError(f"its code at {begin:#010x} is in no loaded segment")

    def read(self, begin: int, end: int) -> bytes:
        load = self.load_at(begin, end)
        return load.contents[begin - load.address : end - load.address]

    def functions(self) -> Addresses:
        symbols = self._symbols
        defined = (symbols["section"] != 0) & (symbols["section"] < _FIRST_SPECIAL_SECTION)
        chosen = symbols[defined & (symbols["info"] & 15 == _FUNCTION) & (symbols["size"] != 0)]
        return np.sort(chosen["value"].astype(np.int64))

    def _name_at(self, offset: int) -> str:
        return self._names[offset : self._names.find(b"\0", offset)].decode(errors="replace")

    def symbol_starting(self, prefix: str) -> str | None:
        offset = self._names.find(b"\0" + prefix.encode())
        return None if offset < 0 else self._name_at(offset + 1)

    def place(self, address: int) -> str:
        """An address as messages show it: `crc_update+0x14 (0x80001a34)`."""
        symbols = self._symbols
        kinds = symbols["info"] & 15
        usable = (
            (symbols["value"] <= address)
            & (symbols["section"] != 0)
            & (symbols["section"] < _FIRST_SPECIAL_SECTION)
        )
        around = symbols[
            usable
            & (kinds == _FUNCTION)
            & (address - symbols["value"].astype(np.int64) < symbols["size"])
        ]
        candidates = (
            around
            if len(around)
            else symbols[usable & ((kinds == _FUNCTION) | (kinds == _NO_TYPE))]
        )
        for symbol in candidates[np.lexsort((candidates["info"], candidates["value"]))][::-1]:
            name, offset = self._name_at(int(symbol["name"])), address - int(symbol["value"])
            if name and not name.startswith(("$", ".L")):
                return f"{name}{f'+{offset:#x}' if offset else ''} ({address:#010x})"
        return f"{address:#010x}"
