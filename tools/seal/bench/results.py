"""Judges each run, and turns those that passed into figures and their means."""

from collections.abc import Callable, Iterable
from functools import cache
from statistics import fmean, geometric_mean
from typing import Any, NamedTuple

from seal.bench import plan
from seal.bench.job import Record
from seal.bench.plan import Case
from seal.plain_elf import PlainElf

Row = dict[str, Any]


def _mean_growth(values: Iterable[float]) -> float:
    return geometric_mean(1 + value for value in values) - 1


class Figure(NamedTuple):
    heading: str
    format: str
    over_programs: Callable[[list[float]], float]


FIGURES = {
    "overhead": Figure("Overhead", "+.2%", _mean_growth),
    "code_signature_bits": Figure("Code signature bits", "d", min),
    "data_signature_bits": Figure("Data signature bits", "d", min),
    "on_chip_bytes": Figure("On-chip bytes", ",d", max),
    "icache_mpki": Figure("I-cache MPKI", ".2f", fmean),
    "dcache_mpki": Figure("D-cache MPKI", ".2f", fmean),
    "code_growth": Figure("Code growth", "+.1%", _mean_growth),
    "metadata_share": Figure("Metadata", ".1%", fmean),
}
COUNTS = "instructions", "cycles", "baseline_instructions", "baseline_cycles"


class Results(NamedTuple):
    settings: dict[str, Any]
    notes: list[str]
    designs: dict[str, Row]
    summary: list[Row]  # for each design, target and point
    runs: list[Row]  # and for each program


@cache
def _code_bytes(plain: bytes) -> int:
    return sum(section.end - section.address for section in PlainElf(plain).executable)


def _fault(record: Record, status: int, output: str) -> str | None:
    if record.outcome != "exit":
        return record.message or record.outcome
    if record.status != status:
        return f"its status is {record.status}, and not {status}"
    return None if record.output == output else "its output is wrong"


def _failure(case: Case, sealed: Record, baseline: Record) -> str | None:
    reference = case.program.expected
    expected = (0, reference) if reference else (baseline.status, baseline.output)
    if fault := _fault(baseline, *expected):
        return f"unprotected: {fault}"
    return _fault(sealed, *expected)


def _figures(case: Case, sealed: Row, baseline: Row) -> Row:
    protection = sealed["protection"]
    return {
        "overhead": sealed["cycles"] / baseline["cycles"] - 1,
        "code_signature_bits": protection["code_signature_bits"],
        "data_signature_bits": protection["data_signature_bits"],
        "on_chip_bytes": protection["on_chip_bytes"] + sealed["cipher"].get("state_bytes", 0),
        "cipher_engines": sealed["cipher"].get("engines", 0),
        "code_bytes": _code_bytes(case.sealed.plain),
        "code_signature_share": protection["code_signature_bytes"]
        / max(sealed["load"]["code_block_bytes"], 1),
        "icache_mpki": 1000 * sealed["icache"]["misses"] / sealed["instructions"],
        "dcache_mpki": 1000 * sealed["dcache"]["misses"] / sealed["instructions"],
        "code_growth": _code_bytes(case.sealed.plain) / _code_bytes(case.baseline.plain) - 1,
        "metadata_share": protection["metadata_bytes"] / max(protection["protected_bytes"], 1),
        "instructions": sealed["instructions"],
        "cycles": sealed["cycles"],
        "baseline_instructions": baseline["instructions"],
        "baseline_cycles": baseline["cycles"],
    }


def judge(case: Case, records: dict[str, Record]) -> Row:
    keys = plan.key_of(case.sealed), plan.key_of(case.baseline)
    sealed, baseline = (records[key] for key in keys)
    row: Row = {
        "group": case.design.group,
        "design": case.design.name,
        "target": case.target,
        "point": dict(case.point),
        "program": case.program.name,
        "kind": case.program.kind,
        "run": keys[0],
        "baseline_run": keys[1],
        "failure": _failure(case, sealed, baseline),
    }
    if row["failure"]:
        return row
    figures = _figures(case, sealed.statistics, baseline.statistics)
    return row | figures | {"status": sealed.status, "stalls": sealed.statistics["stalls"]}


def grouped(rows: Iterable[Row], *fields: str) -> list[list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(repr([row[field] for field in fields]), []).append(row)
    return list(groups.values())


def _summary(rows: list[Row]) -> Row:
    passed = [row for row in rows if not row["failure"]]
    summary = {field: rows[0][field] for field in ("group", "design", "target", "point")}
    summary |= {"programs": len(rows), "passed": len(passed)}
    if passed:
        for name, figure in FIGURES.items():
            summary[name] = figure.over_programs([row[name] for row in passed])
        summary["overhead_by_kind"] = {
            kind[0]["kind"]: _mean_growth(row["overhead"] for row in kind)
            for kind in grouped(passed, "kind")
        }
    return summary


def summarise(runs: list[Row]) -> list[Row]:
    return [_summary(rows) for rows in grouped(runs, "design", "target", "point")]
