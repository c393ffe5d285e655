"""Seals and runs whatever the store does not hold yet."""

import sys
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from seal.bench import cluster, commands, identity, plan
from seal.bench.job import Files, Job, Record, execute
from seal.bench.plan import Run
from seal.bench.store import Store
from seal.keys import KeyFolder

_Order = tuple[bytes, tuple[str, ...]]  # a plain file, and the options of `seal install`


def _seal_all(orders: set[_Order], jobs: int | None) -> tuple[dict[_Order, bytes | str], Files]:
    """Each sealed file or the signer's objection, and the throwaway keys of the device."""
    with TemporaryDirectory(prefix="seal-bench-") as name:
        keys = Path(name, "keys")
        KeyFolder(keys).generate()

        def seal(order: _Order) -> bytes | str:
            with TemporaryDirectory(dir=name) as scratch:
                Path(scratch, "plain").write_bytes(order[0])
                arguments = ["plain", "-o", "sealed", f"--keys={keys}", *order[1]]
                result = commands.run([identity.SEAL, "install", *arguments], Path(scratch))
                if result.returncode:
                    return commands.complaint(result)
                return Path(scratch, "sealed").read_bytes()

        sealed = dict(commands.in_parallel("sealing", seal, orders, jobs))
        files = tuple((each, (keys / each).read_bytes()) for each in ("device.key", "vendor.pub"))
    return sealed, files


def _job(run: Run, file: bytes, keys: Files) -> Job:
    options = (
        f"--machine={run.setup.preset}",
        f"--max-cycles={run.max_cycles}",
        *(f"--set={each}" for each in run.setup.assignments),
    )
    program, tools = run.program, identity.signer_and_emulator()
    return Job(file, keys, options, program.arguments, program.stdin, program.files, tools)


def run_all(runs: Iterable[Run], store: Store, jobs: int | None, client: Any) -> dict[str, Record]:
    distinct = {plan.key_of(run): run for run in runs}
    records = {key: record for key in distinct if (record := store.find(key))}
    pending = {key: run for key, run in distinct.items() if key not in records}
    print(f"seal: {len(distinct)} runs, {len(records)} of them done before", file=sys.stderr)

    sealed, keys = _seal_all({(r.plain, r.install) for r in pending.values() if r.install}, jobs)
    ready: dict[str, Job] = {}
    for key, run in pending.items():
        file = sealed[run.plain, run.install] if run.install else run.plain
        if isinstance(file, str):
            records[key] = Record.not_started(f"it could not be sealed: {file}")
        else:
            ready[key] = _job(run, file, keys if run.install else ())

    if client:
        finished = cluster.run_all(client, ready)
    else:
        finished = commands.in_parallel("running", lambda key: execute(ready[key]), ready, jobs)
    with closing(finished):  # so that an interruption here stops the running jobs too
        for key, record in finished:
            store.keep(key, record)
            records[key] = record
    return records
