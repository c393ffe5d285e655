"""RV32, with or without compressed instructions."""

import numpy as np

from seal.arrays import Addresses, Halves, Mask, Words
from seal.isa import Code, Decoded, Isa

_MRET = 0x30200073
_MEPC, _STREAM_BASE = 0x341, 0x7C0

# For each format, the instruction bits that make up the offset, from its bit 1 up to its sign.
_JAL = (21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 20, 12, 13, 14, 15, 16, 17, 18, 19, 31)
_BRANCH = (8, 9, 10, 11, 25, 26, 27, 28, 29, 30, 7, 31)
_SHORT_JUMP = (3, 4, 5, 11, 2, 7, 6, 9, 10, 8, 12)
_SHORT_BRANCH = (3, 4, 10, 11, 2, 5, 6, 12)


def _offsets(words: Words, layout: tuple[int, ...]) -> Addresses:
    value = np.zeros(len(words), np.uint32)
    for place, bit in enumerate(layout, 1):
        value |= (words >> bit & 1) << place
    sign = 1 << len(layout)
    return (value.astype(np.int64) ^ sign) - sign


def _of_interest(halves: Halves) -> Mask:
    """Which halfwords could open a jump, a branch, an auipc or a system instruction."""
    found: Mask = (
        (halves & 0x63 == 0x63)
        | (halves & 0x7F == 0x17)
        | (halves & 0x6003 == 0x2001)
        | (halves & 0xC003 == 0xC001)
        | (halves & 0xE07F == 0x8002)
    )
    return found


def _instruction_starts(halves: Halves, begins: Addresses) -> Mask:
    """A halfword that cannot open a long instruction ends one, so starts alternate after it."""
    certain = np.roll(halves & 3 != 3, 1)
    certain[begins] = True
    latest = np.arange(len(halves), dtype=np.int32)
    latest *= certain
    np.maximum.accumulate(latest, out=latest)
    latest &= 1
    starts: Mask = latest == 0
    starts[1::2] ^= True
    return starts


def _decode(code: Code) -> Decoded:
    halves = code.contents.view("<u2")
    picks = np.flatnonzero(_of_interest(halves) & _instruction_starts(halves, code.offsets // 2))
    words = halves[picks] | halves.take(picks + 1, mode="clip").astype(np.uint32) << 16
    addresses = code.addresses_of(picks * 2)
    opcode, short = (words & 0x7F).astype(np.uint8), (words & 0xE003).astype(np.uint16)

    jal, jalr = opcode == 0x6F, opcode == 0x67
    short_jump = short & 0x6003 == 0x2001
    short_jalr = (words & 0xE07F == 0x8002) & (words & 0x0F80 != 0)
    stops = np.concatenate(
        [addresses[jal | jalr | (words == _MRET)] + 4, addresses[short_jump | short_jalr] + 2]
    )

    formats = (
        (jal, _JAL),
        (opcode == 0x63, _BRANCH),
        (short_jump, _SHORT_JUMP),
        (short & 0xC003 == 0xC001, _SHORT_BRANCH),
    )
    sources = [addresses[chosen] for chosen, _ in formats]
    offsets = [_offsets(words[chosen], layout) for chosen, layout in formats]
    pairs = np.flatnonzero((opcode[:-1] == 0x17) & jalr[1:] & (np.diff(picks) == 2))  # auipc, jalr
    pairs = pairs[words[pairs] >> 7 & 31 == words[pairs + 1] >> 15 & 31]
    sources.append(addresses[pairs])
    offsets.append(
        (words[pairs] & 0xFFFFF000).astype(np.int64) + (words[pairs + 1].view(np.int32) >> 20)
    )
    source, offset = np.concatenate(sources), np.concatenate(offsets)
    target = (source + offset) & 0xFFFFFFFF
    # A call to an undefined weak function is linked to itself or to 0, and never taken. Real jumps
    # to themselves are in the record.
    real = (offset != 0) & (target != 0)

    # csrrs and csrrc with a zero operand only read.
    writes_csr = (
        (opcode == 0x73)
        & (words & 0x3000 != 0)
        & ((words & 0x3000 == 0x1000) | (words & 0xF8000 != 0))
    )
    written = words[writes_csr] >> 20
    return Decoded(
        stops,
        source[real],
        target[real],
        addresses[writes_csr][written == _MEPC],
        _STREAM_BASE in written,
    )


ISA = Isa(
    alignment=2,
    nops=(b"\x13\0\0\0", b"\x01\0"),
    linker_fill=bytes(2),
    unsupported_flags={0x6: "a hard-float ABI", 0x8: "RV32E"},
    stream_base_register="CSR 0x7c0",
    decode=_decode,
)
