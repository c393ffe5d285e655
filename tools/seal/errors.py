"""The one exception that commands turn into a message."""

from collections.abc import Iterator
from contextlib import contextmanager


class SealError(Exception):
    """A problem that the user can mend: the thing and the cause, then perhaps the way out."""

    def __init__(self, message: str, note: str | None = None) -> None:
        super().__init__(message)
        self.note = note


def printable(name: str) -> str:
    """A name from a file may hold control characters, which a terminal would obey."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in name)


@contextmanager
def about(name: object) -> Iterator[None]:
    """Puts a file's name before the errors that its contents cause."""
    try:
        yield
    except SealError as error:
        raise SealError(f"{name}: {error}", error.note) from error
