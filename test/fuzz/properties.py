"""What must hold for any bytes given to a parser: a result, or a SealError.

test/python/test_damage.py tries these quickly, and scripts/fuzz at length.
"""

import json
import os
import random
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from seal import block_map, examine, install, intel_hex, keys, machine, run, sealed_elf, superblocks
from seal.errors import SealError
from seal.image import make_image
from seal.link_map import LinkMap
from seal.manifest import IvScheme, Kind, Options, Scheme, digest
from seal.plain_elf import PlainElf
from seal.sealed_file import SealedFile

VENDOR = Ed25519PrivateKey.from_private_bytes(bytes([1] * 32))
DEVICE = X25519PrivateKey.from_private_bytes(bytes([2] * 32))


@contextmanager
def refusal_allowed():
    try:
        yield
    except SealError as error:
        assert str(error)


@contextmanager
def as_file(contents):
    with os.fdopen(os.memfd_create("input"), "wb") as file:
        file.write(contents)
        file.flush()
        yield Path(f"/proc/self/fd/{file.fileno()}")


def text_file(contents):
    """As a machine file, as `--set` and `--tamper` (a line each), and as a link map."""
    lines = os.fsdecode(contents).split("\n")
    with as_file(contents) as path, refusal_allowed():
        resolved = machine.resolve(str(path), [])
        assert all(type(value) in (int, str) for value in resolved.values())
        json.dumps(run._nest(resolved))
    with refusal_allowed():
        json.dumps(run._nest(machine.resolve("default", lines[:3])))
    with refusal_allowed():
        run._parse_attack(lines[0])
    link_map = LinkMap(contents.decode(errors="replace"))
    for address in link_map.unflagged_code():
        link_map.source_of(address)


def plain_elf(file):
    """Whatever the signer accepts, it seals into a file that verifies."""
    with refusal_allowed():
        assert superblocks.as_text(superblocks.describe(file))
    for scheme in Scheme:
        try:
            elf = PlainElf(file)
            options = Options(scheme, IvScheme[install.recorded_schemes(elf)[1].upper()])
            program = install.read_program(elf, options, LinkMap(), False)
        except SealError as error:
            assert str(error).isprintable()
            continue
        manifest, image = make_image(
            program, options, VENDOR, DEVICE.public_key(), random.Random(0).randbytes
        )
        examine.verify(sealed_elf.wrap(manifest, image, elf.flags), VENDOR.public_key())
        assert not program.block_map or block_map.unpack(program.block_map).entries
        stored = sorted(
            segment[1:] for segment in manifest.segments if segment.kind != Kind.RESERVED
        )
        assert all(size > 0 and address + size <= 1 << 32 for address, size in stored)
        assert all(sum(first) <= second[0] for first, second in pairwise(stored))


def sealed_file(file):
    """As a sealed file of any format, as bytes to be put into Intel HEX, and as a key."""
    with refusal_allowed():
        facts = examine.describe(file)
        assert examine.as_text(facts) and json.dumps(facts)
        sealed = SealedFile.decode(file)
        signature = VENDOR.sign(digest(sealed.image().manifest_bytes))
        signed = sealed.signed(signature)
        assert SealedFile.decode(signed).image().vendor_signature == signature
        examine.verify(signed, VENDOR.public_key())
    with refusal_allowed():
        examine.verify(file, VENDOR.public_key())
    with refusal_allowed():
        address = int.from_bytes(file[-4:], "little")
        assert not file or intel_hex.decode(intel_hex.encode(file, address)) == (file, address)
    with as_file(file) as path, as_file(b"passphrase") as passphrase:
        with refusal_allowed():
            keys.load_public(path, Ed25519PublicKey)
        with refusal_allowed():
            keys.load_device(path)
        with refusal_allowed():
            keys.load_private(path, X25519PrivateKey, passphrase)
