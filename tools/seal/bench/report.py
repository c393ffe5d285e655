"""Writes results.json, results.csv and report.html."""

import json
from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from seal.bench import plots, sweep, tables
from seal.bench.designs import GROUPS
from seal.bench.results import Results, Row, grouped
from seal.files import write_output


def _sweep_plots(summary: list[Row], keys: list[str]) -> Iterator[Row]:
    """For each swept key, a plot at each setting of the others."""
    for key in keys:
        rows = [
            row | {"others": sweep.label(item for item in row["point"].items() if item[0] != key)}
            for row in summary
        ]
        for some in grouped(rows, "others"):
            if not any(row["passed"] for row in some):
                continue
            title = f"By {key}" + (f", at {some[0]['others']}" if some[0]["others"] else "")
            yield {"title": title, "svg": plots.along_key(some, key)}


def _program_views(runs: list[Row]) -> Iterator[Row]:
    across = "design" if len(grouped(runs, "program")) > 1 else "program"
    for rows in grouped(runs, "target", "point"):
        point = sweep.label(rows[0]["point"].items())
        yield {
            "title": rows[0]["target"] + (f", at {point}" if point else ""),
            "svg": plots.by_program(rows, across),
            "table": tables.program_table(rows),
        }


def _page(results: Results) -> str:
    sections = [
        {
            "title": title,
            "table": tables.summary_table(results, group),
            "designs": {name: d for name, d in results.designs.items() if d["group"] == group},
            "sweeps": list(_sweep_plots(summary, list(results.settings["sweep"]))),
            "views": list(_program_views([row for row in results.runs if row["group"] == group])),
        }
        for group, title in GROUPS.items()
        if (summary := [row for row in results.summary if row["group"] == group])
    ]
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    template = environment.from_string(Path(__file__).with_name("report.html").read_text("utf-8"))
    return template.render(results=results, sections=sections, failures=tables.failures(results))


def write(results: Results, folder: Path) -> None:
    for name, text in {
        "results.json": json.dumps(results._asdict(), indent=2) + "\n",
        "results.csv": tables.as_csv(results),
        "report.html": _page(results),
    }.items():
        write_output(folder / name, text.encode(errors="replace"))
