"""The ELF file around a sealed image. It has program headers only.

One header covers the image, which is all that the device reads. The others point into it, and
show tools where each segment goes.
"""

import struct

from seal.errors import SealError
from seal.manifest import BlockLayout, Kind, Manifest
from seal.targets import elf_machine

_HEADER = struct.Struct("<16sHHIIIIIHHHHHH")
_PROGRAM_HEADER = struct.Struct("<8I")
_LOAD, _IMAGE = 1, 0x6C616573
_READ, _WRITE, _EXECUTE = 4, 2, 1


def wrap(manifest: Manifest, image: bytes, elf_flags: int) -> bytes:
    count = len(manifest.segments) + 1
    start = _HEADER.size + count * _PROGRAM_HEADER.size
    body = start + len(image) - manifest.body_bytes
    layout = BlockLayout(manifest.segments, manifest.options.block_bytes)
    code_offsets = iter(layout.offsets)
    data = body + layout.count * (
        manifest.options.block_bytes + manifest.options.mac.signature_bytes
    )

    loads = []
    for kind, address, size in manifest.segments:
        if kind == Kind.CODE:
            offset, stored, flags = body + next(code_offsets), size, _READ | _EXECUTE
        else:
            offset, stored, flags = data, 0 if kind == Kind.RESERVED else size, _READ
            flags |= 0 if kind == Kind.CONSTANT else _WRITE
            data += stored
        loads.append(
            (address, _PROGRAM_HEADER.pack(_LOAD, offset, address, address, stored, size, flags, 1))
        )

    identity = b"\x7fELF\x01\x01\x01"
    sizes = _HEADER.size, _PROGRAM_HEADER.size, count, 0, 0, 0
    return b"".join(
        [
            _HEADER.pack(
                identity,
                2,
                manifest.elf_machine,
                1,
                manifest.entry,
                _HEADER.size,
                0,
                elf_flags,
                *sizes,
            ),
            _PROGRAM_HEADER.pack(_IMAGE, start, 0, 0, len(image), 0, _READ, 1),
            *(header for _, header in sorted(loads)),
            image,
        ]
    )


def find_image(file: bytes) -> bytes | None:
    """The image in an ELF file, or None if the file is plain."""
    elf_machine(file)
    fields = _HEADER.unpack_from(file)
    table, table_bytes = fields[5], fields[10] * _PROGRAM_HEADER.size
    if table + table_bytes > len(file) or fields[9] != _PROGRAM_HEADER.size:
        raise SealError("it is cut short or damaged")
    for kind, offset, _, _, size, *_ in _PROGRAM_HEADER.iter_unpack(
        file[table : table + table_bytes]
    ):
        if offset + size > len(file) and size != 0:
            raise SealError("it is cut short or damaged")
        if kind == _IMAGE:
            return file[offset : offset + size]
    return None


def claimed_header(file: bytes) -> tuple[int, int]:
    """The machine and entry point in the ELF header, which the manifest must confirm."""
    fields = _HEADER.unpack_from(file)
    return fields[2], fields[4]
