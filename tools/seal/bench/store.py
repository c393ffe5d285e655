"""Finished runs, one file each, so that an interrupted command can go on where it stopped."""

import json
from pathlib import Path

from seal.bench.job import Record
from seal.files import write_output

# These say something of the host at that moment, and nothing of the program.
_WORTH_RETRYING = "not_started", "interrupted"


class Store:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self._folder = folder

    def find(self, key: str) -> Record | None:
        try:
            return Record(**json.loads((self._folder / f"{key}.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def keep(self, key: str, record: Record) -> None:
        if record.outcome not in _WORTH_RETRYING:
            write_output(self._folder / f"{key}.json", json.dumps(record._asdict()).encode())
