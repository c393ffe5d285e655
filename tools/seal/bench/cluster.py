"""Hands jobs to a Dask cluster."""

import logging
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any

from seal.bench import commands
from seal.bench.job import Job, Record, execute
from seal.errors import SealError

_CONNECT_SECONDS = 10


@contextmanager
def connect(address: str) -> Iterator[Any]:
    try:
        import distributed
    except ImportError as error:
        raise SealError("--dask needs Dask: pip install 'dask[distributed]'") from error
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it logs what it then raises
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SealError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        yield client


def run_all(client: Any, jobs: dict[str, Job]) -> Generator[tuple[str, Record], None, None]:
    import distributed

    futures = {client.submit(execute, job, pure=False): key for key, job in jobs.items()}
    finished = distributed.as_completed(futures, loop=client.loop)
    for future in commands.progress("running", finished, len(futures)):
        try:
            record = future.result()
        except SealError:
            raise
        except Exception as error:  # Dask passes on whatever a worker or the scheduler met
            raise SealError(
                f"the Dask cluster could not finish a run: {error!r}",
                "its scheduler and workers need build/lib/seal on PYTHONPATH",
            ) from error
        yield futures[future], record
