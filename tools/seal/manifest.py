"""The sealed image: a manifest, the vendor's signature, and a body (docs/image-format.md)."""

import struct
from enum import IntEnum
from typing import NamedTuple

from seal.errors import SealError

MAGIC = b"SEALIMG\0"
FORMAT_VERSION = 1
VENDOR_SIGNATURE_BYTES = 64
UNSIGNED = bytes(VENDOR_SIGNATURE_BYTES)
IV_SLOT_BYTES = 12
MAX_SEGMENTS = 4096

_HEADER = struct.Struct("<8sHHIBBB?HHII16s32s32s104s32sI")
_SEGMENT = struct.Struct("<III")


class Named(IntEnum):
    def __str__(self) -> str:
        return self.name.lower()


class Scheme(Named):
    STREAM = 1
    LINE = 2


class IvScheme(Named):
    PC = 0
    INLINE = 1
    MIXED = 2


class Mac(Named):
    PMAC = 0
    CBC = 1
    GMAC = 2

    @property
    def signature_bytes(self) -> int:
        return 8 if self == Mac.GMAC else 16


class Kind(Named):
    CODE = 1
    DATA = 2
    RESERVED = 3
    CONSTANT = 4


class Segment(NamedTuple):
    kind: Kind
    address: int
    size: int

    @property
    def end(self) -> int:
        return self.address + self.size


class Options(NamedTuple):
    scheme: Scheme
    iv: IvScheme = IvScheme.PC
    mac: Mac = Mac.PMAC
    integrity_only: bool = False
    block_bytes: int = 32
    security_counter: int = 0


class Manifest(NamedTuple):
    elf_machine: int
    entry: int
    options: Options
    segments: list[Segment]  # code first, in ascending order
    body_bytes: int
    base_iv: bytes
    build_id: bytes
    ephemeral_key: bytes
    wrapped_keys: bytes
    body_digest: bytes

    def pack(self) -> bytes:
        *protection, security_counter = self.options
        header = _HEADER.pack(
            MAGIC,
            FORMAT_VERSION,
            self.elf_machine,
            self.entry,
            *protection,
            self.options.mac.signature_bytes,
            len(self.segments),
            self.body_bytes,
            self.base_iv,
            self.build_id,
            self.ephemeral_key,
            self.wrapped_keys,
            self.body_digest,
            security_counter,
        )
        return header + b"".join(_SEGMENT.pack(*segment) for segment in self.segments)

    def bytes_of(self, kind: Kind) -> int:
        return sum(segment.size for segment in self.segments if segment.kind == kind)


class UnverifiedImage(NamedTuple):
    manifest: Manifest
    manifest_bytes: bytes
    vendor_signature: bytes
    body: bytes


def parse_image(image: bytes) -> UnverifiedImage:
    if not image.startswith(MAGIC) or len(image) < _HEADER.size:
        raise SealError("it is cut short or damaged")
    _, version, machine, entry, scheme, iv, mac, plain, block, _, count, body_bytes, *rest = (
        _HEADER.unpack_from(image)
    )
    security_counter = rest.pop()
    if version != FORMAT_VERSION:
        raise SealError(f"its format version is {version}, and this seal reads {FORMAT_VERSION}")
    table_end = _HEADER.size + count * _SEGMENT.size
    body = table_end + VENDOR_SIGNATURE_BYTES
    if body + body_bytes > len(image) or block == 0 or count > MAX_SEGMENTS:
        raise SealError("it is cut short or damaged")
    try:
        options = Options(Scheme(scheme), IvScheme(iv), Mac(mac), plain, block, security_counter)
        entries = _SEGMENT.iter_unpack(image[_HEADER.size : table_end])
        segments = [Segment(Kind(kind), address, size) for kind, address, size in entries]
    except ValueError as error:
        raise SealError(f"its manifest is damaged: {error}") from error
    manifest = Manifest(machine, entry, options, segments, body_bytes, *rest)
    return UnverifiedImage(
        manifest, image[:table_end], image[table_end:body], image[body : body + body_bytes]
    )


def digest(contents: bytes) -> bytes:
    # Here, since an unprotected run needs none. hashlib would load a second OpenSSL.
    from cryptography.hazmat.primitives import hashes

    sha256 = hashes.Hash(hashes.SHA256())
    sha256.update(contents)
    return sha256.finalize()


class BlockLayout:
    """The blocks that code segments touch, and where each segment lies among them."""

    def __init__(self, segments: list[Segment], block_bytes: int) -> None:
        self.spans: list[range] = []  # of block addresses
        self.offsets: list[int] = []  # for each code segment
        self.count = 0
        covered = 0
        for segment in segments:
            if segment.kind != Kind.CODE:
                continue
            first = max(covered, segment.address - segment.address % block_bytes)
            self.offsets.append(self.count * block_bytes + segment.address - first)
            self.spans.append(range(first, segment.end, block_bytes))
            self.count += len(self.spans[-1])
            covered = first + len(self.spans[-1]) * block_bytes
