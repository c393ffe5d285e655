"""Reading inputs and writing outputs, so that a failure loses nothing."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from seal.errors import SealError

MAX_INPUT_BYTES = 1 << 30
# In a build tree and in a wheel alike, the package stands among the other parts of the toolchain.
TOOLCHAIN = Path(__file__).parent.parent


def read_input(path: Path, limit: int = MAX_INPUT_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            status = os.fstat(file.fileno())
            if status.st_size <= limit:
                contents = file.read() if stat.S_ISREG(status.st_mode) else file.read(limit + 1)
                if len(contents) <= limit:
                    return contents
    except OSError as error:
        raise SealError(f"cannot read {path}: {error.strerror}") from error
    raise SealError(f"{path} is larger than the limit of {limit} bytes")


def _holds_key(path: Path) -> bool:
    with path.open("rb") as file:
        text = file.read(4096).partition(b"\0")[0]  # a program may well hold a key among its data
    return b"-----BEGIN " in text


def check_output(path: Path, inputs: Iterable[Path]) -> None:
    """Refuses a path whose file must not be lost, or that cannot be written."""
    if path.is_dir() or not path.parent.is_dir():
        cause = "it is a folder" if path.is_dir() else f"there is no folder {path.parent}"
        raise SealError(f"cannot write {path}: {cause}")
    if not path.is_file():
        return
    if any(os.path.exists(other) and path.samefile(other) for other in inputs):  # noqa: PTH110
        raise SealError(f"{path} is an input, and will not be overwritten")
    if _holds_key(path):
        raise SealError(f"{path} is a key, and will not be overwritten")


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SealError(f"cannot make the folder {path}: {error.strerror}") from error


def is_written_in_place(path: Path) -> bool:
    """Devices and pipes are, and so is /dev/stdout wherever it leads."""
    return path.exists() and (not path.is_file() or str(path.parent) in ("/dev", "/dev/fd"))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A name to write under. If the block ends well, what it left there replaces the file."""
    if is_written_in_place(path):
        yield path
        return
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{target.name[:48]}.{os.urandom(8).hex()}")
    try:
        yield partial
        if partial.exists():
            partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def write_output(path: Path, contents: bytes, executable: bool = False) -> None:
    """Replaces the file at once or not at all."""
    try:
        if is_written_in_place(path):
            with path.open("ab") as file:
                file.write(contents)
            return
        with replacing(path) as partial:
            write_new(partial, contents, 0o777 if executable else 0o666)
    except OSError as error:
        raise SealError(f"cannot write {path}: {error.strerror}") from error


def write_new(path: Path, contents: bytes, mode: int) -> None:
    """Creates the file. After a failure or Ctrl-C, it is gone again."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(contents)
    except BaseException:
        path.unlink()
        raise
