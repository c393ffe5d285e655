"""Options that several commands take."""

from argparse import ArgumentParser, ArgumentTypeError, _ActionsContainer
from pathlib import Path

from seal.quantities import parse_number


def number(text: str) -> int:
    try:
        return parse_number(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a number such as 4096, 4K or 0x1000") from None


def add_keys(parser: _ActionsContainer, needed: str) -> None:
    parser.add_argument(
        "--keys", type=Path, metavar="DIR", help=f"the folder with {needed} (default: $SEAL_KEYS)"
    )


def add_passphrase(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--passphrase-file",
        type=Path,
        metavar="FILE",
        help="its first line is the key's passphrase (default: $SEAL_PASSPHRASE, or a prompt)",
    )


def add_device_keys(parser: ArgumentParser) -> None:
    """What a device holds. `seal.run.device_keys` reads these."""
    add_keys(parser, "device.key and vendor.pub")
    parser.add_argument("--device-key", type=Path, metavar="FILE", help="in place of device.key")
    add_passphrase(parser)


def add_machine(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--machine",
        default="default",
        metavar="NAME|FILE",
        help="a preset or a TOML file (default: default)",
    )
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="change one machine key")
