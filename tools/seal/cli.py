"""The `seal` command. It imports only the chosen subcommand, since builds wait for it."""

import gc
import importlib
import os
import sys
from argparse import Action, ArgumentParser, RawDescriptionHelpFormatter
from functools import partial
from typing import NoReturn

from seal import interrupts
from seal.commands import SUMMARIES
from seal.errors import SealError
from seal.files import TOOLCHAIN

_FAILURE, _WRONG_USAGE, _CANNOT_START, _BROKEN_PIPE = 1, 2, 125, 141
_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # more than the imports make
_FORMATTER = partial(RawDescriptionHelpFormatter, width=100)  # as wide as the examples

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


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        import json

        versions = json.loads((TOOLCHAIN / "versions.json").read_bytes())
        print(", ".join(f"{name} {version}" for name, version in versions.items()))
        parser.exit()


def _parser() -> ArgumentParser:
    parser = _Parser(
        prog="seal",
        description="Seals embedded programs, and runs them on a modelled chip.",
        epilog=_EXAMPLES,
        formatter_class=_FORMATTER,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the versions and exit")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    if (name := "".join(sys.argv[1:2])) not in SUMMARIES:
        for name, summary in SUMMARIES.items():
            commands.add_parser(name, help=summary)
        parser.set_defaults(action=lambda _: parser.error("COMMAND must come first"))
        return parser
    module = importlib.import_module(f"seal.commands.{name.replace('-', '_')}")
    command = commands.add_parser(
        name,
        description=module.__doc__,
        epilog=module.EXAMPLES,
        formatter_class=_FORMATTER,
        allow_abbrev=False,
    )
    command.set_defaults(action=module.main)
    module.add_arguments(command)
    return parser


def main() -> int:
    interrupts.take_over()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        options = _parser().parse_args()
        status: int = options.action(options)
        print(end="", flush=True)  # sys.stdout may be None
    except BrokenPipeError:  # as under `head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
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
