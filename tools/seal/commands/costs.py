"""Prints what `sealcc -fseal-tune=MACHINE` weighs: the cycles that a taken transfer waits for the
cipher, and the bytes of instruction cache.
"""

from argparse import ArgumentParser, Namespace

from seal import machine
from seal.costs import costs_of

EXAMPLES = """\
examples:
  seal costs hiscock
  seal costs board.toml"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("machine", metavar="NAME|FILE.toml")


def main(options: Namespace) -> int:
    print(*costs_of(machine.resolve(options.machine, [])), sep=",")
    return 0
