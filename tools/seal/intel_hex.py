"""Intel HEX, for one unbroken run of bytes."""

import binascii
import io
import struct
from collections.abc import Iterator

from seal.errors import SealError

_DATA, _END, _SEGMENT_BASE, _SEGMENT_START, _LINEAR_BASE, _LINEAR_START = range(6)
_FIELDS = struct.Struct(">BHB")  # bytes of data, offset, kind
_LINE_BYTES = 32


def _record(kind: int, offset: int, data: bytes) -> bytes:
    record = _FIELDS.pack(len(data), offset, kind) + data
    return b":%s%02X\n" % (binascii.hexlify(record).upper(), -sum(record) & 0xFF)


def encode(contents: bytes, address: int) -> bytes:
    if address + len(contents) > 1 << 32:
        raise SealError(f"{len(contents)} bytes at {address:#x} would reach past 4 GiB")
    text = io.BytesIO()
    done = 0
    while done < len(contents):
        base, offset = divmod(address + done, 1 << 16)
        if done == 0 or offset == 0:
            text.write(_record(_LINEAR_BASE, 0, base.to_bytes(2, "big")))
        size = _LINE_BYTES - offset % _LINE_BYTES  # so that no record crosses 64 KiB
        text.write(_record(_DATA, offset, contents[done : done + size]))
        done += size
    text.write(_record(_END, 0, b""))
    return text.getvalue()


def _pieces(text: bytes) -> Iterator[tuple[int, int, bytes]]:
    """The line number, address and bytes of each data record."""
    base = 0
    for number, line in enumerate(io.BytesIO(text), 1):
        if not (line := line.strip()):
            continue
        try:
            record = binascii.unhexlify(line[1:])
            size, offset, kind = _FIELDS.unpack_from(record)
        except (binascii.Error, struct.error):
            raise SealError(f"line {number} is not an Intel HEX record") from None
        data = record[_FIELDS.size : -1]
        if not line.startswith(b":") or size != len(data) or sum(record) & 0xFF:
            raise SealError(f"line {number} is damaged: its length or checksum is wrong")
        if kind == _END:
            return
        if kind == _DATA and data:
            yield number, base + offset, data
        elif kind in (_SEGMENT_BASE, _LINEAR_BASE) and size == 2:
            base = int.from_bytes(data, "big") << (16 if kind == _LINEAR_BASE else 4)
        elif kind not in (_DATA, _SEGMENT_START, _LINEAR_START):
            raise SealError(f"line {number} is a record of an unknown kind")
    raise SealError("it is cut short: it has no end record")


def decode(text: bytes) -> tuple[bytes, int]:
    """The bytes, and the address of the first."""
    contents = bytearray()
    start = 0
    for number, address, data in _pieces(text):
        if not contents:
            start = address
        if address != start + len(contents):
            raise SealError(
                f"line {number} is for address {address:#x}, but {start + len(contents):#x} "
                "comes next: an image is one unbroken run of bytes"
            )
        contents += data
    return bytes(contents), start
