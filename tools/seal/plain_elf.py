"""A linked program that is not sealed yet."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from seal.arrays import Addresses
from seal.errors import SealError, printable
from seal.manifest import MAGIC, MAX_SEGMENTS
from seal.sealed_elf import HEADER, LOAD, WRITE, find_image, program_headers
from seal.targets import elf_machine

MAX_PROGRAM_BYTES = 256 << 20

# pyelftools takes longer to import than a megabyte takes to seal.
_SECTION_HEADER = struct.Struct("<10I")
_SYMBOL_TABLE, _NO_BITS = 2, 8
_WRITABLE, _LOADED_CODE = 1, 6
_IN_FIRST_SECTION = 0xFFFF
_MAX_SECTIONS = 1 << 20
_MAX_NAME_BYTES = 4096  # of a longer one, messages show this much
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


class _SectionHeader(NamedTuple):
    name: int
    kind: int
    flags: int
    address: int
    offset: int
    size: int
    link: int


def _damaged() -> SealError:
    return SealError("it is cut short or damaged")


def _string_at(strings: bytes, offset: int) -> str:
    return strings[offset : offset + _MAX_NAME_BYTES].partition(b"\0")[0].decode(errors="replace")


class PlainElf:
    def __init__(self, file: bytes) -> None:
        if file.startswith(MAGIC) or find_image(file) is not None:
            raise SealError("it is already sealed")
        self.machine = elf_machine(file)
        self._file = file
        header = HEADER.unpack_from(file)
        self.entry: int = header[4]
        self.flags: int = header[7]
        self.loads = self._read_loads()
        self.executable: list[Section] = []
        self.record = self.block_map = b""
        self._symbols = np.zeros(0, _SYMBOL)
        self._names = b""
        if header[6]:
            self._read_sections(header[6], *header[11:])

    def _part(self, offset: int, size: int) -> bytes:
        if size and offset + size > len(self._file):
            raise _damaged()
        return self._file[offset : offset + size]

    def _read_loads(self) -> list[Load]:
        headers = [header for header in program_headers(self._file) if header[0] == LOAD]
        if len(headers) > MAX_SEGMENTS:
            raise SealError(f"it has {len(headers)} segments, and the limit is {MAX_SEGMENTS}")
        if (size := sum(header[4] for header in headers)) > MAX_PROGRAM_BYTES:
            raise SealError(
                f"it has {size} bytes of code and data, and the limit is {MAX_PROGRAM_BYTES}"
            )
        loads = []
        for _, offset, address, load_address, size, memory_bytes, flags, _ in headers:
            if size > memory_bytes or max(address + memory_bytes, load_address + size) > 1 << 32:
                raise _damaged()
            contents = self._part(offset, size)
            loads.append(Load(address, load_address, contents, memory_bytes, bool(flags & WRITE)))
        return sorted(loads)

    def _section_headers(self, table: int, count: int) -> list[_SectionHeader]:
        entries = _SECTION_HEADER.iter_unpack(self._part(table, count * _SECTION_HEADER.size))
        return [_SectionHeader(*entry[:7]) for entry in entries]

    def _read_sections(self, table: int, entry_bytes: int, count: int, names_index: int) -> None:
        (first,) = self._section_headers(table, 1)  # it holds what the ELF header has no room for
        if (count := count or first.size) > _MAX_SECTIONS:
            raise SealError(f"it has {count} sections, and the limit is {_MAX_SECTIONS}")
        headers = self._section_headers(table, count)

        def contents(index: int) -> bytes:
            if index >= count or entry_bytes != _SECTION_HEADER.size:
                raise _damaged()
            return self._part(headers[index].offset, headers[index].size)

        names = contents(first.link if names_index == _IN_FIRST_SECTION else names_index)

        def joined(name: bytes) -> bytes:
            chosen = [n for n, each in enumerate(headers) if names.startswith(name, each.name)]
            if sum(headers[index].size for index in chosen) > len(self._file):
                raise _damaged()
            return b"".join(map(contents, chosen))

        self.record, self.block_map = joined(b".seal.record\0"), joined(b".seal.blocks\0")
        for name, kind, flags, address, _, size, _ in headers:
            if flags & _LOADED_CODE == _LOADED_CODE and size and kind != _NO_BITS:
                writable = bool(flags & _WRITABLE)
                section = Section(
                    printable(_string_at(names, name)), address, address + size, writable
                )
                self.executable.append(section)
            if len(self.executable) > MAX_SEGMENTS:
                raise SealError(f"its code is in more than {MAX_SEGMENTS} sections")
        self.executable.sort(key=lambda section: section.address)
        for index in [n for n, each in enumerate(headers) if each.kind == _SYMBOL_TABLE][:1]:
            if headers[index].size % _SYMBOL.itemsize:
                raise _damaged()
            self._symbols = np.frombuffer(contents(index), _SYMBOL)
            self._names = contents(headers[index].link)

    def load_at(self, begin: int, end: int) -> Load:
        for load in self.loads:
            if load.address <= begin and end <= load.address + len(load.contents):
                return load
        raise SealError(f"its code at {begin:#010x} is in no loaded segment")

    def read(self, begin: int, end: int) -> bytes:
        load = self.load_at(begin, end)
        return load.contents[begin - load.address : end - load.address]

    def _functions(self) -> np.ndarray[tuple[int, ...], np.dtype[np.void]]:
        symbols = self._symbols
        defined = (symbols["section"] != 0) & (symbols["section"] < _FIRST_SPECIAL_SECTION)
        return symbols.compress(
            defined & (symbols["info"] & 15 == _FUNCTION) & (symbols["size"] != 0)
        )

    def functions(self) -> Addresses:
        return np.sort(self._functions()["value"].astype(np.int64))

    def functions_at(self, addresses: Addresses) -> Iterator[tuple[str | None, int]]:
        """For each address, the function that it is in and how far."""
        functions = np.sort(self._functions(), order="value")
        before = functions["value"].searchsorted(addresses, "right") - 1
        for address, index in zip(addresses.tolist(), before.tolist(), strict=True):
            name, begin, size = functions[index].item()[:3] if index >= 0 else (0, 0, 0)
            yield (self._name_at(name), address - begin) if address - begin < size else (None, 0)

    def _name_at(self, offset: int) -> str:
        return _string_at(self._names, offset)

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
                return f"{printable(name)}{f'+{offset:#x}' if offset else ''} ({address:#010x})"
        return f"{address:#010x}"
