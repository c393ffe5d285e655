"""The arguments of `seal bench`."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from seal.quantities import parse_number
from seal.targets import TARGETS

TARGET_NAMES = [target.name for target in TARGETS.values()]


def _positive(text: str) -> int:
    try:
        if 0 < (number := parse_number(text)) < 1 << 64:
            return number
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a whole number above 0")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument

    def repeatable(name: str, metavar: str, summary: str) -> None:
        add(name, action="append", default=[], metavar=metavar, help=f"{summary}; repeatable")

    def several(name: str, kind: type, metavar: str, summary: str) -> None:
        add(name, action="extend", nargs="+", type=kind, default=[], metavar=metavar, help=summary)

    add("-o", "--output", type=Path, required=True, metavar="DIR", help="for results; resumable")
    several("--program", Path, "FILE", "your C sources or plain ELF, in place of the suite")
    several("--arguments", str, "ARG", "for your program; write --arguments=-v for a dash")
    several("--input", Path, "FILE", "files to copy into the folder where your program runs")
    add("--only", metavar="NAME,...", help="these workloads of the suite (default: all)")
    add(
        "--designs", metavar="NAME,...", help="or groups (default: all; main with --set or --sweep)"
    )
    repeatable("--machine", "FILE", "a design of your own: this machine file, with --scheme")
    add(
        "--scheme", choices=["stream", "line"], default="line", help="for --machine (default: line)"
    )
    add("--target", action="append", choices=TARGET_NAMES, help="repeatable (default: all)")
    repeatable("--set", "KEY=VALUE", "change one machine key in every design")
    repeatable("--sweep", "KEY=A,B", "try each value of a machine key")
    add("-O", dest="level", choices=list("0123sz"), default="3", help="optimisation (default: 3)")
    repeatable("--cflag", "FLAG", "for every build, the baseline's too, as in --cflag=-Iinclude")
    add(
        "--max-cycles",
        type=_positive,
        default=100 * 10**9,
        metavar="N",
        help="fail a run that gets this far (default: 100 billion)",
    )
    add("-j", "--jobs", type=_positive, metavar="N", help="at once (default: one for each core)")
    add("--dask", metavar="ADDRESS", help="hand the runs to this Dask scheduler")
