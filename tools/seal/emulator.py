"""Starts the patched QEMU, and holds the conversation with the model inside it.

The model finds its request on descriptor 3 and the program on 4, and writes its report to 5. It
ends the run, with a report, when the pipe on 6 closes: so no emulator outlives this process.
Keys travel in the request, and never on a command line.
"""

import fcntl
import os
import select
import signal
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from seal import interrupts
from seal.errors import SealError
from seal.files import TOOLCHAIN
from seal.machine import Machine, Value
from seal.targets import Target

NO_LIMIT = (1 << 64) - 1

_FIRST_DESCRIPTOR = 3
_GRACE_SECONDS = 2

OUTPUT = "standard-output"

Report = dict[str, Value]


class Attack(NamedTuple):
    kind: str
    cycle: int
    address: int
    source: int = 0
    on_metadata: int = 0  # 1 for one piece of the block's metadata, instead of the block
    pick: int = 0  # which piece, and which bit of it


class Request(NamedTuple):
    target: Target
    file: bytes
    machine: Machine
    arguments: Sequence[str]
    keys: tuple[bytes, bytes] | None  # the device's private and the vendor's public key
    attacks: Sequence[Attack] = ()
    max_cycles: int = NO_LIMIT
    one_instruction_per_block: bool = False
    modelled: bool = True
    shortcuts: bool = True
    qemu_arguments: Sequence[str] = ()
    seed: int | None = None  # for the keys of the data engine; otherwise they are random
    trace: Path | None = None
    dump: Path | None = None
    profile: bool = False
    debugger: int | None = None  # a listening socket, on which the run waits for gdb
    # If given, the program's files are confined to it, and its output goes to OUTPUT there.
    folder: Path | None = None
    cancel: int | None = None  # a descriptor that ends the run by becoming readable


def _encode(request: Request) -> bytes:
    items: list[tuple[str, object]] = [
        *request.machine.items(),
        *(("argument", argument) for argument in request.arguments),
        *(("tamper", " ".join(map(str, attack))) for attack in request.attacks),
        ("max_cycles", request.max_cycles),
        ("unprotected", int(request.keys is None)),
        ("modelled", int(request.modelled)),
        ("shortcuts", int(request.shortcuts)),
    ]
    optional = {
        "seed": request.seed,
        "trace": request.trace,
        "dump": request.dump,
        "profile": request.profile or None,
        "debugged": request.debugger,
        "folder": request.folder,
    }
    items += [(key, value) for key, value in optional.items() if value is not None]
    if request.keys:
        items += [("device_key", request.keys[0].hex()), ("vendor_key", request.keys[1].hex())]
    return b"".join(os.fsencode(f"{key}={value}\0") for key, value in items)


def _decode(report: bytes) -> Report:
    items = (item.partition("=") for item in report.decode(errors="replace").split("\0")[:-1])
    return {
        key.removeprefix("count."): int(value) if key.startswith("count.") else value
        for key, _, value in items
    }


def _in_memory(contents: bytes) -> int:
    descriptor = os.memfd_create("seal")
    with open(descriptor, "wb", closefd=False) as file:
        file.write(contents)
    return descriptor


def _spawn(request: Request, descriptors: list[int]) -> int:
    """Hands the descriptors over to the emulator, and closes them here."""
    emulator = str(TOOLCHAIN / f"qemu-system-{request.target.name}")
    accelerator = "tcg,thread=single,tb-size=256"
    if request.one_instruction_per_block:
        accelerator += ",one-insn-per-tb=on"
    command = [
        emulator,
        "-machine",
        "seal",
        "-accel",
        accelerator,
        "-nodefaults",
        "-no-user-config",
        "-display",
        "none",
    ]
    if request.debugger is not None:
        socket = f"socket,id=gdb,fd={_FIRST_DESCRIPTOR + len(descriptors)}"
        command += [
            "-chardev",
            f"{socket},server=on,wait=off,nodelay=on",
            "-gdb",
            "chardev:gdb",
            "-S",
        ]
        descriptors = [*descriptors, os.dup(request.debugger)]
    # Out of the way of the numbers that they are to get.
    moved = [
        fcntl.fcntl(each, fcntl.F_DUPFD_CLOEXEC, _FIRST_DESCRIPTOR + len(descriptors))
        for each in descriptors
    ]
    actions: list[tuple[object, ...]] = [
        (os.POSIX_SPAWN_DUP2, each, number) for number, each in enumerate(moved, _FIRST_DESCRIPTOR)
    ]
    if request.folder:
        actions += [
            (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
            (
                os.POSIX_SPAWN_OPEN,
                1,
                request.folder / OUTPUT,
                os.O_WRONLY | os.O_CREAT | os.O_TRUNC,
                0o600,
            ),
            (os.POSIX_SPAWN_DUP2, 1, 2),
        ]
    try:
        return os.posix_spawn(
            emulator,
            [*command, *request.qemu_arguments],
            os.environ,
            file_actions=actions,
            setsigmask=interrupts.STOP_SIGNALS,
        )
    except OSError as error:
        raise SealError(f"cannot start {emulator}: {error.strerror}") from error
    finally:
        for each in descriptors + moved:
            os.close(each)


def run(request: Request) -> Report:
    """A run without a folder shares our streams, and reports Ctrl-C as one more way to end."""
    report_out, report_in = os.pipe()
    lifeline_out, lifeline_in = os.pipe()
    inputs = _in_memory(_encode(request)), _in_memory(request.file)
    # Ctrl-C must wait until we are ready to end the child.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, interrupts.STOP_SIGNALS)
    child = _spawn(request, [*inputs, report_in, lifeline_out])
    ending: Report = {}
    watched = [each for each in (report_out, request.cancel) if each is not None]
    with os.fdopen(report_out, "rb") as reports:
        try:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            select.select(watched, [], [])
        except KeyboardInterrupt as interruption:
            if request.folder:
                raise
            status = interrupts.status_of(interruption)
            ending = {"status": status, "outcome": "interrupted", "message": ""}
        finally:
            os.close(lifeline_in)
            if not select.select([reports], [], [], _GRACE_SECONDS)[0]:  # stuck on a full pipe, say
                os.kill(child, signal.SIGKILL)
            report = _decode(reports.read()) | ending
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if not report:
        raise SealError(f"the emulator ended without a report (status {status})")
    if "lost" in report:
        raise SealError(str(report["lost"]))
    return report
