"""`seal run`: one program on one machine, with its statistics."""

import json
import re
import sys
from argparse import Namespace
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from seal import emulator, machine
from seal.errors import SealError, printable
from seal.files import (
    TOOLCHAIN,
    check_output,
    is_written_in_place,
    read_input,
    replacing,
    write_output,
)
from seal.manifest import FORMAT_VERSION
from seal.quantities import parse_number
from seal.sealed_file import SealedFile

CANNOT_START, REFUSED = 125, 126

_ATTACK = re.compile(r"(?:(?:spoof|replay):(\w+)|splice:(\w+)=(\w+))(?:@(\w+))?")


def _parse_attack(text: str) -> emulator.Attack:
    match = _ATTACK.fullmatch(text)
    try:
        if match:
            spoofed, spliced, source, cycle = (parse_number(part or "0") for part in match.groups())
            if max(spoofed, spliced, source) < 1 << 32 and cycle < emulator.NO_LIMIT:
                return emulator.Attack(text.partition(":")[0], cycle, spoofed or spliced, source)
    except ValueError:
        pass
    raise SealError(
        f"--tamper {text}: write spoof:ADDR, splice:ADDR=FROM or replay:ADDR, and perhaps @CYCLE"
    )


def device_keys(options: Namespace) -> tuple[bytes, bytes]:
    from seal.keys import KeyFolder  # an unprotected run starts faster without it

    keys = KeyFolder(options.keys, options.device_key, options.passphrase_file)
    return keys.device_private().private_bytes_raw(), keys.vendor_public().public_bytes_raw()


def inputs_of(options: Namespace) -> list[Path]:
    names = options.machine, options.passphrase_file, vars(options).get("plain"), *options.command
    return [Path(name) for name in names if name]


def _listen(port: int, resources: ExitStack) -> int:
    import socket

    try:
        listener = resources.enter_context(socket.create_server(("127.0.0.1", port)))
    except (OSError, OverflowError) as error:
        raise SealError(f"--gdb {port}: cannot listen on that port: {error}") from error
    where = "{}:{}".format(*listener.getsockname())
    print(f"seal: waiting for gdb-multiarch -ex 'target remote {where}' PLAIN-ELF", file=sys.stderr)
    return listener.fileno()


def _emulate(request: emulator.Request, gdb_port: int | None) -> emulator.Report:
    """A run that is interrupted leaves the files for its trace and dump as they were."""
    with ExitStack() as outputs:
        trace, dump = (
            outputs.enter_context(replacing(path)) if path else None
            for path in (request.trace, request.dump)
        )
        debugger = None if gdb_port is None else _listen(gdb_port, outputs)
        report = emulator.run(request._replace(trace=trace, dump=dump, debugger=debugger))
        if report["outcome"] == "interrupted":
            for partial in {trace, dump} - {request.trace, request.dump}:
                if partial:
                    partial.unlink(missing_ok=True)
    return report


def _execute(options: Namespace, resolved: machine.Machine) -> emulator.Report:
    attacks = [_parse_attack(text) for text in options.tamper]
    file = read_input(Path(options.command[0]))
    try:
        program = SealedFile.decode(file)
        target = program.target()
        # The device would say the same, but only once there are keys to start it with.
        if not program.is_sealed() and not options.unprotected:
            raise SealError("it is not sealed; link it with -fseal, or run it with --unprotected")
    except SealError as error:
        return {
            "status": REFUSED,
            "outcome": "refused",
            "message": f"the device refused the image: {error}",
        }
    keys = None if options.unprotected else device_keys(options)
    plain = options.plain or (Path(options.command[0]) if options.unprotected else None)
    if options.costs and not plain:
        raise SealError("--costs needs --plain with the ELF that -fseal-plain wrote, for its names")
    if options.plain:
        from seal.symbols import check_plain

        check_plain(options.plain, program, keys[0] if keys else None)
    report = _emulate(
        emulator.Request(
            target,
            program.binary,
            resolved,
            options.command,
            keys,
            attacks,
            options.max_cycles,
            options.one_insn_per_tb,
            shortcuts=not options.no_shortcuts,
            trace=options.trace,
            dump=options.dump_memory,
            profile=bool(options.profile or options.costs),
        ),
        options.gdb,
    )
    steps, sealed_map, costs = (
        str(report.pop(f"profile.{part}", "")) for part in ("steps", "block_map", "costs")
    )
    if options.profile and steps:
        from seal.profile import profile_of  # which needs NumPy

        write_output(options.profile, profile_of(steps, sealed_map, None if keys else file))
    if options.costs and plain and steps:
        from seal.cost_report import cost_report

        write_output(options.costs, cost_report(costs, int(report["cycles"]), plain).encode())
    if plain and "fault.pc" in report:
        from seal.symbols import places

        (place,) = places(plain, [int(report.get("fault.jump") or report["fault.pc"])]).values()
        report |= {"fault.function": place.function, "fault.source": place.source}
        report["message"] = f"{report['message']}, in {printable(str(place))}"
    return report


def _nest(flat: Mapping[str, object]) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for key, value in flat.items():
        *tables, name = key.split(".")
        table = nested
        for part in tables:
            table = table.setdefault(part, {})
        table[name] = value
    return nested


def _statistics(report: emulator.Report, resolved: machine.Machine) -> bytes:
    counts = {"instructions": 0, "cycles": 0, "taken_branches": 0, "stalls": {}} | _nest(report)
    versions = json.loads((TOOLCHAIN / "versions.json").read_bytes()) | {
        "image_format": FORMAT_VERSION
    }
    return (
        json.dumps(counts | {"versions": versions, "machine": _nest(resolved)}, indent=2) + "\n"
    ).encode()


def run(options: Namespace) -> tuple[int, str]:
    """The exit status, and what to tell the user, if anything."""
    asked = options.stats, options.trace, options.dump_memory, options.profile, options.costs
    outputs = [output for output in asked if output]
    for output in outputs:
        check_output(output, inputs_of(options))
        if (
            not is_written_in_place(output)
            and sum(output.resolve() == each.resolve() for each in outputs) > 1
        ):
            raise SealError(f"{output} is named for two outputs")
    resolved: machine.Machine = {}
    try:
        resolved = machine.resolve(options.machine, options.set)
        report = _execute(options, resolved)
    except SealError as error:
        report = {"status": CANNOT_START, "outcome": "not_started", "message": str(error)}
    if options.stats:
        write_output(options.stats, _statistics(report, resolved))
    about_file = report["message"] and report["status"] != CANNOT_START
    return int(
        report["status"]
    ), f"{options.command[0]}: {report['message']}" if about_file else str(report["message"])
