"""Puts the vendor's signature into a file from `seal install --unsigned`, once it has checked it.

The signature is plain Ed25519 over the 32 bytes of FILE.digest, so the vendor's private key can
stay in an HSM.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from seal.commands.shared import add_keys
from seal.errors import SealError, about
from seal.files import check_output, read_input, write_output

EXAMPLES = """\
example:
  seal install app.elf -o app --keys keys --unsigned
  openssl pkeyutl -sign -rawin -inkey vendor.key -in app.digest -out app.sig
  seal attach app app.sig --keys keys"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a sealed ELF, raw binary or Intel HEX file")
    add("signature", type=Path, metavar="SIGNATURE", help="a file of 64 bytes")
    add("-o", "--output", type=Path, metavar="OUT", help="default: FILE itself")
    add_keys(parser, "vendor.pub")


def main(options: Namespace) -> int:
    from seal.examine import is_signed, verify
    from seal.keys import KeyFolder
    from seal.manifest import VENDOR_SIGNATURE_BYTES
    from seal.sealed_file import SealedFile

    file, signature = read_input(options.file), read_input(options.signature)
    if len(signature) != VENDOR_SIGNATURE_BYTES:
        raise SealError(
            f"{options.signature} has {len(signature)} bytes, "
            f"but a raw Ed25519 signature has {VENDOR_SIGNATURE_BYTES}"
        )
    output = options.output or options.file
    check_output(output, [options.signature])
    vendor = KeyFolder(options.keys).vendor_public()
    with about(options.file):
        sealed = SealedFile.decode(file)
        if not is_signed(sealed.image().manifest_bytes, signature, vendor):
            raise SealError(f"{options.signature} is not this vendor's signature of its digest")
        signed = sealed.signed(signature)
        verify(signed, vendor)
    write_output(output, signed, executable=sealed.form == "elf")
    return 0
