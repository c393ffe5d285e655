"""Overheads as SVG, to stand inside the report."""

import io
import math
import warnings

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from seal.bench.results import Row, grouped

_WIDTH_INCHES = 11
_PANELS_IN_A_ROW = 5
_MARKERS = "osD^v"


def _figure(height: float) -> Figure:
    matplotlib.rcParams.update(
        {
            "text.parse_math": False,  # a file name may have dollar signs
            "svg.fonttype": "none",
            "svg.hashsalt": "seal",  # the same results give the same page
            "font.size": 9,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.axisbelow": True,
            "grid.color": "#e3e3e3",
        }
    )
    return Figure((_WIDTH_INCHES, height), layout="constrained")


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of glyphs that its font lacks; the browser draws them
        figure.savefig(
            text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
        )
    return "<svg" + text.getvalue().partition("<svg")[2]


def _overheads(rows: list[Row]) -> list[float]:
    return [row.get("overhead", math.nan) for row in rows]


def _bars(panel: Axes, names: list[str], rows: list[Row]) -> None:
    bars = panel.barh(range(len(rows)), _overheads(rows), color="#3b75af")
    labels = [f"{row['overhead']:.1%}" if "overhead" in row else "" for row in rows]
    panel.bar_label(bars, labels, padding=2, fontsize=8)
    for place, row in enumerate(rows):
        if row["failure"]:
            panel.text(0, place, " failed", color="#b3261e", va="center")
    panel.set_yticks(range(len(rows)), [name[:30] for name in names])
    panel.set_ylim(len(rows) - 0.4, -0.6)
    panel.xaxis.set_major_formatter(PercentFormatter(1))
    panel.locator_params(axis="x", nbins=3)
    panel.margins(x=0.3)
    panel.grid(axis="x")


def by_program(runs: list[Row], across: str) -> str:
    """A panel of bars for each design, or each program: whatever `across` names."""
    along = "program" if across == "design" else "design"
    groups = grouped(runs, across)
    columns = min(len(groups), _PANELS_IN_A_ROW)
    lines = math.ceil(len(groups) / columns)
    figure = _figure(lines * (0.7 + 0.22 * len(groups[0])))
    first = None
    for index, rows in enumerate(groups):
        panel = figure.add_subplot(lines, columns, index + 1, sharex=first)
        first = first or panel
        _bars(panel, [row[along] for row in rows], rows)
        panel.set_title(rows[0][across], loc="left", fontweight="bold")
        panel.tick_params(labelleft=index % columns == 0)
    return _svg(figure)


def along_key(summary: list[Row], key: str) -> str:
    """A panel for each target, with a line for each design. Other swept keys must be fixed."""
    targets = grouped(summary, "target")
    figure = _figure(max(3.2, 0.22 * len(grouped(summary, "design"))))
    first = None
    for index, of_target in enumerate(targets):
        panel = figure.add_subplot(1, len(targets), index + 1, sharey=first)
        first = first or panel
        for number, rows in enumerate(grouped(of_target, "design")):
            marker = _MARKERS[number // 10 % len(_MARKERS)]  # there are ten colours
            panel.plot(_overheads(rows), marker=marker, label=rows[0]["design"])
            panel.set_xticks(range(len(rows)), [row["point"][key] for row in rows])
        panel.set_title(of_target[0]["target"], loc="left", fontweight="bold")
        panel.set(xlabel=key, ylabel="overhead")
        panel.yaxis.set_major_formatter(PercentFormatter(1))
        panel.grid(axis="y")
        panel.update_datalim([(0, 0)])  # a cut axis would make small differences look large
        panel.autoscale_view()
    figure.legend(handles=figure.axes[0].lines, loc="outside right upper", frameon=False)
    return _svg(figure)
