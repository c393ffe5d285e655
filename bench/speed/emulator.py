"""`seal run` against QEMU's own cache plugin, and over a long run."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from measure import ROOT, TOOLS, Command, Row, Timing, best, once, source_of

_SCHEMES = "stream", "line"
# The emulator was tuned on the first three, on MIPS32.
_RUNS: dict[str, tuple[str, Command]] = {
    "calls.lua": ("lua", [ROOT / "bench/lua/calls.lua"]),
    "tables.lua": ("lua", [ROOT / "bench/lua/tables.lua"]),
    "minigzip": ("minigzip", ["-c", "text"]),
    "mixed.lua": ("lua", [ROOT / "bench/workloads/mixed.lua"]),
}
_ON_PRESETS = "tables.lua", "minigzip"
# For each, its engines beside its own.
_PRESETS = {"hiscock": [], "rogers": [], "mtree": ["chtree"], "peice": [], "secbus": []}
_LONG_RUN = 10**10


def _build(work: Path, name: str, target: str, arguments: Command) -> None:
    command: Command = [TOOLS / "sealcc", f"--target={target}", "-O2", "-w", *arguments, "-lm"]
    subprocess.run([*command, "-o", f"{name}-plain"], cwd=work, check=True)
    sealing: Command = [TOOLS / "seal", "install", "--keys=keys", "--scheme=line"]
    subprocess.run([*sealing, f"{name}-plain", "-o", f"{name}-line"], cwd=work, check=True)
    stream = "-fseal=stream", "-fseal-keys=keys"
    subprocess.run([*command, *stream, "-o", f"{name}-stream"], cwd=work, check=True)


def _seal_run(*arguments: str | Path) -> Command:
    return [TOOLS / "seal", "run", "--keys=keys", *arguments]


def _compare(
    work: Path, repeats: int, run: str, preset: str, engines: list[str]
) -> tuple[Timing, list[Timing]]:
    """The peer, and each scheme on the preset and then with each of the engines."""
    program, arguments = _RUNS[run]
    peer_script = ROOT / "bench/speed/peer.py"
    commands: list[Command] = [
        [sys.executable, peer_script, preset, f"{program}-plain", *arguments]
    ]
    for keys in [], *([f"--set=data.engine={each}"] for each in engines):
        for scheme in _SCHEMES:
            commands.append(
                _seal_run("--machine", preset, *keys, f"{program}-{scheme}", *arguments)
            )
    peer, *ours = best(commands, work, repeats)
    if not peer.output or any(each.output != peer.output for each in ours):
        sys.exit(f"{run} printed something else when sealed, on {preset}")
    return peer, ours


def _long_run(work: Path) -> Row:
    def run(millions: int) -> tuple[Timing, int]:
        timing = once(_seal_run("--stats=stats.json", "long-stream", str(millions)), work)
        counts = json.loads((work / "stats.json").read_bytes())
        if sum(counts["stalls"].values()) != counts["cycles"] - counts["instructions"]:
            sys.exit("the counts of a long run do not add up")
        return timing, counts["instructions"]

    _build(work, "long", "mipsel", [ROOT / "bench/speed/long_run.c"])
    millions = _LONG_RUN // run(10)[1] + 1
    (short, _), (long, instructions) = run(millions), run(10 * millions)
    case = (
        f"{instructions / 1e9:.1f} billion instructions; a tenth took {short.peak_bytes >> 20} MiB"
    )
    return Row("`seal run`, against a tenth as long", case, long, short, 10)


def rows(work: Path, repeats: int) -> Iterator[Row]:
    lua = sorted(path for path in source_of("lua").glob("src/*.c") if path.name != "luac.c")
    zlib = source_of("zlib")
    (work / "text").write_bytes(b"".join(path.read_bytes() for path in lua))
    for target in "mipsel", "riscv32":
        _build(work, "lua", target, lua)
        sources = [*zlib.glob("*.c"), zlib / "test/minigzip.c"]
        _build(work, "minigzip", target, ["-DHAVE_UNISTD_H", f"-I{zlib}", *sources])
        for run in _RUNS:
            peer, timings = _compare(work, repeats, run, "default", [])
            for scheme, ours in zip(_SCHEMES, timings, strict=True):
                yield Row(
                    "`seal run` on `default`", f"{run}, {target}, `{scheme}`", ours, peer, 1 / 6
                )
        for preset, engines in _PRESETS.items():
            for run in _ON_PRESETS:
                peer, timings = _compare(work, repeats, run, preset, engines)
                case = f"{run}, {target}, the slowest of {len(timings)}"
                yield Row(f"`seal run` on `{preset}`", case, max(timings), peer, 1 / 2)
    yield _long_run(work)
