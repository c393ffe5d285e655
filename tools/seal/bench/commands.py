"""Runs other commands, many at once, so that an interruption stops them all."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

from seal.errors import SealError

Item = TypeVar("Item")
Result = TypeVar("Result")
Command = Sequence[str | Path]

_running: set[subprocess.Popen[bytes]] = set()
_stopping = threading.Event()
_lock = threading.Lock()


def run(
    command: Command, folder: Path | None = None, stdin: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    pipe = subprocess.PIPE
    with _lock:
        if _stopping.is_set():
            raise CancelledError
        try:
            process = subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, stderr=pipe)
        except OSError as error:
            raise SealError(f"cannot start {command[0]}: {error.strerror}") from error
        _running.add(process)
    try:
        output, errors = process.communicate(stdin)
    finally:
        with _lock:
            _running.remove(process)
    return subprocess.CompletedProcess(command, process.returncode, output, errors)


def complaint(result: subprocess.CompletedProcess[bytes]) -> str:
    """The line of a failed command that says the most."""
    lines = result.stderr.decode(errors="replace").splitlines()
    telling = [line for line in lines if "error:" in line] or lines[-1:]
    return telling[0].removeprefix("seal: error: ") if telling else f"status {result.returncode}"


def output_of(what: str, command: Command, folder: Path | None = None, stdin: bytes = b"") -> bytes:
    result = run(command, folder, stdin)
    if result.returncode:
        raise SealError(f"cannot {what}: {complaint(result)}")
    return result.stdout


def progress(title: str, items: Iterable[Item], total: int) -> Iterable[Item]:
    # A log file gets a line now and then, and not ten a second.
    interval = 0.1 if sys.stderr.isatty() else 30
    shown = total > 0 and (sys.stderr.isatty() or title == "running")
    return tqdm(items, title, total, mininterval=interval, disable=not shown)


def in_parallel(
    title: str, work: Callable[[Item], Result], items: Iterable[Item], jobs: int | None
) -> Generator[tuple[Item, Result], None, None]:
    """Each item with its result, as they finish."""
    with ThreadPoolExecutor(jobs or len(os.sched_getaffinity(0))) as pool:
        try:
            futures = {pool.submit(work, item): item for item in items}
            for future in progress(title, as_completed(futures), len(futures)):
                yield futures[future], future.result()
        except BaseException:
            with _lock:
                _stopping.set()
                for process in _running:
                    process.terminate()
            pool.shutdown(cancel_futures=True)
            _stopping.clear()
            raise
