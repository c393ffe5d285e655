"""Measures the project's goals for overhead with `seal bench`, and prints them as Markdown.

docs/results.md has the method. A pair of figures is MIPS32 / RISC-V.
"""

import argparse
import json
import subprocess
import sys
import tomllib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import geometric_mean
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
TARGETS = "mipsel", "riscv32"
SIZES = "1K", "2K", "4K", "8K"
USUAL_SIZE = "4K"
WORKLOADS = tomllib.loads((ROOT / "bench/workloads/workloads.toml").read_text())["workloads"]
FOUR_KINDS = [name for name, each in WORKLOADS.items() if each["kind"] == "hiscock"]

Row = dict[str, Any]
Pair = list[float]


class Runs:
    """Those of one size of cache."""

    def __init__(self, folder: Path, size: str | None, designs: str, more: Sequence[str]) -> None:
        sizes = [f"--set={side}cache.size={size}" for side in "id" if size]
        command = [str(ROOT / "build/bin/seal"), "bench", "--designs", designs, *sizes, *more]
        subprocess.run([*command, "-o", folder], stdout=subprocess.DEVNULL, check=True)
        self.rows: list[Row] = json.loads((folder / "results.json").read_bytes())["runs"]

    def over(
        self,
        design: str,
        value: Callable[[Row], float],
        among: Callable[[Row], bool] = lambda _: True,
        combine: Callable[[list[float]], float] = geometric_mean,
    ) -> Pair:
        chosen = [row for row in self.rows if row["design"] == design and among(row)]
        return [combine([value(row) for row in chosen if row["target"] == t]) for t in TARGETS]

    def ratio(self, design: str, field: str, other: str, other_field: str) -> Pair:
        ours = self.over(design, lambda row: row[field])
        theirs = self.over(other, lambda row: row[other_field])
        return [one / another - 1 for one, another in zip(ours, theirs, strict=True)]

    def overhead(self, design: str, among: Callable[[Row], bool] = lambda _: True) -> Pair:
        return [each - 1 for each in self.over(design, lambda row: 1 + row["overhead"], among)]

    def against_best_baseline(self, design: str) -> Pair:
        """Over whichever is faster of the baselines that fill one line and two."""
        both = (self.ratio(design, "cycles", d, "baseline_cycles") for d in ("line", "rogers"))
        return list(map(max, *both))

    def most(self, design: str, field: str) -> Pair:
        return self.over(design, lambda row: row[field], combine=max)


def percent(pair: Pair, digits: int = 1) -> str:
    return " / ".join(f"{100 * each:.{digits}f}" for each in pair) + "%"


def whole(pair: Pair) -> str:
    return " / ".join(dict.fromkeys(f"{each:,.0f}" for each in pair))


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows])


def goal(what: str, measured: Pair, limit: Pair | float, form: Callable[[Pair], str]) -> list[str]:
    limits = limit if isinstance(limit, list) else [limit]
    met = [ours <= most for ours, most in zip(measured, limits * len(TARGETS), strict=False)]
    verdict = " / ".join("yes" if each else "no" for each in met)
    return [
        what,
        form(limits),
        form(measured),
        verdict if len(set(met)) > 1 else verdict[:3].strip(),
    ]


def share(pair: Pair, part: float) -> Pair:
    return [each * part for each in pair]


def compiler_goals(runs: Runs, with_lto: Runs) -> Iterable[list[str]]:
    merge = runs.overhead("hiscock")
    for design, label, part in ("hiscock-profile", "with", 0.5), ("hiscock-grow", "without", 0.75):
        what = f"A. `grow` on `hiscock`, {label} a profile"
        yield goal(what, runs.overhead(design), share(merge, part), percent)
        growth = runs.ratio(design, "code_bytes", "hiscock", "code_bytes")
        yield goal("code over `merge`", growth, 0.25, percent)
    for what, each in ("Hiscock's four kinds, with a profile", runs), ("and `-flto`", with_lto):
        four = each.overhead("hiscock-profile", lambda row: row["program"] in FOUR_KINDS)
        yield goal(what, four, 0.24, percent)


def front_end_goals(runs: Runs) -> Iterable[list[str]]:
    yield goal("B. `stream` on `default`", runs.against_best_baseline("stream"), 0.045, percent)
    yield goal("its worst program", runs.most("stream", "overhead"), 0.15, percent)
    growth = runs.ratio("stream", "code_bytes", "line", "code_bytes")
    yield goal("code over the plain build", growth, 0.1, percent)
    yield goal("Trivium engines", runs.most("stream", "cipher_engines"), 4, whole)
    yield goal("bytes of added state", runs.most("stream", "on_chip_bytes"), 2048, whole)


def signature_goals(by_size: dict[str, Runs]) -> Iterable[list[str]]:
    def fine(pair: Pair) -> str:
        return percent(pair, 2)

    usual = by_size[USUAL_SIZE]
    yield goal("C. `line` on `default`", usual.against_best_baseline("line"), 0.009, fine)
    for size in "1K", USUAL_SIZE:
        runs = by_size[size]
        half = share(runs.overhead("rogers-pmac-run"), 0.5)
        yield goal(f"at {size}, half of `rogers`", runs.against_best_baseline("line"), half, fine)
    for design in "line", "stream":
        signatures = usual.most(design, "code_signature_share")
        yield goal(f"signatures of `{design}`", signatures, 0.125, percent)


def data_goals(by_size: dict[str, Runs]) -> Iterable[list[str]]:
    for size, runs in by_size.items():
        what = f"{'D. `tree` ' if size == SIZES[0] else ''}at {size}, half of `rogers`"
        half = share(runs.overhead("rogers"), 0.5)
        yield goal(what, runs.against_best_baseline("tree"), half, percent)
        on_chip = runs.most("tree", "on_chip_bytes"), runs.most("rogers", "on_chip_bytes")
        yield goal("bytes on chip", *on_chip, whole)
    yield goal("metadata", by_size[USUAL_SIZE].most("tree", "metadata_share"), 0.3, percent)


def by_program(runs: Runs, designs: Sequence[str]) -> str:
    half = {name: each["half"] for name, each in WORKLOADS.items()}

    def row(label: str, names: Sequence[str]) -> list[str]:
        overheads = (runs.overhead(each, lambda row: row["program"] in names) for each in designs)
        return [label, *(percent(each).removesuffix("%") for each in overheads)]

    rows = []
    programs = list(dict.fromkeys(each["program"] for each in runs.rows))
    for part in dict.fromkeys(half[name] for name in programs):
        names = [name for name in programs if half[name] == part]
        rows += [*(row(f"`{name}`", [name]) for name in names), row(f"**{part} half**", names)]
    return table(
        ["Overhead, %", *(f"`{each}`" for each in designs)], [*rows, row("**all**", programs)]
    )


def by_cache(by_size: dict[str, Runs]) -> str:
    def row(label: str, figure: Callable[[Runs], Pair]) -> list[str]:
        return [label, *(percent(figure(runs), 2).removesuffix("%") for runs in by_size.values())]

    def own(design: str) -> list[str]:
        return row(f"`{design}`", lambda runs: runs.overhead(design))

    def best(design: str, label: str = "") -> list[str]:
        return row(f"`{design}`{label}", lambda runs: runs.against_best_baseline(design))

    rows = [best("line"), own("rogers-pmac-run"), best("rogers-pmac-run", ", over our baseline")]
    rows += [best("rogers-double"), best("tree"), best("tree-small-cache"), own("rogers")]
    return table(["Overhead, %", *SIZES], rows)


def by_mechanism(runs: Runs) -> str:
    designs = tomllib.loads((ROOT / "tools/seal/bench/designs.toml").read_text())
    rows = [
        [
            f"`{name}`",
            design["description"],
            whole(runs.most(name, "cipher_engines")),
            whole(runs.most(name, "on_chip_bytes")),
            percent(runs.overhead(name), 2),
        ]
        for name, design in designs.items()
        if design["group"] == "mechanisms"
    ]
    return table(["Design", "What it is", "Engines", "Bytes on chip", "Overhead"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to seal bench.")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    options, more = parser.parse_known_args()
    sized = "line,rogers-pmac-run,rogers-double,tree,tree-small-cache,rogers"
    others = "hiscock,hiscock-grow,hiscock-profile,stream,mechanisms"
    try:
        by_size = {
            size: Runs(options.output / size, None, f"{sized},{others}", more)
            if size == USUAL_SIZE
            else Runs(options.output / size, size, sized, more)
            for size in SIZES
        }
        lto = "--cflag=-flto", f"--only={','.join(FOUR_KINDS)}"
        with_lto = Runs(options.output / "lto", None, "hiscock-profile", [*lto, *more])
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
    usual = by_size[USUAL_SIZE]
    goals = [*compiler_goals(usual, with_lto), *front_end_goals(usual)]
    goals += [*signature_goals(by_size), *data_goals(by_size)]
    shown = "hiscock", "hiscock-grow", "hiscock-profile", "stream", "line", "tree", "rogers"
    tables = table(["What", "At most", "Measured", "Met"], goals), by_program(usual, shown)
    print(*tables, by_cache(by_size), by_mechanism(usual), sep="\n\n")


main()
