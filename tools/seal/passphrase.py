"""The passphrase of a private key: from a file, else $SEAL_PASSPHRASE, else the terminal."""

import os
from codecs import BOM_UTF8
from contextlib import suppress
from pathlib import Path

from seal.errors import SealError
from seal.files import read_input

_MAX_BYTES = 1023  # OpenSSL reads no more of a passphrase


def _has_terminal() -> bool:
    """A background job, or a step of Ninja's, would be stopped for good if it asked."""
    for stream in 0, 2:
        with suppress(OSError):
            return os.tcgetpgrp(stream) == os.getpgrp()
    return False


def _ask(key: Path, is_new: bool) -> bytes:
    import getpass

    if not _has_terminal():
        raise SealError(
            f"{key} needs a passphrase, and there is no terminal to ask on; "
            "set SEAL_PASSPHRASE, or pass --passphrase-file FILE"
        )
    try:
        answer = getpass.getpass(f"{'New passphrase' if is_new else 'Passphrase'} for {key}: ")
        if is_new and getpass.getpass("The same again: ") != answer:
            raise SealError("the two passphrases differ")
    except (EOFError, UnicodeDecodeError):
        raise SealError(f"no passphrase for {key} could be read from the terminal") from None
    return os.fsencode(answer)


def passphrase_for(key: Path, file: Path | None, is_new: bool = False) -> bytes:
    if file:
        first_line = read_input(file, 1 << 16).removeprefix(BOM_UTF8).partition(b"\n")[0]
        passphrase = first_line.removesuffix(b"\r")
    else:
        passphrase = os.environb.get(b"SEAL_PASSPHRASE") or _ask(key, is_new)
    if not 0 < len(passphrase) <= _MAX_BYTES:
        raise SealError(
            f"the passphrase {f'in {file}' if file else f'for {key}'} has {len(passphrase)} bytes, "
            f"but must have from 1 to {_MAX_BYTES}"
        )
    return passphrase
