"""Where the tools are, and the digests that tell whether kept work still holds."""

import hashlib
import json
import shutil
from functools import cache
from pathlib import Path

from seal.errors import SealError
from seal.files import TOOLCHAIN, read_input

_PACKAGE = TOOLCHAIN / "seal"
CHECKOUT = (TOOLCHAIN / "source/scripts").resolve().parent  # or the part of it that a wheel holds
SEAL, SEALCC = (TOOLCHAIN.parents[1] / "bin" / name for name in ("seal", "sealcc"))


def digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()


def key_of(*parts: object) -> str:
    return digest(json.dumps(parts, sort_keys=True, default=str).encode())[:32]


@cache
def file_digest(path: Path) -> str:
    return digest(read_input(path))


@cache
def cross_compiler() -> str:
    files = SEALCC, TOOLCHAIN / "SealPasses.so", TOOLCHAIN / "versions.json"
    return key_of(*map(file_digest, files))


@cache
def host_compiler() -> str:
    if not (path := shutil.which("cc")):
        raise SealError("there is no `cc`, whose builds give the workloads' expected output")
    return file_digest(Path(path))


@cache
def signer_and_emulator() -> str:
    """Leaves out this package, which decides what is run but not what a run counts."""
    binaries = [*TOOLCHAIN.glob("qemu-system-*"), *TOOLCHAIN.glob("lib*.so")]
    modules = [path for path in _PACKAGE.rglob("*.py") if path.parent != _PACKAGE / "bench"]
    return key_of(sorted(map(file_digest, binaries + modules)))
