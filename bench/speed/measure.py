"""Times commands, and words the rows of the table."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / "build/bin"

Command = Sequence[str | Path]


class Timing(NamedTuple):
    seconds: float  # of processor time, the command's children included
    peak_bytes: int  # of the largest process
    output: bytes


class Row(NamedTuple):
    what: str
    case: str
    ours: Timing
    peer: Timing
    # What ours may take, as a multiple of the peer's time. Below 1, it is shown as a speed-up.
    limit: float

    def __str__(self) -> str:
        ratio = self.ours.seconds / self.peer.seconds
        measured, target = (
            (f"{1 / ratio:.1f} times as fast", f"{1 / self.limit:.3g}")
            if self.limit < 1
            else (f"{ratio:.2f} times as long", f"{self.limit:.3g}")
        )
        cells = [
            self.what,
            self.case,
            f"{self.ours.seconds:.3f}",
            f"{self.peer.seconds:.3f}",
            measured,
            target + ("" if ratio <= self.limit else ", missed"),
            f"{self.ours.peak_bytes / 2**20:.0f}",
        ]
        return f"| {' | '.join(cells)} |"


HEADING = (
    "| What | Case | Ours, s | Peer, s | Measured | Target | Peak, MiB |\n"
    "|---|---|---:|---:|---|---|---:|"
)


def once(command: Command, folder: Path) -> Timing:
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            sys.exit(f"{' '.join(map(str, command))} exited with {process.returncode}")
        output.seek(0)
        return Timing(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, output.read())


def best(commands: Sequence[Command], folder: Path, repeats: int) -> list[Timing]:
    """The fastest run of each command. They take turns, so that a busy moment hits them alike."""
    rounds = [[once(command, folder) for command in commands] for _ in range(repeats)]
    return [min(timings) for timings in zip(*rounds, strict=True)]


def source_of(package: str) -> Path:
    return Path(
        subprocess.check_output([ROOT / "scripts/fetch-source", package], text=True).strip()
    )
