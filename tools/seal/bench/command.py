"""`seal bench` from end to end: check the request, build, run, judge and report."""

import json
import sys
from argparse import Namespace
from collections.abc import Collection
from contextlib import nullcontext

from seal.bench import cluster, designs, plan, results, runner, sweep, tables, workloads
from seal.bench.compiler import Compiler
from seal.bench.designs import GROUPS, Design
from seal.bench.options import TARGET_NAMES
from seal.bench.program import Program, users_program
from seal.bench.results import Results
from seal.bench.store import Store
from seal.errors import SealError
from seal.files import TOOLCHAIN

_FAILURES_SHOWN = 20


def _choose(what: str, text: str | None, known: Collection[str]) -> list[str]:
    if text is None:
        return list(known)
    names = [name.strip() for name in text.split(",")]
    for name in names:
        if name not in known:
            raise SealError(f"there is no {what} {name!r}; choose from {', '.join(known)}")
    return list(dict.fromkeys(names))


def _designs(text: str | None, own: Program | None, notes: list[str]) -> list[Design]:
    known = designs.load()
    names = _choose("design", text, [*known, *GROUPS])
    chosen = [each for each in known.values() if each.name in names or each.group in names]
    if unsuited := [each.name for each in chosen if own and not plan.suits(each, own)]:
        need = "need its sources" if own and own.linked else "need inputs to train on"
        reason = f"{', '.join(unsuited)} must compile the program, and {need}"
        if len(unsuited) == len(chosen):
            raise SealError(reason)
        notes.append(f"left out: {reason}")
    return [each for each in chosen if each.name not in unsuited]


def _own_program(options: Namespace) -> Program | None:
    if not options.program:
        if options.arguments or options.input:
            raise SealError("--arguments and --input need --program")
        return None
    if options.only is not None:
        raise SealError("--only chooses from the suite, which --program replaces")
    return users_program(options.program, options.arguments, options.input)


def _targets(asked: list[str] | None, own: Program | None) -> list[str]:
    if not (own and own.linked):
        return list(dict.fromkeys(asked or TARGET_NAMES))
    if asked and set(asked) != {own.linked.target}:
        raise SealError(f"{own.name} is linked for {own.linked.target}; leave out --target")
    return [own.linked.target]


def _measure(options: Namespace) -> Results:
    notes: list[str] = []
    axes = sweep.parse(options.sweep, options.set, next(iter(options.machine), "default"))
    own = _own_program(options)
    names = _choose("workload", options.only, workloads.names())
    # A paper's machine with other keys is not the paper's, and may lack the part that they size.
    usual = "main" if options.set or axes else None
    chosen = [designs.of_machine_file(path, options.scheme) for path in options.machine]
    if options.designs is not None or not chosen:
        chosen += _designs(usual if options.designs is None else options.designs, own, notes)
    if len({design.name for design in chosen}) < len(chosen):
        raise SealError("each --machine file needs a name that no other design has")
    targets = _targets(options.target, own)
    if any(flag.startswith("-fseal=") for flag in options.cflag):
        raise SealError("--cflag reaches the baseline too; choose the scheme with --designs")
    for design in chosen:
        for point in sweep.points(axes):  # a wrong key must not wait for the builds
            sweep.machine_key(sweep.setup_of(design, options.set, point), True)
    linked = own.linked if own else None
    if linked and linked.scheme == "stream":
        notes.append("the baseline is the same ELF, so what -fseal=stream added is not counted")

    with cluster.connect(options.dask) if options.dask is not None else nullcontext() as client:
        try:
            options.output.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise SealError(f"cannot make the folder {options.output}: {error.strerror}") from error
        # A user's code is copied nowhere but to the folder that the user named.
        objects = options.output / "objects" if own else workloads.cache_folder()
        compiler = Compiler(objects, options.jobs)
        programs = [own] if own else workloads.load(names, compiler)
        cases = plan.cases(programs, chosen, targets, axes, compiler, options)
        wanted = (run for case in cases for run in (case.baseline, case.sealed))
        records = runner.run_all(wanted, Store(options.output / "runs"), options.jobs, client)

    runs = [results.judge(case, records) for case in cases]
    for status in sorted({row["status"] for row in runs if row.get("status")}):
        notes.append(f"the program exits with status {status}, sealed and unprotected alike")
    settings = {
        "programs": [program.name for program in programs],
        "arguments": options.arguments,
        "flags": [] if linked else [f"-O{options.level}", *options.cflag],
        "set": options.set,
        "sweep": axes,
        "versions": json.loads((TOOLCHAIN / "versions.json").read_bytes()),
    }
    described = {design.name: design._asdict() for design in chosen}
    return Results(settings, notes, described, results.summarise(runs), runs)


def bench(options: Namespace) -> int:
    measured = _measure(options)
    from seal.bench import report  # Matplotlib is slow to load, and bad input should not wait

    report.write(measured, options.output)
    for group, title in GROUPS.items():
        if (table := tables.summary_table(measured, group)).rows:
            print(f"## {title}\n\n{tables.as_markdown(table)}\n", flush=True)
    failures = tables.failures(measured)
    for note in measured.notes:
        print(f"seal: note: {note}", file=sys.stderr)
    for failure in failures[:_FAILURES_SHOWN]:
        print(f"seal: error: {failure}", file=sys.stderr)
    if len(failures) > _FAILURES_SHOWN:
        print(f"seal: note: the report lists all {len(failures)} failures", file=sys.stderr)
    return 1 if failures else 0
