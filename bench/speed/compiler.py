"""`sealcc -fseal=stream` against Clang alone, and against itself on a tenth of the input."""

import shlex
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import TOOLS, Command, Row, Timing, best, source_of

_TARGETS = "mipsel", "riscv32"
_REAL_FILES = {"lua": "src/l*.c", "zlib": "*flate.c", "cjson": "cJSON*.c"}
_LARGE = 50_000
_SMALL = _LARGE // 10
_ONE_LINE_REPEATS = 10  # more, since a run is so short


def _clang_for(target: str, work: Path) -> list[str]:
    """What the driver runs when it needs no plugin, less the file: same target, same headers."""
    command: Command = [
        TOOLS / "sealcc",
        f"--target={target}",
        "-O2",
        "-fseal-no-block-map",
        "-###",
        "line.c",
    ]
    steps = subprocess.run(command, cwd=work, check=True, capture_output=True, text=True).stderr
    words = shlex.split(steps.splitlines()[0])
    words.remove("-###")
    return words[: words.index("-o")] + words[words.index("line.c") + 1 :]


def _total(timings: tuple[Timing, ...]) -> Timing:
    return Timing(
        sum(each.seconds for each in timings), max(each.peak_bytes for each in timings), b""
    )


def _against_clang(work: Path, repeats: int, target: str) -> Iterator[Row]:
    sealcc: Command = [TOOLS / "sealcc", f"--target={target}", "-O2", "-fseal=stream", "-c"]
    clang = _clang_for(target, work)

    def compare(files: list[Path], rounds: int) -> Iterator[Timing]:
        pairs = [
            best([[*each, "-w", file, "-o", "out.o"] for each in (sealcc, clang)], work, rounds)
            for file in files
        ]
        return map(_total, zip(*pairs, strict=True))

    what = "`sealcc -fseal=stream -O2 -c`"
    ours, peer = compare([work / "line.c"], repeats * _ONE_LINE_REPEATS)
    yield Row(what, f"one line, {target}", ours, peer, 1.5)
    for package, pattern in _REAL_FILES.items():
        files = sorted(source_of(package).glob(pattern))
        ours, peer = compare(files, repeats)
        yield Row(what, f"{package}, {len(files)} files, {target}", ours, peer, 1.15)
    # Clang's own time grows faster than this input, and the row tells its share from ours.
    (work / "blocks.c").write_text(_blocks(_LARGE))
    ours, peer = compare([work / "blocks.c"], repeats)
    yield Row(what, f"{_LARGE:,} blocks, {target}", ours, peer, 1.15)


def _blocks(count: int) -> str:
    """One function, with two blocks for each test."""
    tests = (f"  if (in == {number}) out = {number};\n" for number in range(count // 2))
    return f"volatile int in, out;\nint main(void) {{\n{''.join(tests)}}}\n"


def _functions(count: int) -> str:
    """Each function may call the one before it."""
    functions = (
        f"__attribute__((noinline)) void f{number}(void) "
        f"{{ if (in == {number}) f{number - 1}(); out = {number}; }}\n"
        for number in range(1, count)
    )
    return (
        f"volatile int in, out;\nvoid f0(void) {{}}\n{''.join(functions)}"
        f"int main(void) {{ f{count - 1}(); }}\n"
    )


def _growth(
    work: Path, repeats: int, target: str, unit: str, generate: Callable[[int], str]
) -> Row:
    sealcc: Command = [TOOLS / "sealcc", f"--target={target}", "-O2", "-fseal=stream"]
    commands: list[Command] = []
    for count in _LARGE, _SMALL:
        (work / f"{count}.c").write_text(generate(count))
        commands.append([*sealcc, "-fseal-keys=keys", f"{count}.c", "-o", "out"])
    large, small = best(commands, work, repeats)
    case = f"{_LARGE:,} {unit} against {_SMALL:,}, {target}"
    return Row("Compile, link and seal", case, large, small, _LARGE / _SMALL)


def rows(work: Path, repeats: int) -> Iterator[Row]:
    (work / "line.c").write_text("int next(int n) { return n + 1; }\n")
    for target in _TARGETS:
        yield from _against_clang(work, repeats, target)
    for target in _TARGETS:
        yield _growth(work, repeats, target, "blocks", _blocks)
        yield _growth(work, repeats, target, "functions", _functions)
