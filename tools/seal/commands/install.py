"""Seals a plain ELF: encrypts it under fresh keys for one device, and signs it as the vendor.

`sealcc -fseal=... -fseal-defer` links such an ELF, and records its scheme.
"""

import os
import sys
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from seal.commands.shared import add_keys, add_passphrase, number
from seal.errors import SealError, about
from seal.files import make_folder, read_input
from seal.manifest import IvScheme, Mac, Options, Scheme
from seal.sealed_file import FORMATS

if TYPE_CHECKING:
    from seal.plain_elf import PlainElf

EXAMPLES = """\
examples:
  seal install app.elf -o app --keys keys
  seal install app.elf -o app.hex --keys keys --format hex --hex-address 0x90000000
  seal install app.elf -o images --keys release --devices units --security-counter 7
  seal install app.elf -o app --keys keys --reproducible release.seed
  seal install app.elf -o app --device-key unit-1.pub --unsigned    see `seal attach --help`"""


def _word(text: str) -> int:
    if (value := number(text)) >= 1 << 32:
        raise ArgumentTypeError(f"{text} is not from 0 to {(1 << 32) - 1}")
    return value


def _add_protection(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("protection").add_argument
    recorded = "default: the one that the link recorded"
    add("--scheme", choices=["stream", "line"], help=recorded)
    add("--iv", choices=["pc", "inline", "mixed"], help=recorded)
    add(
        "--mac",
        choices=["gmac", "pmac", "cbc"],
        default="gmac",
        help="how blocks are signed (default: gmac)",
    )
    add(
        "--block",
        type=number,
        choices=[16 << n for n in range(7)],
        metavar="BYTES",
        help="code for each signature: a power of two, 16 to 1024 (default: 64 with gmac, else 32)",
    )
    add("--integrity-only", action="store_true", help="sign `line` code without encrypting it")
    add(
        "--allow-unsaved-base",
        action="store_true",
        help="accept code that writes the exception PC but never the stream base",
    )
    add(
        "--security-counter",
        type=_word,
        default=0,
        metavar="N",
        help="a device refuses the image if its own minimum is higher (default: 0)",
    )


def _add_keys(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("keys")
    add_keys(group, "vendor.key and device.pub")
    add_passphrase(group)
    recipients = group.add_mutually_exclusive_group().add_argument
    recipients("--device-key", type=Path, metavar="FILE", help="in place of device.pub")
    recipients(
        "--devices",
        type=Path,
        metavar="DIR",
        help="write an image for each NAME.pub in DIR, as OUT/NAME.FORMAT",
    )
    group.add_argument(
        "--unsigned",
        action="store_true",
        help="use no vendor.key, and write OUT.digest to be signed elsewhere",
    )
    group.add_argument(
        "--reproducible",
        type=Path,
        metavar="SEED-FILE",
        help="derive keys and IVs from this secret and the inputs",
    )


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, metavar="IN", help="a plain ELF")
    add("-o", "--output", type=Path, required=True, metavar="OUT", help="the sealed file")
    add("--format", choices=FORMATS, default="elf", help="ELF (default), raw binary or Intel HEX")
    add("--hex-address", type=_word, metavar="ADDR", help="where the image is stored (default: 0)")
    add("--max-size", type=number, metavar="BYTES", help="fail if the ELF or the image is larger")
    _add_protection(parser)
    _add_keys(parser)
    add("--no-block-map", action="store_true", help="leave out what `seal run --profile` needs")
    for private in "--name", "--link-map":  # what the driver knows of the link
        add(private, type=Path, help=SUPPRESS)
    add("--check-only", action="store_true", help=SUPPRESS)


def _protection(options: Namespace, elf: "PlainElf") -> Options:
    from seal.install import recorded_schemes

    recorded_scheme, recorded_iv = recorded_schemes(elf)
    if not (scheme_name := options.scheme or recorded_scheme):
        raise SealError(
            "its link recorded no scheme; pass --scheme, or link with -fseal and -fseal-defer"
        )
    scheme = Scheme[scheme_name.upper()]
    if scheme == Scheme.STREAM and options.integrity_only:
        raise SealError("--integrity-only needs the line scheme, since stream is a way to encrypt")
    mac = Mac[options.mac.upper()]
    return Options(
        scheme,
        IvScheme[(options.iv or recorded_iv).upper()] if scheme == Scheme.STREAM else IvScheme.PC,
        mac,
        options.integrity_only,
        options.block or (64 if mac == Mac.GMAC else 32),
        options.security_counter,
    )


def main(options: Namespace) -> int:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # NumPy would start a thread for each core
    # Once it has freed so large a block, glibc reuses the memory of arrays and does not unmap it.
    bytes(30 << 20)
    from seal.install import read_program
    from seal.keys import KeyFolder, load_devices
    from seal.link_map import LinkMap
    from seal.plain_elf import PlainElf
    from seal.release import Release
    from seal.reproducible import read_seed

    if options.hex_address is not None and options.format != "hex":
        raise SealError("--hex-address needs --format hex")
    file = read_input(options.input)
    link_map = LinkMap(
        read_input(options.link_map).decode(errors="replace") if options.link_map else ""
    )
    with about(options.name or options.input):
        elf = PlainElf(file)
        protection = _protection(options, elf)
        program = read_program(elf, protection, link_map, options.allow_unsaved_base)
    if options.check_only:
        return 0

    keys = KeyFolder(options.keys, options.device_key, options.passphrase_file)
    if options.devices:
        recipients = {
            options.output / f"{name}.{options.format}": key
            for name, key in load_devices(options.devices).items()
        }
    else:
        recipients = {options.output: keys.device_public()}
    release = Release(
        program._replace(block_map=b"") if options.no_block_map else program,
        protection,
        None if options.unsigned else keys.vendor_private(),
        read_seed(options.reproducible) if options.reproducible else None,
        options.format,
        elf.flags,
        options.hex_address or 0,
        options.max_size,
    )
    if options.devices:
        make_folder(options.output)
    inputs = [*filter(None, [options.input, options.reproducible, options.passphrase_file])]
    for path in recipients:
        release.check_outputs(path, inputs)
    for count, (path, device) in enumerate(recipients.items(), 1):
        release.write(path, device)
        if options.devices:
            print(f"[{count}/{len(recipients)}] {path}", file=sys.stderr)
    return 0
