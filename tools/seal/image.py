"""Makes a sealed image of a checked program."""

from typing import NamedTuple

import numpy as np
from cryptography.hazmat.primitives import hashes, hmac, keywrap
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from seal import stream
from seal.arrays import Addresses, Bytes
from seal.blocks import AES_BYTES, ProgramKeys, seal_blocks
from seal.manifest import (
    UNSIGNED,
    BlockLayout,
    IvScheme,
    Kind,
    Manifest,
    Options,
    Scheme,
    Segment,
    digest,
)


class Program(NamedTuple):
    elf_machine: int
    entry: int
    segments: list[Segment]  # code first, in ascending order
    code: bytes  # of those segments, joined
    data: bytes
    superblocks: Addresses  # where they start; empty unless the scheme is `stream`
    block_map: bytes = b""


def _wrapping_key(shared: bytes, ephemeral: bytes, device: X25519PublicKey) -> bytes:
    salt = ephemeral + device.public_bytes_raw()
    return HKDF(hashes.SHA256(), 32, salt, b"sealcc program keys").derive(shared)


def _wrap_keys(
    keys: ProgramKeys, device: X25519PublicKey, random: stream.Random
) -> tuple[bytes, bytes]:
    ephemeral = X25519PrivateKey.from_private_bytes(random(32))
    public = ephemeral.public_key().public_bytes_raw()
    key = _wrapping_key(ephemeral.exchange(device), public, device)
    return public, keywrap.aes_key_wrap(key, b"".join(keys))


def unwrap_keys(manifest: Manifest, device_key: bytes) -> ProgramKeys | None:
    device = X25519PrivateKey.from_private_bytes(device_key)
    try:
        shared = device.exchange(X25519PublicKey.from_public_bytes(manifest.ephemeral_key))
        key = _wrapping_key(shared, manifest.ephemeral_key, device.public_key())
        joined = keywrap.aes_key_unwrap(key, manifest.wrapped_keys)
    except (ValueError, keywrap.InvalidUnwrap):
        return None
    return ProgramKeys(*(joined[at : at + AES_BYTES] for at in range(0, len(joined), AES_BYTES)))


def build_id_of(keys: ProgramKeys, code_and_data: bytes) -> bytes:
    """A bare hash would let anyone test guesses at the program's secrets."""
    build_id = hmac.HMAC(keys.build_id, hashes.SHA256())
    build_id.update(code_and_data)
    return build_id.finalize()


def _encrypt_superblocks(
    program: Program, key: bytes, scheme: IvScheme, base_iv: bytes, random: stream.Random
) -> Bytes:
    code = np.array([segment[1:] for segment in program.segments if segment.kind == Kind.CODE])
    begins, sizes = code[:, 0], code[:, 1]
    starts = program.superblocks
    offsets = starts + (np.cumsum(sizes) - sizes - begins)[begins.searchsorted(starts, "right") - 1]
    if scheme == IvScheme.PC:
        stored = np.frombuffer(base_iv, np.uint8).reshape(1, -1)
    else:
        stored = stream.draw_slots(scheme, starts, random)
    return stream.encrypt(
        np.frombuffer(program.code, np.uint8), offsets, starts, key, scheme, stored
    )


def _seal_code(program: Program, code: Bytes, keys: ProgramKeys, options: Options) -> bytes:
    layout = BlockLayout(program.segments, options.block_bytes)
    blocks = np.zeros(layout.count * options.block_bytes, np.uint8)
    for offset, segment in zip(layout.offsets, program.segments, strict=False):
        blocks[offset : offset + segment.size], code = code[: segment.size], code[segment.size :]
    addresses = np.concatenate(
        [np.arange(span.start, span.stop, span.step) for span in layout.spans]
    )
    return b"".join(part.tobytes() for part in seal_blocks(blocks, addresses, keys, options))


def make_image(
    program: Program,
    options: Options,
    vendor: Ed25519PrivateKey | None,
    device: X25519PublicKey,
    random: stream.Random,
) -> tuple[Manifest, bytes]:
    """All randomness comes from `random`, so that vectors can pin the result."""
    keys = ProgramKeys(*(random(AES_BYTES) for _ in ProgramKeys._fields))
    base_iv = random(AES_BYTES)
    code = np.frombuffer(program.code, np.uint8)
    if options.scheme == Scheme.STREAM:
        code = _encrypt_superblocks(program, keys.stream, options.iv, base_iv, random)
    data = (
        Cipher(algorithms.AES(keys.data), modes.CTR(bytes(AES_BYTES)))
        .encryptor()
        .update(program.data + program.block_map)
    )
    body = _seal_code(program, code, keys, options) + data

    manifest = Manifest(
        program.elf_machine,
        program.entry,
        options,
        program.segments,
        len(body),
        base_iv,
        build_id_of(keys, program.code + program.data),
        *_wrap_keys(keys, device, random),
        digest(body),
    )
    packed = manifest.pack()
    return manifest, packed + (vendor.sign(digest(packed)) if vendor else UNSIGNED) + body
