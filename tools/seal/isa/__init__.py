"""What the signer needs to know of an instruction set. Each module here defines one ISA."""

import importlib
from collections.abc import Callable
from typing import NamedTuple

from seal.arrays import Addresses, Bytes
from seal.targets import TARGETS


class Code(NamedTuple):
    """Ranges of code, joined."""

    contents: Bytes
    offsets: Addresses  # where each range begins in the contents
    begins: Addresses  # and in memory

    def addresses_of(self, offsets: Addresses) -> Addresses:
        shifts = self.begins - self.offsets
        addresses: Addresses = offsets + shifts[self.offsets.searchsorted(offsets, "right") - 1]
        return addresses

    def offsets_of(self, addresses: Addresses) -> Addresses:
        return Code(self.contents, self.begins, self.offsets).addresses_of(addresses)


class Decoded(NamedTuple):
    stops: Addresses  # the ends of instructions that never go on to the next
    sources: Addresses  # direct transfers
    targets: Addresses  # and where they go
    sets_trap_pc: Addresses
    sets_stream_base: bool


class Isa(NamedTuple):
    alignment: int
    nops: tuple[bytes, ...]
    linker_fill: bytes
    unsupported_flags: dict[int, str]  # bits of e_flags
    stream_base_register: str
    decode: Callable[[Code], Decoded]


def isa_of(elf_machine: int) -> Isa:
    isa: Isa = importlib.import_module(f"seal.isa.{TARGETS[elf_machine].module}").ISA
    return isa
