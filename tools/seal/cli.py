"""The `seal` command. It imports only the chosen subcommand, since builds wait for it."""

import gc
import importlib
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from typing import NoReturn

from seal import interrupts
from seal.commands import SUMMARIES
from seal.errors import SealError

_FAILURE, _WRONG_USAGE, _CANNOT_START = 1, 2, 125
_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # more than the imports make

_EXAMPLES = """\
examples:
  seal keygen keys
  sealcc -fseal=stream -fseal-keys=keys hello.c -o hello
  seal run --keys keys hello

`seal COMMAND --help` describes one command."""


def _status(usual: int) -> int:
    """A program may exit with 1 or 2, so `run` has a status of its own for both."""
    return _CANNOT_START if sys.argv[1:2] == ["run"] else usual


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(_status(_WRONG_USAGE), f"seal: error: {message} (see `{self.prog} --help`)\n")


def _parser() -> ArgumentParser:
    parser = _Parser(
        prog="seal",
        description="Seals embedded programs, and runs them on a modelled chip.",
        epilog=_EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in SUMMARIES.items():
        command = commands.add_parser(
            name, help=summary, formatter_class=RawDescriptionHelpFormatter, allow_abbrev=False
        )
        if sys.argv[1:2] == [name]:
            module = importlib.import_module(f"seal.commands.{name.replace('-', '_')}")
            command.description, command.epilog = module.__doc__, module.EXAMPLES
            command.set_defaults(action=module.main)
            module.add_arguments(command)
    return parser


def main() -> int:
    interrupts.take_over()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        options = _parser().parse_args()
        status: int = options.action(options)
    except SealError as error:
        print(
            f"seal: error: {error}" + (f"\nseal: note: {error.note}" if error.note else ""),
            file=sys.stderr,
        )
        return _status(_FAILURE)
    except OSError as error:
        print(f"seal: error: {error}", file=sys.stderr)
        return _status(_FAILURE)
    except MemoryError:
        print("seal: error: the host is out of memory", file=sys.stderr)
        return _status(_FAILURE)
    except KeyboardInterrupt as interruption:
        return interrupts.status_of(interruption)
    gc.freeze()  # or Python would walk every imported object once more, as it exits
    return status
