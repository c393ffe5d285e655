"""The three files that can hold a sealed image: an ELF, the raw image, and Intel HEX of that."""

from codecs import BOM_UTF8
from typing import NamedTuple

from seal import intel_hex, sealed_elf
from seal.errors import SealError
from seal.manifest import MAGIC, UnverifiedImage, parse_image
from seal.targets import TARGETS, Target, elf_machine

FORMATS = "elf", "bin", "hex"


class SealedFile(NamedTuple):
    form: str
    binary: bytes  # what the device gets: the ELF, or the raw image
    address: int = 0  # of Intel HEX

    @classmethod
    def decode(cls, file: bytes) -> "SealedFile":
        """An ELF may turn out to be plain."""
        if file.startswith(b"\x7fELF"):
            return cls("elf", file)
        if file.startswith(MAGIC):
            return cls("bin", file)
        text = file.removeprefix(BOM_UTF8)
        if not text.lstrip().startswith(b":"):
            raise SealError("it is not an ELF file, nor a sealed image as raw binary or Intel HEX")
        binary, address = intel_hex.decode(text)
        if not binary.startswith(MAGIC):
            raise SealError("it is Intel HEX, but not of a sealed image")
        return cls("hex", binary, address)

    def is_sealed(self) -> bool:
        return self.form != "elf" or sealed_elf.find_image(self.binary) is not None

    def image(self) -> UnverifiedImage:
        image = sealed_elf.find_image(self.binary) if self.form == "elf" else self.binary
        if image is None:
            raise SealError("it is not sealed")
        return parse_image(image)

    def target(self) -> Target:
        if self.form == "elf":
            return TARGETS[elf_machine(self.binary)]
        if (machine := self.image().manifest.elf_machine) not in TARGETS:
            raise SealError(f"it was built for an unknown processor, number {machine}")
        return TARGETS[machine]

    def signed(self, signature: bytes) -> bytes:
        """The same file, with another signature of the vendor's."""
        image = self.image()
        binary = self.binary.replace(
            image.manifest_bytes + image.vendor_signature, image.manifest_bytes + signature, 1
        )
        return intel_hex.encode(binary, self.address) if self.form == "hex" else binary
