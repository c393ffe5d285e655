"""The results as tables of text, and those as Markdown and CSV."""

import csv
import io
from typing import NamedTuple

from seal.bench import sweep
from seal.bench.results import COUNTS, FIGURES, Results, Row, grouped


class Table(NamedTuple):
    headings: list[str]
    rows: list[list[str]]
    labels: int  # how many columns hold words; figures follow


def _cell(row: Row, name: str) -> str:
    return format(row[name], FIGURES[name].format) if name in row else "failed"


def summary_table(results: Results, group: str) -> Table:
    labels = ["Design", "Target", *results.settings["sweep"]]
    rows = [
        [
            row["design"],
            row["target"],
            *row["point"].values(),
            *(_cell(row, name) for name in FIGURES),
            f"{row['passed']} of {row['programs']}",
        ]
        for row in results.summary
        if row["group"] == group
    ]
    return Table([*labels, *(f.heading for f in FIGURES.values()), "Passed"], rows, len(labels))


def program_table(runs: list[Row]) -> Table:
    """The overheads of runs that share a target and a point."""
    designs = [rows[0]["design"] for rows in grouped(runs, "design")]
    rows = [
        [rows[0]["program"], rows[0]["kind"], *(_cell(row, "overhead") for row in rows)]
        for rows in grouped(runs, "program")
    ]
    return Table(["Program", "Kind", *designs], rows, 2)


def failures(results: Results) -> list[str]:
    return [
        ", ".join(
            [row["program"], row["design"], row["target"], sweep.label(row["point"].items())]
        ).removesuffix(", ")
        + f": {row['failure']}"
        for row in results.runs
        if row["failure"]
    ]


def as_markdown(table: Table) -> str:
    rows = [[cell.replace("|", r"\|") for cell in row] for row in [table.headings, *table.rows]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rule = ["-" * (width - 1) + "-:"[n >= table.labels] for n, width in enumerate(widths)]
    lines = (
        " | ".join(
            cell.ljust(widths[n]) if n < table.labels else cell.rjust(widths[n])
            for n, cell in enumerate(row)
        )
        for row in [rows[0], rule, *rows[1:]]
    )
    return "\n".join(f"| {line} |" for line in lines)


def _inert(value: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, even in quotes."""
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value


def as_csv(results: Results) -> str:
    before, after = ["group", "design", "target", "program", "kind"], [*FIGURES, *COUNTS, "failure"]
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_inert, [*before, *results.settings["sweep"], *after]))
    for row in results.runs:
        cells = [*map(row.get, before), *row["point"].values(), *map(row.get, after)]
        writer.writerow(map(_inert, cells))
    return text.getvalue()
