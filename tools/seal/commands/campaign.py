"""Attacks a program many times, once in each run, and counts what is detected."""

from argparse import REMAINDER, ArgumentParser, Namespace
from pathlib import Path

from seal.commands.shared import add_device_keys, add_machine, number
from seal.errors import SealError

EXAMPLES = """\
examples:
  seal campaign --keys keys --attacks 1000 app
  seal campaign --keys keys --machine peice --kind replay --json misses.json app"""


def add_arguments(parser: ArgumentParser) -> None:
    add_device_keys(parser)
    add = parser.add_argument
    add_machine(parser)
    add(
        "--attacks",
        type=number,
        default=1000,
        metavar="N",
        help="how many must count (default: 1000)",
    )
    add("--seed", type=number, default=1, metavar="N", help="the same seed gives the same campaign")
    add("--kind", action="append", choices=["spoof", "splice", "replay"], help="default: all")
    add("--on", action="append", choices=["code", "data", "metadata"], help="default: all")
    add(
        "--input",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="copy a file into the program's folder",
    )
    add("--json", type=Path, metavar="FILE", help="write the results, and each missed attack")
    add("command", nargs=REMAINDER, metavar="FILE [ARG...]")


def main(options: Namespace) -> int:
    from seal.campaign import campaign

    if not options.command:
        raise SealError("campaign needs a FILE")
    print(campaign(options))
    return 0
