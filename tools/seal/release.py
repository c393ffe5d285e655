"""One checked program, written as a sealed file for each device that is to run it."""

import os
from pathlib import Path
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PublicKey

from seal import intel_hex, sealed_elf
from seal.errors import SealError
from seal.files import check_output, is_written_in_place, write_output
from seal.image import Program, make_image
from seal.manifest import Options, digest
from seal.reproducible import derived_random


def _digest_beside(path: Path) -> Path:
    return path.with_name(f"{path.name}.digest")


class Release(NamedTuple):
    program: Program
    options: Options
    vendor: Ed25519PrivateKey | None  # None leaves the signature for `seal attach`
    seed: bytes | None  # None makes the keys random
    form: str
    elf_flags: int
    hex_address: int
    max_bytes: int | None

    def check_outputs(self, path: Path, inputs: list[Path]) -> None:
        check_output(path, inputs)
        if self.vendor is None:
            if is_written_in_place(path):
                raise SealError(f"--unsigned writes a digest beside {path}, which must be a file")
            check_output(_digest_beside(path), inputs)

    def write(self, path: Path, device: X25519PublicKey) -> None:
        random = (
            derived_random(self.seed, self.program, self.options, device)
            if self.seed
            else os.urandom
        )
        manifest, file = make_image(self.program, self.options, self.vendor, device, random)
        if self.form == "elf":
            file = sealed_elf.wrap(manifest, file, self.elf_flags)
        if self.max_bytes is not None and len(file) > self.max_bytes:
            raise SealError(
                f"{path} would take {len(file)} bytes, and --max-size allows {self.max_bytes}"
            )
        if self.form == "hex":
            file = intel_hex.encode(file, self.hex_address)
        write_output(path, file, executable=self.form == "elf")
        if self.vendor is None:
            write_output(_digest_beside(path), digest(manifest.pack()))
