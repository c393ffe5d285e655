"""The signer must still write the stored images, which the model's own tests open.

Run this file as a program to write the images of a new format version.
"""

import random
from pathlib import Path

import numpy as np
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from seal import blocks, examine, sealed_elf
from seal.image import Program, make_image
from seal.manifest import FORMAT_VERSION, IvScheme, Kind, Mac, Options, Scheme, Segment
from seal.release import Release

FOLDER = Path(__file__).resolve().parents[1] / "vectors" / f"format-{FORMAT_VERSION}"
VENDOR = Ed25519PrivateKey.from_private_bytes(bytes([1] * 32))
DEVICE = X25519PrivateKey.from_private_bytes(bytes([2] * 32))
OPTIONS = {
    "stream-pc": Options(Scheme.STREAM),
    "stream-inline": Options(Scheme.STREAM, IvScheme.INLINE),
    "stream-mixed": Options(Scheme.STREAM, IvScheme.MIXED, block_bytes=64),
    "line": Options(Scheme.LINE),
    "line-gmac": Options(Scheme.LINE, mac=Mac.GMAC, block_bytes=64),
    "stream-gmac": Options(Scheme.STREAM, mac=Mac.GMAC, block_bytes=64),
    "line-cbc-integrity-only": Options(Scheme.LINE, mac=Mac.CBC, integrity_only=True),
}
# Each byte of code is the low byte of its address. The two pieces share a block with the data.
PROGRAM = Program(
    elf_machine=8,
    entry=0x80000008,
    segments=[
        Segment(Kind.CODE, 0x80000008, 0x3C),
        Segment(Kind.CODE, 0x80000050, 0x40),
        Segment(Kind.DATA, 0x80000044, 12),
        Segment(Kind.RESERVED, 0x80001000, 0x100),
    ],
    code=bytes(range(0x08, 0x44)) + bytes(range(0x50, 0x90)),
    data=b"twelve bytes",
    superblocks=np.array([0x80000008, 0x80000024, 0x80000050]),
)


def sealed(name):
    manifest, image = make_image(
        PROGRAM, OPTIONS[name], VENDOR, DEVICE.public_key(), random.Random(name).randbytes
    )
    return sealed_elf.wrap(manifest, image, 0)


@pytest.mark.parametrize("name", OPTIONS)
def test_the_format_is_unchanged(name):
    stored = (FOLDER / f"{name}.elf").read_bytes()
    assert sealed(name) == stored
    examine.verify(stored, VENDOR.public_key())


def released(form, path):
    """This pins how `--reproducible` derives its keys, too."""
    options = Options(Scheme.STREAM, IvScheme.MIXED, Mac.GMAC, False, 64, security_counter=7)
    release = Release(PROGRAM, options, VENDOR, bytes([3] * 32), form, 0, 0x9000FF00, None)
    release.write(path, DEVICE.public_key())
    return path.read_bytes()


@pytest.mark.parametrize("form", ["bin", "hex"])
def test_a_release_is_unchanged(form, tmp_path):
    stored = (FOLDER / f"release.{form}").read_bytes()
    assert released(form, tmp_path / "again") == stored
    examine.verify(stored, VENDOR.public_key())


def test_blocks_follow_rogers_equations():
    keys = blocks.ProgramKeys(*(bytes([number] * 16) for number in range(6)))
    address, plain = 0x80000020, bytes(range(32))

    def aes(key, value):
        output = (
            Cipher(algorithms.AES(key), modes.ECB())
            .encryptor()
            .update(value.to_bytes(16, "little"))
        )
        return int.from_bytes(output, "little")

    def seal(mac):
        parts = blocks.seal_blocks(
            np.frombuffer(plain, np.uint8), np.array([address]), keys, Options(Scheme.LINE, mac=mac)
        )
        return [int.from_bytes(part.tobytes(), "little") for part in parts]

    first, second = (int.from_bytes(plain[at : at + 16], "little") for at in (0, 16))
    ciphertext = first ^ aes(keys.pad, address) | (second ^ aes(keys.pad, address + 16)) << 128
    signature_pad = aes(keys.pad, address | 1 << 32)
    of_first = aes(keys.signature, first ^ aes(keys.mask, address))
    of_second = aes(keys.signature, second ^ aes(keys.mask, address + 16))
    assert seal(Mac.PMAC) == [ciphertext, of_first ^ of_second ^ signature_pad]
    assert seal(Mac.CBC) == [ciphertext, aes(keys.signature, second ^ of_first) ^ signature_pad]


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for each in OPTIONS:
        (FOLDER / f"{each}.elf").write_bytes(sealed(each))
    for each in "bin", "hex":
        released(each, FOLDER / f"release.{each}")
