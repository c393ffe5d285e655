"""Makes a vendor and a device key pair."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

EXAMPLES = """\
example:
  seal keygen keys"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR")


def main(options: Namespace) -> int:
    from seal.keys import KeyFolder

    KeyFolder(options.folder).generate()
    return 0
