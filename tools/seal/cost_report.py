"""`seal run --costs`: which functions and branches wait for the protection hardware."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from seal.errors import printable
from seal.symbols import places

_ROWS = 25
_CAUSES = "cipher", "code", "data"


class _Cost(NamedTuple):
    """The model's count for one way into a run of instructions."""

    source: int  # of the taken transfer, or 0
    address: int
    times: int
    cipher: int
    code: int
    data: int


def _table(title: str, columns: list[str], rows: dict[str, Counter[str]], cycles: int) -> str:
    ranked = sorted(rows.items(), key=lambda row: (-row[1]["cycles"], row[0]))
    paying = [row for row in ranked if row[1]["cycles"]]
    lines = ["".join(f"{name:>12}" for name in ["of run", "cycles", *columns]) + f"  {title}"]
    for name, counts in paying[:_ROWS]:
        figures = "".join(f"{counts[column]:12,}" for column in ["cycles", *columns])
        lines.append(f"{counts['cycles'] / cycles:12.2%}{figures}  {printable(name)}")
    if rest := paying[_ROWS:]:
        total = sum(counts["cycles"] for _, counts in rest)
        lines.append(f"{total / cycles:12.2%}{total:12,}{'':{12 * len(columns)}}  {len(rest)} more")
    return "\n".join(lines) + "\n"


def cost_report(counted: str, cycles: int, plain: Path) -> str:
    costs = [_Cost(*map(int, line.split())) for line in counted.splitlines()]
    named = places(plain, (address for cost in costs for address in cost[:2] if address))
    functions: defaultdict[str, Counter[str]] = defaultdict(Counter)
    branches: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for cost in costs:
        waits = dict(zip(_CAUSES, cost[3:], strict=True))
        functions[named[cost.address].function].update(waits, cycles=sum(waits.values()))
        if cost.source:
            ends = (f"{named[each]} ({each:#010x})" for each in cost[:2])
            branches[" -> ".join(ends)].update(taken=cost.times, cycles=cost.cipher + cost.code)
    total = sum(counts["cycles"] for counts in functions.values())
    return "\n".join(
        [
            f"The program waited for protection in {total:,} of {cycles:,} cycles.\n",
            _table("function", list(_CAUSES), functions, cycles),
            _table("taken transfer", ["taken"], branches, cycles),
        ]
    )
