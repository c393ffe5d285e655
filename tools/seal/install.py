"""Checks that a plain ELF can be sealed, and sorts its bytes into code and data."""

from itertools import pairwise

import numpy as np

from seal import block_map
from seal.errors import SealError
from seal.image import Program
from seal.isa import isa_of
from seal.link_map import LinkMap
from seal.manifest import MAX_SEGMENTS, IvScheme, Kind, Options, Scheme, Segment
from seal.plain_elf import PlainElf
from seal.stream_rule import StreamCode

_SCHEME_SYMBOL = "__seal_scheme_"

Ranges = list[tuple[int, int]]


def recorded_schemes(elf: PlainElf) -> tuple[str | None, str]:
    """The scheme and the IV scheme that the link was asked for."""
    symbol = elf.symbol_starting(_SCHEME_SYMBOL) or ""
    scheme, _, iv = symbol.removeprefix(_SCHEME_SYMBOL).partition("_")
    known = scheme.upper() in Scheme.__members__ and iv.upper() in IvScheme.__members__
    return (scheme, iv) if known else (None, "pc")


def _check_supported(elf: PlainElf) -> None:
    for bits, name in isa_of(elf.machine).unsupported_flags.items():
        if elf.flags & bits:
            raise SealError(f"it uses {name}, which is not supported")
    if not elf.executable:
        raise SealError("it has no code")
    for section in elf.executable:
        load = elf.load_at(section.address, section.end)
        if load.load_address != load.address:
            raise SealError(
                f"section {section.name} holds code that is copied to RAM, which is not supported",
                "sealed code runs only at the address where it is stored; give the section no AT()",
            )
        if section.writable:
            raise SealError(
                f"section {section.name} is both writable and executable, which is not supported",
                "sealed code cannot be written; put code and variables in different sections",
            )


def _without(begin: int, end: int, holes: Ranges) -> Ranges:
    pieces = []
    for hole_begin, hole_end in holes:
        if hole_begin < end and begin < hole_end:
            pieces.append((begin, hole_begin))
            begin = hole_end
    return [(first, last) for first, last in [*pieces, (begin, end)] if first < last]


def _check_apart(segments: list[Segment]) -> None:
    stored = sorted(
        (each for each in segments if each.kind != Kind.RESERVED), key=lambda each: each.address
    )
    for first, second in pairwise(stored):
        if first.end > second.address:
            raise SealError(f"two of its segments are both stored at {second.address:#010x}")


def read_program(
    elf: PlainElf, options: Options, link_map: LinkMap, allow_unsaved_base: bool
) -> Program:
    _check_supported(elf)
    superblocks = np.zeros(0, np.int64)
    if options.scheme == Scheme.STREAM:
        stream = StreamCode(elf, isa_of(elf.machine), link_map)
        superblocks = stream.superblocks(options.iv, allow_unsaved_base)
        code = stream.ranges()
    else:
        code = [(section.address, section.end) for section in elf.executable]
    if not any(begin <= elf.entry < end for begin, end in code):
        raise SealError(f"its entry point {elf.entry:#010x} is not in its code")
    if len(code) + len(elf.loads) > MAX_SEGMENTS:
        raise SealError(
            f"its code and data are in more than {MAX_SEGMENTS} pieces",
            "move data to .rodata; on RISC-V, do without -falign-functions or -ffunction-sections",
        )

    segments = [Segment(Kind.CODE, begin, end - begin) for begin, end in code]
    data = []
    for load in elf.loads:
        stored_end = load.address + len(load.contents)
        kind = Kind.DATA if load.writable else Kind.CONSTANT
        for begin, end in _without(load.address, stored_end, code):
            segments.append(Segment(kind, begin - load.address + load.load_address, end - begin))
            data.append(load.contents[begin - load.address : end - load.address])
        unloaded = stored_end if load.address == load.load_address else load.address
        if (size := load.address + load.memory_bytes - unloaded) > 0:
            segments.append(Segment(Kind.RESERVED, unloaded, size))
    _check_apart(segments)
    plain_code = b"".join(elf.read(begin, end) for begin, end in code)
    return Program(
        elf.machine,
        elf.entry,
        segments,
        plain_code,
        b"".join(data),
        superblocks,
        block_map.pack(elf),
    )
