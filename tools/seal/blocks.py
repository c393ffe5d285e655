"""Pads and signatures of code blocks: by AES-GCM, or after Rogers and Milenković, Eq. 1-7."""

from typing import NamedTuple

import numpy as np
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from seal.arrays import Addresses, Bytes
from seal.manifest import Mac, Options, Scheme

AES_BYTES = 16
_CONTENT, _SIGNATURE = 0, 1


class ProgramKeys(NamedTuple):
    stream: bytes
    mask: bytes  # Rogers' Key1
    signature: bytes  # Key2
    pad: bytes  # Key3
    data: bytes
    build_id: bytes


def _aes(key: bytes, inputs: Bytes) -> Bytes:
    """The block cipher itself, on each 16 bytes."""
    output = Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(inputs.tobytes())
    return np.frombuffer(output, np.uint8).reshape(inputs.shape)


def _widen(addresses: Addresses, purpose: int) -> Bytes:
    """The paper's secure padding function."""
    wide = np.zeros((*addresses.shape, 4), "<u4")
    wide[..., 0] = addresses
    wide[..., 1] = purpose
    return wide.view(np.uint8)


def _seal_by_gcm(
    blocks: Bytes, addresses: Addresses, key: bytes, encrypts: bool
) -> tuple[Bytes, Bytes]:
    """A block's address is its nonce. One that is not encrypted here is the associated data."""
    encrypt, size = AESGCM(key).encrypt, blocks.shape[1]
    contents = blocks.tobytes()
    sealed = bytearray()
    for offset, address in zip(range(0, len(contents), size), addresses.tolist(), strict=True):
        nonce, block = address.to_bytes(12, "little"), contents[offset : offset + size]
        sealed += encrypt(nonce, block, None) if encrypts else encrypt(nonce, b"", block)
    records = np.frombuffer(sealed, np.uint8).reshape(len(blocks), -1)
    tags = records[:, -AES_BYTES:][:, : Mac.GMAC.signature_bytes]
    return records[:, :size] if encrypts else blocks, tags


def seal_blocks(
    contents: Bytes, addresses: Addresses, keys: ProgramKeys, options: Options
) -> tuple[Bytes, Bytes]:
    """Signs each block, and encrypts it if the scheme does that here. Returns both as stored."""
    encrypts = options.scheme == Scheme.LINE and not options.integrity_only
    if options.mac == Mac.GMAC:
        blocks = contents.reshape(len(addresses), -1)
        return _seal_by_gcm(blocks, addresses, keys.signature, encrypts)
    parts = contents.reshape(len(addresses), -1, AES_BYTES)
    places = _widen(addresses[:, None] + np.arange(0, options.block_bytes, AES_BYTES), _CONTENT)
    if options.mac == Mac.PMAC:
        signatures = np.bitwise_xor.reduce(
            _aes(keys.signature, parts ^ _aes(keys.mask, places)), axis=1
        )
    else:
        signatures = _aes(keys.mask, places[:, 0])
        for index in range(parts.shape[1]):
            signatures = _aes(keys.signature, parts[:, index] ^ signatures)
    if encrypts:
        parts = parts ^ _aes(keys.pad, places)
    return parts, signatures ^ _aes(keys.pad, _widen(addresses, _SIGNATURE))
