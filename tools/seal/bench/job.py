"""One run of the emulator. A job carries all that it needs, so that another host can take it."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from seal.bench import commands, identity
from seal.errors import SealError

Files = tuple[tuple[str, bytes], ...]


class Job(NamedTuple):
    file: bytes
    keys: Files  # none for an unprotected run
    options: tuple[str, ...]  # of `seal run`
    arguments: tuple[str, ...]
    stdin: bytes
    files: Files
    tools: str


class Record(NamedTuple):
    outcome: str
    status: int
    message: str
    output: str  # its digest
    statistics: dict[str, Any]

    @staticmethod
    def not_started(message: str) -> "Record":
        return Record("not_started", 0, message, "", {})


def _fill(folder: Path, files: Files) -> None:
    folder.mkdir()
    for name, contents in files:
        (folder / name).write_bytes(contents)


def execute(job: Job) -> Record:
    if identity.signer_and_emulator() != job.tools:
        raise SealError("a worker has another build of sealcc; give each a copy of this one")
    with TemporaryDirectory(prefix="seal-bench-") as name:
        scratch = Path(name)
        _fill(scratch / "keys", job.keys)
        _fill(scratch / "work", job.files)
        (scratch / "program").write_bytes(job.file)
        mode = "--keys=../keys" if job.keys else "--unprotected"
        # The program sees its own name, so every run gives it the same one.
        arguments = [mode, "--stats=../stats.json", *job.options, "../program", *job.arguments]
        result = commands.run([identity.SEAL, "run", *arguments], scratch / "work", job.stdin)
        try:
            statistics = json.loads((scratch / "stats.json").read_bytes())
        except (OSError, ValueError):
            return Record.not_started(f"`seal run` left no counts: {commands.complaint(result)}")
    return Record(
        statistics["outcome"],
        statistics["status"],
        statistics["message"],
        identity.digest(result.stdout),
        statistics,
    )
