"""`seal campaign`: many seeded attacks on one program, one to a run.

An untampered run's trace shows when each line is next fetched, and attacks are aimed at those
moments. An attack still counts only if the model sees one of its bytes fetched.
"""

import csv
import json
import os
import random
import shutil
import statistics
import tempfile
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from seal import emulator, machine
from seal.emulator import Attack
from seal.errors import SealError, about
from seal.files import check_output, read_input, write_output
from seal.run import device_keys, inputs_of
from seal.sealed_file import SealedFile

_KINDS = "spoof", "splice", "replay"
_PLACES = "code", "data", "metadata"
_CLEAN_RUNS = 8
_MOST_CYCLES = 10**9  # of the untampered run, whose trace is held in memory
_BATCH = 64
_PATIENCE = 200  # attacks of one sort in a row that may fail to count

Sort = tuple[str, str]


class Outcome(NamedTuple):
    report: emulator.Report
    output: bytes


class Moment(NamedTuple):
    """A line lies in external memory from one cycle until it is fetched in another."""

    line: int
    since: int
    fetched: int


class Opportunities:
    def __init__(self, trace: Path, line_bytes: int) -> None:
        self._line_bytes = line_bytes
        self.moments: dict[str, list[Moment]] = defaultdict(list)
        latest: dict[int, int] = defaultdict(int)
        write_backs: dict[int, list[int]] = defaultdict(list)
        with trace.open(newline="") as file:
            for row in csv.DictReader(file):
                cycle, line = int(row["cycle"]), int(row["address"], 16)
                if row["event"] == "write_back":
                    write_backs[line] = [*write_backs[line][-2:], cycle]
                else:
                    self.moments["code" if row["event"] == "fetch" else "data"].append(
                        Moment(line, latest[line], cycle)
                    )
                    if len(write_backs[line]) >= 2:  # to be armed before the last but one
                        self.moments["replay"].append(
                            Moment(line, [0, *write_backs[line]][-3], cycle)
                        )
                latest[line] = cycle

    def _pool(self, sort: Sort, generator: random.Random) -> list[Moment]:
        kind, place = sort
        if kind == "replay":
            return [] if place == "code" else self.moments["replay"]
        return self.moments[generator.choice(["code", "data"]) if place == "metadata" else place]

    def draw(self, sort: Sort, generator: random.Random) -> Attack | None:
        pool = self._pool(sort, generator)
        if not pool:
            return None
        line, since, fetched = generator.choice(pool)
        cycle = since + 1 if sort[0] == "replay" else generator.randint(since, fetched)
        address = line + generator.randrange(self._line_bytes)
        source = generator.choice(pool).line + generator.randrange(self._line_bytes)
        return Attack(
            sort[0], cycle, address, source, int(sort[1] == "metadata"), generator.getrandbits(32)
        )


class Tally:
    def __init__(self) -> None:
        self.delays: list[int] = []
        self.missed: list[Attack] = []
        self.harmful = self.not_fetched = self.false_alarms = self.fruitless_in_a_row = 0

    def add(self, attack: Attack, outcome: Outcome, clean: Outcome) -> None:
        report = outcome.report
        alarm = report["outcome"] == "integrity_violation"
        self.fruitless_in_a_row = 0 if report.get("attack.fetched") else self.fruitless_in_a_row + 1
        if not report.get("attack.fetched"):
            self.not_fetched += 1
            self.false_alarms += alarm
        elif alarm:
            self.delays.append(int(report["fault.delay"]))
        else:
            self.missed.append(attack)
            self.harmful += (report["status"], outcome.output) != (
                clean.report["status"],
                clean.output,
            )

    @property
    def counted(self) -> int:
        return len(self.delays) + len(self.missed)

    def summary(self) -> dict[str, int]:
        return {
            "detected": len(self.delays),
            "missed": len(self.missed),
            "missed_and_changed_the_result": self.harmful,
            "not_fetched": self.not_fetched,
            "false_alarms": self.false_alarms,
            "median_delay": statistics.median_low(self.delays or [0]),
            "longest_delay": max(self.delays, default=0),
        }


class Campaign:
    def __init__(self, options: Namespace, scratch: Path) -> None:
        self._options, self._scratch = options, scratch
        file = read_input(Path(options.command[0]))
        with about(options.command[0]):
            program = SealedFile.decode(file)
            target = program.target()
        resolved = machine.resolve(options.machine, options.set)
        self._request = emulator.Request(
            target, program.binary, resolved, options.command, device_keys(options)
        )
        self._generator = random.Random(options.seed)

        trace = scratch / "trace.csv"
        self._clean = self._run(
            self._request._replace(trace=trace, max_cycles=_MOST_CYCLES), options.seed
        )
        if self._clean.report["outcome"] != "exit":
            raise SealError(
                f"{options.command[0]} must run to its end untampered: "
                f"{self._clean.report['message']}"
            )
        self._opportunities = Opportunities(trace, int(resolved["cache.line"]))
        # A missed attack may send the program into a loop.
        self._request = self._request._replace(
            max_cycles=2 * int(self._clean.report["cycles"]) + 10**6
        )

    def _run(self, request: emulator.Request, seed: int) -> Outcome:
        with tempfile.TemporaryDirectory(dir=self._scratch) as name:
            for path in self._options.input:
                shutil.copy(path, name)
            report = emulator.run(request._replace(folder=Path(name), seed=seed % (1 << 64)))
            output = Path(name, emulator.OUTPUT)
            return Outcome(report, output.read_bytes() if output.is_file() else b"")

    def _plan(self, tallies: dict[Sort, Tally]) -> Iterator[tuple[Sort, Attack, int]]:
        """The next batch. It does not depend on how many threads run it."""
        planned = {
            sort: tally.counted
            for sort, tally in tallies.items()
            if tally.fruitless_in_a_row < _PATIENCE
        }
        for _ in range(
            min(_BATCH, self._options.attacks - sum(tally.counted for tally in tallies.values()))
        ):
            while planned:
                sort = min(planned, key=planned.__getitem__)
                if attack := self._opportunities.draw(sort, self._generator):
                    planned[sort] += 1
                    yield sort, attack, self._generator.getrandbits(64)
                    break
                del planned[sort]

    @contextmanager
    def _pool(self) -> Iterator[ThreadPoolExecutor]:
        """Threads whose emulators end with the block, even if Ctrl-C ends that."""
        cancel = os.eventfd(0)
        self._request = self._request._replace(cancel=cancel)
        pool = ThreadPoolExecutor(os.cpu_count())
        try:
            yield pool
        finally:
            os.eventfd_write(cancel, 1)
            pool.shutdown(cancel_futures=True)
            os.close(cancel)

    def results(self) -> dict[str, Any]:
        options = self._options
        tallies = {
            (kind, place): Tally()
            for kind in options.kind or _KINDS
            for place in options.on or _PLACES
        }
        with (
            self._pool() as pool,
            tqdm(total=options.attacks, unit="attack", disable=None) as progress,
        ):
            seeds = [self._generator.getrandbits(64) for _ in range(_CLEAN_RUNS)]
            clean = list(pool.map(lambda seed: self._run(self._request, seed), seeds))
            while batch := list(self._plan(tallies)):
                outcomes = pool.map(
                    lambda item: self._run(self._request._replace(attacks=[item[1]]), item[2]),
                    batch,
                )
                for (sort, attack, _), outcome in zip(batch, outcomes, strict=True):
                    tallies[sort].add(attack, outcome, self._clean)
                progress.update(sum(tally.counted for tally in tallies.values()) - progress.n)

        rows = [
            {"kind": kind, "on": place, **tally.summary()}
            for (kind, place), tally in tallies.items()
            if tally.counted + tally.not_fetched
        ]
        alarms = sum(each.report["outcome"] == "integrity_violation" for each in clean)
        return {
            "detected": sum(len(tally.delays) for tally in tallies.values()),
            "missed": sum(len(tally.missed) for tally in tallies.values()),
            "untampered_runs": len(clean) + 1,
            "false_alarms": alarms + sum(tally.false_alarms for tally in tallies.values()),
            "by_attack": rows,
            "misses": [attack._asdict() for tally in tallies.values() for attack in tally.missed],
        }


def campaign(options: Namespace) -> str:
    """Returns the table to show."""
    if options.json:
        check_output(options.json, [*inputs_of(options), *options.input])
    with tempfile.TemporaryDirectory(prefix="seal-campaign-") as scratch:
        results = Campaign(options, Path(scratch)).results()
    if options.json:
        write_output(options.json, (json.dumps(results, indent=2) + "\n").encode())

    titles = {
        "detected": "detected",
        "missed": "missed",
        "missed_and_changed_the_result": "harmful",
        "not_fetched": "not fetched",
        "median_delay": "median delay",
        "longest_delay": "longest",
    }
    lines = [f"{'attack':16}" + "".join(f"{title:>14}" for title in titles.values())]
    lines += [
        f"{row['kind'] + ' ' + row['on']:16}" + "".join(f"{row[key]:14}" for key in titles)
        for row in results["by_attack"]
    ]
    counted = results["detected"] + results["missed"]
    lines.append(
        f"{counted} attacks counted: {results['detected']} detected, {results['missed']} missed. "
        f"False alarms: {results['false_alarms']}."
    )
    if counted < options.attacks:
        lines.append("The program gave no opening for more of these attacks; smaller caches would.")
    return "\n".join(lines)
