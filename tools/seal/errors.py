"""The one exception that commands turn into a message."""


class SealError(Exception):
    """A problem that the user can mend: the thing and the cause, then perhaps the way out."""

    def __init__(self, message: str, note: str | None = None) -> None:
        super().__init__(message)
        self.note = note
