"""The ELF file around a sealed image. It has program headers only.

One header covers the image, which is all that the device reads. The others point into it, and
show tools where each segment goes.
"""

import struct
from collections.abc import Iterator

from seal.errors import SealError
from seal.manifest import BlockLayout, Kind, Manifest
from seal.targets import elf_machine

HEADER = struct.Struct("<16sHHIIIIIHHHHHH")
_PROGRAM_HEADER = struct.Struct("<8I")
LOAD, _IMAGE = 1, 0x6C616573
READ, WRITE, EXECUTE = 4, 2, 1


def wrap(manifest: Manifest, image: bytes, elf_flags: int) -> bytes:
    count = len(manifest.segments) + 1
    start = HEADER.size + count * _PROGRAM_HEADER.size
    body = start + len(image) - manifest.body_bytes
    layout = BlockLayout(manifest.segments, manifest.options.block_bytes)
    code_offsets = iter(layout.offsets)
    data = body + layout.count * (
        manifest.options.block_bytes + manifest.options.mac.signature_bytes
    )

    loads = []
    for kind, address, size in manifest.segments:
        if kind == Kind.CODE:
            offset, stored, flags = body + next(code_offsets), size, READ | EXECUTE
        else:
            offset, stored, flags = data, 0 if kind == Kind.RESERVED else size, READ
            flags |= 0 if kind == Kind.CONSTANT else WRITE
            data += stored
        loads.append(
            (address, _PROGRAM_HEADER.pack(LOAD, offset, address, address, stored, size, flags, 1))
        )

    identity = b"\x7fELF\x01\x01\x01"
    sizes = HEADER.size, _PROGRAM_HEADER.size, count, 0, 0, 0
    return b"".join(
        [
            HEADER.pack(
                identity,
                2,
                manifest.elf_machine,
                1,
                manifest.entry,
                HEADER.size,
                0,
                elf_flags,
                *sizes,
            ),
            _PROGRAM_HEADER.pack(_IMAGE, start, 0, 0, len(image), 0, READ, 1),
            *(header for _, header in sorted(loads)),
            image,
        ]
    )


def program_headers(file: bytes) -> Iterator[tuple[int, ...]]:
    elf_machine(file)
    fields = HEADER.unpack_from(file)
    table, table_bytes = fields[5], fields[10] * _PROGRAM_HEADER.size
    if table + table_bytes > len(file) or fields[9] != _PROGRAM_HEADER.size:
        raise SealError("it is cut short or damaged")
    return _PROGRAM_HEADER.iter_unpack(file[table : table + table_bytes])


def find_image(file: bytes) -> bytes | None:
    """The image in an ELF file, or None if the file is plain."""
    for kind, offset, _, _, size, *_ in program_headers(file):
        if offset + size > len(file) and size != 0:
            raise SealError("it is cut short or damaged")
        if kind == _IMAGE:
            return file[offset : offset + size]
    return None


def claimed_header(file: bytes) -> tuple[int, int]:
    """The machine and entry point in the ELF header, which the manifest must confirm."""
    fields = HEADER.unpack_from(file)
    return fields[2], fields[4]
