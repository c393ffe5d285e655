"""`seal install` against MCUboot's imgtool and against itself, and the start of `seal run`."""

import json
import subprocess
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from measure import TOOLS, Command, Row, best, source_of

_TARGETS = "mipsel", "riscv32"
_SCHEMES = "stream", "line"
_MEGABYTE = 1 << 20
_FUNCTIONS = 5000
_IMGTOOL = Path(sys.executable).with_name("imgtool")
_LOAD_KEYS = "from cryptography.hazmat.primitives.serialization import load_pem_private_key"


def _run(work: Path, *command: str | Path) -> bytes:
    return subprocess.check_output(command, cwd=work)


def _sealcc(work: Path, target: str, *arguments: str | Path) -> None:
    _run(work, TOOLS / "sealcc", f"--target={target}", "-fseal=stream", *arguments)


def _install(plain: str, scheme: str) -> Command:
    return TOOLS / "seal", "install", plain, "--scheme", scheme, "--keys=keys", "-o", f"{plain}.out"


def _sealed_bytes(work: Path, plain: str) -> tuple[int, int]:
    """Of code, and of data."""
    _run(work, *_install(plain, "line"))
    facts = json.loads(_run(work, TOOLS / "seal", "inspect", "--json", f"{plain}.out"))
    return facts["code_bytes"], facts["data_bytes"]


def _repeatable(work: Path, target: str, name: str, *arguments: str | Path) -> str:
    """An object with no global symbols, so that a link takes any number of copies."""
    _sealcc(work, target, "-r", "-ffunction-sections", "-Wl,--unique", *arguments, "-o", name)
    _run(work, "llvm-objcopy-22", "--wildcard", "--localize-symbol=*", name)
    return name


def _link(work: Path, target: str, part: str, copies: int) -> str:
    name = f"{part}-{copies}.elf"
    _sealcc(work, target, "-fseal-defer", "empty.c", *[part] * copies, "-lm", "-o", name)
    return name


def _start_up(work: Path, repeats: int) -> Iterator[Row]:
    for target, scheme in product(_TARGETS, _SCHEMES):
        _sealcc(work, target, f"-fseal={scheme}", "-fseal-keys=keys", "empty.c", "-o", "empty")
        run: Command = TOOLS / "seal", "run", "--keys=keys", "empty"
        ours, peer = best([run, [sys.executable, "-I", "-c", _LOAD_KEYS]], work, 3 * repeats)
        yield Row("`seal run`, empty program", f"{target}, {scheme}", ours, peer, 3)


def _imgtool(work: Path, size: int) -> Command:
    (work / "firmware.bin").write_bytes(bytes(size))
    keys = "--key=keys/vendor.key", "--encrypt=keys/device.pub"
    layout = "--version=1", "--header-size=512", "--pad-header", f"--slot-size={2 * size}"
    return _IMGTOOL, "sign", *keys, *layout, "firmware.bin", "firmware.signed"


def _by_size(work: Path, target: str, repeats: int) -> Iterator[Row]:
    """The programs are copies of Lua: the fewest that reach 1 MiB of code, and 16 times as many."""
    sources = [path for path in source_of("lua").glob("src/*.c") if path.name[:4] != "luac"]
    lua = _repeatable(work, target, "lua", "-O2", *sorted(sources))
    copies = 1
    while (sizes := _sealed_bytes(work, small := _link(work, target, lua, copies)))[0] < _MEGABYTE:
        copies += 1
    large = _link(work, target, lua, 16 * copies)
    large_code, _ = _sealed_bytes(work, large)
    for scheme in _SCHEMES:
        ours, peer = best([_install(small, scheme), _imgtool(work, sum(sizes))], work, 3 * repeats)
        case = f"{target}, {scheme}, {sizes[0] / _MEGABYTE:.1f} MiB of code"
        yield Row("`seal install`, against imgtool", case, ours, peer, 1.5)
        ours, peer = best([_install(large, scheme), _install(small, scheme)], work, repeats)
        case = (
            f"{target}, {scheme}, {large_code / _MEGABYTE:.0f} MiB of code; "
            f"peak {ours.peak_bytes / (work / large).stat().st_size:.1f} times the file"
        )
        yield Row("`seal install`, against the small case", case, ours, peer, 16)


def _by_functions(work: Path, target: str, repeats: int) -> Iterator[Row]:
    (work / "functions.c").write_text(
        "int f0(int n) { return n; }\n"
        + "".join(
            f"int f{n}(int n) {{ return n > {n} ? f{n // 2}(n - 1) : n * {n}; }}\n"
            for n in range(1, _FUNCTIONS)
        )
    )
    part = _repeatable(work, target, "functions", "functions.c")
    many, few = (_install(_link(work, target, part, copies), "stream") for copies in (10, 1))
    ours, peer = best([many, few], work, repeats)
    what = f"`seal install`, {10 * _FUNCTIONS:,} functions against {_FUNCTIONS:,}"
    yield Row(what, f"{target}, stream", ours, peer, 10)


def rows(work: Path, repeats: int) -> Iterator[Row]:
    if not _IMGTOOL.exists():
        sys.exit("the signer's peer is missing; `scripts/set-up speed` installs it")
    (work / "empty.c").write_text("int main(void) { return 0; }\n")
    yield from _start_up(work, repeats)
    for target in _TARGETS:
        yield from _by_size(work, target, repeats)
        yield from _by_functions(work, target, repeats)
