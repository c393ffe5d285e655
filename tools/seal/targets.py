"""The processors that seal knows, by the machine number in an ELF header."""

import struct
from typing import NamedTuple

from seal.errors import SealError


class Target(NamedTuple):
    name: str  # also ends the name of its emulator
    module: str  # in seal.isa


TARGETS = {8: Target("mipsel", "mips"), 243: Target("riscv32", "riscv")}

_ELF_HEADER_BYTES = 52


def elf_machine(file: bytes) -> int:
    """The machine number of a linked ELF file for one of our processors."""
    if not file.startswith(b"\x7fELF"):
        raise SealError("it is not an ELF file")
    if len(file) < _ELF_HEADER_BYTES:
        raise SealError("it is cut short or damaged")
    bits, order, kind, machine = struct.unpack_from("<4xBB10xHH", file)
    if (bits, order) != (1, 1) or machine not in TARGETS:
        names = " or ".join(target.name for target in TARGETS.values())
        raise SealError(f"it was built for another processor than {names}")
    if kind != 2:
        raise SealError("it is not a linked, static program")
    return int(machine)
