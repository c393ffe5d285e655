"""Shows what a sealed file says of itself, or the superblocks of a plain ELF. It needs no key."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from seal.errors import about
from seal.files import read_input

EXAMPLES = """\
examples:
  seal inspect app
  seal inspect app --json
  seal inspect app.elf"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a sealed file, or a plain ELF")
    add("--json", action="store_true", help="for scripts")


def main(options: Namespace) -> int:
    from seal.examine import as_text, describe
    from seal.sealed_file import SealedFile

    file = read_input(options.file)
    with about(options.file):
        if not SealedFile.decode(file).is_sealed():
            from seal.superblocks import as_text, describe  # which need NumPy
        facts = describe(file)
    print(json.dumps(facts, indent=2) if options.json else as_text(facts))
    return 0
