"""The `seal` command. Each subcommand imports only what it needs, since builds wait for it."""

import os
import sys
from argparse import (
    REMAINDER,
    SUPPRESS,
    ArgumentParser,
    ArgumentTypeError,
    Namespace,
    RawDescriptionHelpFormatter,
)
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from seal.errors import SealError
from seal.files import TOOLCHAIN, check_output, read_input, write_output
from seal.quantities import parse_number

_FAILURE, _WRONG_USAGE, _CANNOT_START, _INTERRUPTED = 1, 2, 125, 130


@contextmanager
def _about(name: object) -> Iterator[None]:
    """Puts a file's name before the errors that its contents cause."""
    try:
        yield
    except SealError as error:
        raise SealError(f"{name}: {error}", error.note) from error


def _keygen(options: Namespace) -> int:
    from seal.keys import KeyFolder

    KeyFolder(options.folder).generate()
    return 0


def _install(options: Namespace) -> int:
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
    with _about(options.name or options.input):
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
        chosen = Options(
            scheme, iv, Mac[options.mac.upper()], options.integrity_only, options.block
        )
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


def _verify(options: Namespace) -> int:
    from seal.examine import verify
    from seal.keys import KeyFolder

    file, vendor = read_input(options.file), KeyFolder(options.keys).vendor_public()
    with _about(options.file):
        verify(file, vendor)
    print(f"{options.file}: signed by this vendor, and unchanged")
    return 0


def _inspect(options: Namespace) -> int:
    import json

    from seal.examine import as_text, describe

    file = read_input(options.file)
    with _about(options.file):
        facts = describe(file)
    print(json.dumps(facts, indent=2) if options.json else as_text(facts))
    return 0


def _cmake_toolchain(_options: Namespace) -> int:
    print(TOOLCHAIN / "toolchain.cmake")
    return 0


def _run(options: Namespace) -> int:
    from seal.run import run

    if options.command[:1] == ["--"]:
        del options.command[0]
    if not options.command:
        raise SealError("run needs a FILE")
    status, message = run(options)
    if message:
        print(f"seal: error: {message}", file=sys.stderr)
    return status


def _campaign(options: Namespace) -> int:
    from seal.campaign import campaign

    if not options.command:
        raise SealError("campaign needs a FILE")
    print(campaign(options))
    return 0


def _engine_flags(_options: Namespace) -> int:
    print(f"-std=c++20 -O2 -shared -fPIC -I{TOOLCHAIN}/include -L{TOOLCHAIN} -lsealmodel -lnettle")
    return 0


def _bench(options: Namespace) -> int:
    from seal.bench.command import bench

    return bench(options)


def _number(text: str) -> int:
    try:
        return parse_number(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a number such as 4096, 4K or 0x1000") from None


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # A program may exit with 2, so `run` has a status of its own for this.
        status = _CANNOT_START if sys.argv[1:2] == ["run"] else _WRONG_USAGE
        self.exit(status, f"seal: error: {message} (see `{self.prog} --help`)\n")


def _add_machine_options(add: Callable[..., object]) -> None:
    add(
        "--machine",
        default="default",
        metavar="NAME|FILE",
        help="a preset or a TOML file (default: default)",
    )
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="change one machine key")


def _parser() -> ArgumentParser:
    parser = _Parser(
        prog="seal", description="Seals embedded programs, and runs them on a modelled chip."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        name: str, action: Callable[[Namespace], int], summary: str, example: str
    ) -> ArgumentParser:
        sub = commands.add_parser(
            name,
            help=summary,
            description=summary,
            epilog=f"example:\n  {example}",
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        sub.set_defaults(action=action)
        if action in (_install, _verify, _run, _campaign):
            sub.add_argument(
                "--keys", type=Path, metavar="DIR", help="the folder of keys; else $SEAL_KEYS"
            )
        return sub

    add = command(
        "keygen", _keygen, "make a vendor and a device key pair", "seal keygen keys"
    ).add_argument
    add("folder", type=Path, metavar="DIR")

    add = command(
        "install", _install, "seal a plain ELF", "seal install app.elf -o app --keys keys"
    ).add_argument
    add("input", type=Path, metavar="IN")
    add("-o", "--output", type=Path, required=True, metavar="OUT")
    add("--scheme", choices=["stream", "line"], help="else the one that the link recorded")
    add("--iv", choices=["pc", "inline", "mixed"], help="else the one that the link recorded")
    add(
        "--mac",
        choices=["pmac", "cbc"],
        default="pmac",
        help="how blocks are signed (default: pmac)",
    )
    add(
        "--block",
        type=_number,
        choices=[16 << n for n in range(7)],
        default=32,
        metavar="BYTES",
        help="code for each signature: a power of two from 16 to 1024 (default: 32)",
    )
    add("--integrity-only", action="store_true", help="sign `line` code without encrypting it")
    add("--max-size", type=_number, metavar="BYTES", help="fail if the sealed file is larger")
    add(
        "--allow-unsaved-base",
        action="store_true",
        help="accept code that writes the exception PC but never the stream base",
    )
    for private in "--name", "--link-map":  # what the driver knows of the link
        add(private, type=Path, help=SUPPRESS)
    add("--check-only", action="store_true", help=SUPPRESS)

    add = command(
        "verify", _verify, "check the vendor's signature", "seal verify app --keys keys"
    ).add_argument
    add("file", type=Path, metavar="FILE")

    add = command(
        "inspect", _inspect, "show what a sealed ELF says of itself", "seal inspect app --json"
    ).add_argument
    add("file", type=Path, metavar="FILE")
    add("--json", action="store_true")

    command(
        "cmake-toolchain",
        _cmake_toolchain,
        "print the path of the CMake toolchain file",
        'cmake -B build --toolchain "$(seal cmake-toolchain)" -DSEAL_KEYS=keys',
    )

    add = command(
        "run",
        _run,
        "run a program on the emulator",
        "seal run --keys keys --stats s.json lua script.lua",
    ).add_argument
    add("--unprotected", action="store_true", help="run a plain ELF with all protection off")
    _add_machine_options(add)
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
        type=_number,
        default=(1 << 64) - 1,
        metavar="N",
        help="stop with status 124 at this cycle",
    )
    add(
        "--one-insn-per-tb",
        action="store_true",
        help="translate one instruction at a time; no count may change",
    )
    add("--trace", type=Path, metavar="FILE", help="write each fill and write-back as CSV")
    add(
        "--dump-memory",
        type=Path,
        metavar="FILE",
        help="write external memory at exit, as a probe would read it",
    )
    add("command", nargs=REMAINDER, metavar="FILE [ARG...]")

    add = command(
        "campaign",
        _campaign,
        "attack a program many times, and count what is detected",
        "seal campaign --keys keys --attacks 1000 app",
    ).add_argument
    _add_machine_options(add)
    add(
        "--attacks",
        type=_number,
        default=1000,
        metavar="N",
        help="how many must count (default: 1000)",
    )
    add(
        "--seed", type=_number, default=1, metavar="N", help="the same seed gives the same campaign"
    )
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

    command(
        "engine-flags",
        _engine_flags,
        "print the compiler flags for an engine plugin",
        "clang++-22 mine.cpp $(seal engine-flags) -o mine.so",
    )

    bench = command(
        "bench", _bench, "measure what each design costs", "seal bench --only aes,lua -o results"
    )
    if sys.argv[1:2] == ["bench"]:
        from seal.bench.options import add_arguments

        add_arguments(bench)
    return parser


def main() -> int:
    options = _parser().parse_args()
    failure = _CANNOT_START if options.action is _run else _FAILURE
    try:
        status: int = options.action(options)
    except SealError as error:
        print(
            f"seal: error: {error}" + (f"\nseal: note: {error.note}" if error.note else ""),
            file=sys.stderr,
        )
        return failure
    except OSError as error:
        print(f"seal: error: {error}", file=sys.stderr)
        return failure
    except KeyboardInterrupt:
        return _INTERRUPTED
    return status
