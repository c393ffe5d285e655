"""Runs a program on the emulator. Everything after FILE belongs to the program.

The exit status is the program's, or: 124 at the cycle limit, 125 if it could not start, 126 if the
device refused the image, 135 for an integrity violation, and 132, 134 or 139 for an illegal
instruction, abort or a bad address.
"""

import sys
from argparse import REMAINDER, ArgumentParser, Namespace
from pathlib import Path

from seal.commands.shared import add_device_keys, add_machine, number
from seal.errors import SealError

EXAMPLES = """\
examples:
  seal run --keys keys lua script.lua
  seal run --keys keys --machine rogers --set icache.size=8K --stats stats.json app
  seal run --keys keys --tamper spoof:0x80000100@5000 app
  seal run --keys keys --profile app.profile app
  seal run --keys keys --plain app.elf --costs costs.txt app
  seal run --keys keys --gdb 1234 app
  seal run --unprotected app.elf"""


def add_arguments(parser: ArgumentParser) -> None:
    add_device_keys(parser)
    add = parser.add_argument
    add("--unprotected", action="store_true", help="run a plain ELF with all protection off")
    add_machine(parser)
    add("--stats", type=Path, metavar="FILE", help="write counts as JSON, however the run ends")
    add(
        "--tamper",
        action="append",
        default=[],
        metavar="ATTACK",
        help="spoof:ADDR, splice:ADDR=FROM or replay:ADDR; add @CYCLE to wait until then",
    )
    add(
        "--max-cycles",
        type=number,
        default=(1 << 64) - 1,
        metavar="N",
        help="stop with status 124 at this cycle",
    )
    add(
        "--one-insn-per-tb",
        action="store_true",
        help="translate one instruction at a time; no count may change",
    )
    add(
        "--no-shortcuts",
        action="store_true",
        help="compute every check again, even of bytes that passed it; no count may change",
    )
    add("--profile", type=Path, metavar="FILE", help="write branch counts, for -fseal-profile")
    add(
        "--plain",
        type=Path,
        metavar="ELF",
        help="what -fseal-plain wrote, to name the function and line of a violation or crash",
    )
    add(
        "--costs",
        type=Path,
        metavar="FILE",
        help="write which functions and branches pay for protection; needs --plain",
    )
    add(
        "--gdb",
        type=number,
        metavar="PORT",
        help="wait for gdb on this port of 127.0.0.1, or on a free one if it is 0",
    )
    add("--trace", type=Path, metavar="FILE", help="write each fill and write-back as CSV")
    add(
        "--dump-memory",
        type=Path,
        metavar="FILE",
        help="write external memory at exit, as a probe would read it",
    )
    add("command", nargs=REMAINDER, metavar="FILE [ARG...]")


def main(options: Namespace) -> int:
    from seal.run import run

    if options.command[:1] == ["--"]:
        del options.command[0]
    if not options.command:
        raise SealError("run needs a FILE")
    status, message = run(options)
    if message:
        print(f"seal: error: {message}", file=sys.stderr)
    return status
