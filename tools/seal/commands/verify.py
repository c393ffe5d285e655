"""Checks that the vendor signed a sealed file, and that it is unchanged."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from seal.commands.shared import add_keys
from seal.errors import about
from seal.files import read_input

EXAMPLES = """\
example:
  seal verify app --keys keys"""


def add_arguments(parser: ArgumentParser) -> None:
    add_keys(parser, "vendor.pub")
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a sealed ELF, raw binary or Intel HEX file")


def main(options: Namespace) -> int:
    from seal.examine import verify
    from seal.keys import KeyFolder

    file, vendor = read_input(options.file), KeyFolder(options.keys).vendor_public()
    with about(options.file):
        verify(file, vendor)
    sys.stdout.buffer.write(os.fsencode(f"{options.file}: signed by this vendor, and unchanged\n"))
    return 0
