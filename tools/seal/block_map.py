"""The block map, which ties addresses to the compiler's names for blocks.

A sealed file carries it packed, after its data and under the same key, so that a profile needs no
plain ELF.
"""

import struct
import zlib
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from seal.errors import SealError
from seal.plain_elf import PlainElf

_ENTRY = np.dtype([("address", "<u4"), ("block", "<u4"), ("function", "<u8")])
_HEADER = struct.Struct("<III")  # bytes of code, entries, functions
_KIND_BITS = 8


class Kind(IntEnum):
    BEGIN = 1
    NAMED = 2
    UNNAMED = 3
    HIDDEN = 4
    END = 5


class Entry(NamedTuple):
    address: int
    kind: int
    function: int  # its key
    number: int  # among the blocks of that function


class BlockMap(NamedTuple):
    code_bytes: int
    entries: list[Entry]  # function by function


def pack(elf: PlainElf) -> bytes:
    """Empty if the program has no map. Differences, byte by byte, compress to 2 bytes an entry."""
    if len(elf.block_map) % _ENTRY.itemsize:
        raise SealError("its block map is damaged")
    entries = np.frombuffer(elf.block_map, _ENTRY)
    if not len(entries):
        return b""
    keys, functions = np.unique(entries["function"], return_inverse=True)
    columns = np.array([entries["address"], entries["block"], functions], "<u4")
    columns[0] = np.diff(columns[0], prepend=0)
    planes = columns.view(np.uint8).reshape(3, -1, 4).transpose(0, 2, 1)
    code_bytes = sum(section.end - section.address for section in elf.executable)
    header = _HEADER.pack(code_bytes, len(entries), len(keys))
    return zlib.compress(header + keys.tobytes() + planes.tobytes())


def unpack(packed: bytes) -> BlockMap:
    try:
        contents = zlib.decompress(packed)
        code_bytes, count, key_count = _HEADER.unpack_from(contents)
        keys = np.frombuffer(contents, "<u8", key_count, _HEADER.size)
        planes = np.frombuffer(contents, np.uint8, offset=_HEADER.size + keys.nbytes)
        steps, blocks, functions = (
            planes.reshape(3, 4, count).transpose(0, 2, 1).copy().view("<u4").reshape(3, count)
        )
        addresses = np.cumsum(steps, dtype=np.uint32)
        columns = addresses, blocks % (1 << _KIND_BITS), keys[functions], blocks >> _KIND_BITS
    except (zlib.error, struct.error, ValueError, IndexError) as error:
        raise SealError("its block map is damaged") from error
    return BlockMap(code_bytes, list(map(Entry, *(column.tolist() for column in columns))))
