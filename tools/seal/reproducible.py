"""Randomness for `--reproducible`: a function of a secret seed and of all that is sealed.

Pads depend only on key and address, so two images that differ in anything must not share a key.
"""

from pathlib import Path

import numpy as np
from cryptography.hazmat.primitives import hashes, hmac
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PublicKey
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from seal.errors import SealError
from seal.files import read_input
from seal.image import Program
from seal.manifest import FORMAT_VERSION, Options
from seal.stream import Random

_MIN_SEED_BYTES, _MAX_SEED_BYTES = 16, 1 << 16


def read_seed(path: Path) -> bytes:
    seed = read_input(path, _MAX_SEED_BYTES)
    if len(seed) < _MIN_SEED_BYTES:
        raise SealError(
            f"{path} has {len(seed)} bytes, and a seed needs at least {_MIN_SEED_BYTES} random "
            "ones; `openssl rand -out FILE 32` makes one"
        )
    return seed


def derived_random(
    seed: bytes, program: Program, options: Options, device: X25519PublicKey
) -> Random:
    key = hmac.HMAC(seed, hashes.SHA256())
    key.update(b"sealcc reproducible")
    for field in FORMAT_VERSION, *program, *options, device.public_bytes_raw():
        part = field if isinstance(field, bytes) else np.asarray(field, "<i8").tobytes()
        key.update(len(part).to_bytes(8, "little"))
        key.update(part)
    keystream = Cipher(algorithms.AES(key.finalize()), modes.CTR(bytes(16))).encryptor()
    return lambda size: keystream.update(bytes(size))
