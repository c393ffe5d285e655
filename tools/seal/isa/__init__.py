"""What the signer needs to know of an instruction set. Each module here defines one ISA."""

import importlib
from collections.abc import Callable
from typing import NamedTuple

from seal.arrays import Addresses, Bytes, Mask
from seal.targets import TARGETS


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
    # Takes the code, the address of each `alignment` bytes of it, and which of them begin a range.
    decode: Callable[[Bytes, Addresses, Mask], Decoded]


def isa_of(elf_machine: int) -> Isa:
    isa: Isa = importlib.import_module(f"seal.isa.{TARGETS[elf_machine].module}").ISA
    return isa
