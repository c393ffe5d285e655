"""Makes key pairs, as PEM files: Ed25519 for the vendor, and X25519 for each device.

It writes vendor.key, vendor.pub, device.key and device.pub, and never overwrites a key.
"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from seal.commands.shared import add_passphrase

EXAMPLES = """\
examples:
  seal keygen keys                               both pairs, to try things out
  seal keygen release --only vendor --encrypt    on the signing host
  seal keygen units --names unit-1 unit-2        at the factory"""


def _name(text: str) -> str:
    if not text or "/" in text or text == "vendor":
        raise ArgumentTypeError(f"{text!r} cannot name a device")
    return text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="made if it is missing")
    which = parser.add_mutually_exclusive_group().add_argument
    which("--only", choices=["vendor", "device"], help="make just this pair")
    which(
        "--names",
        action="extend",
        nargs="+",
        type=_name,
        metavar="NAME",
        help="make just NAME.key and NAME.pub, for each of these devices",
    )
    parser.add_argument(
        "--encrypt",
        action="store_true",
        help="protect the private keys by a passphrase; --passphrase-file implies it",
    )
    add_passphrase(parser)


def main(options: Namespace) -> int:
    from seal.keys import DEVICE, VENDOR, KeyFolder

    KeyFolder(options.folder, passphrase_file=options.passphrase_file).generate(
        options.names or ([options.only] if options.only else [VENDOR, DEVICE]),
        options.encrypt or options.passphrase_file is not None,
    )
    return 0
