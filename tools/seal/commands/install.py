"""Seals a plain ELF."""

import os
from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path

from seal.commands.shared import add_keys, number
from seal.errors import SealError, about
from seal.files import check_output, read_input, write_output

EXAMPLES = """\
example:
  seal install app.elf -o app --keys keys"""


def add_arguments(parser: ArgumentParser) -> None:
    add_keys(parser, "vendor.key and device.pub")
    add = parser.add_argument
    add("input", type=Path, metavar="IN")
    add("-o", "--output", type=Path, required=True, metavar="OUT")
    add("--scheme", choices=["stream", "line"], help="else the one that the link recorded")
    add("--iv", choices=["pc", "inline", "mixed"], help="else the one that the link recorded")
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
    add("--max-size", type=number, metavar="BYTES", help="fail if the sealed file is larger")
    add(
        "--allow-unsaved-base",
        action="store_true",
        help="accept code that writes the exception PC but never the stream base",
    )
    for private in "--name", "--link-map":  # what the driver knows of the link
        add(private, type=Path, help=SUPPRESS)
    add("--check-only", action="store_true", help=SUPPRESS)


def main(options: Namespace) -> int:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # NumPy would start a thread for each core
    from seal import install
    from seal.keys import KeyFolder
    from seal.link_map import LinkMap
    from seal.manifest import IvScheme, Mac, Options, Scheme
    from seal.plain_elf import PlainElf

    file = read_input(options.input)
    check_output(options.output, [options.input])
    link_map = LinkMap(
        read_input(options.link_map).decode(errors="replace") if options.link_map else ""
    )
    with about(options.name or options.input):
        elf = PlainElf(file)
        recorded_scheme, recorded_iv = install.recorded_schemes(elf)
        if not (scheme_name := options.scheme or recorded_scheme):
            raise SealError(
                "its link recorded no scheme; pass --scheme, or link with -fseal and -fseal-defer"
            )
        scheme = Scheme[scheme_name.upper()]
        if scheme == Scheme.STREAM and options.integrity_only:
            raise SealError(
                "--integrity-only needs the line scheme, since stream is a way to encrypt"
            )
        iv = (
            IvScheme[(options.iv or recorded_iv).upper()]
            if scheme == Scheme.STREAM
            else IvScheme.PC
        )
        mac = Mac[options.mac.upper()]
        block = options.block or (64 if mac == Mac.GMAC else 32)
        chosen = Options(scheme, iv, mac, options.integrity_only, block)
        program = install.read_program(elf, chosen, link_map, options.allow_unsaved_base)
    if options.check_only:
        return 0
    sealed = install.seal(elf, program, chosen, KeyFolder(options.keys))
    if options.max_size is not None and len(sealed) > options.max_size:
        raise SealError(
            f"{options.output} would take {len(sealed)} bytes, "
            f"and --max-size allows {options.max_size}"
        )
    write_output(options.output, sealed, 0o777)
    return 0
