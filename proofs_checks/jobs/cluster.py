"""Jobs on a Dask cluster. Each Dask task hands its job to a worker process that it can kill."""

import concurrent.futures
import contextlib
import logging
import pickle
import queue
import re
import socket
import time
import warnings
from collections.abc import Generator, Iterator, Sequence
from typing import Any

from lemmacheck.proofs_checks.jobs.job import Job, JobFailure, pack
from lemmacheck.proofs_checks.jobs.source import source_hash
from lemmacheck.proofs_checks.jobs.worker import WORKERS
from lemmacheck.proofs_checks.results.report import ClusterLost
from lemmacheck.theory.errors import InputError

CONNECT_SECONDS = 10.0
NO_WORKERS_SECONDS = 300.0
_POLL_SECONDS = 0.2
# A Dask worker that outlives an upgrade goes on running the code that it has loaded.
_LOADED_SOURCE = source_hash()


def run_on_cluster(
    jobs: Sequence[Job], batch: str, address: str
) -> Generator[tuple[int, bytes], None, None]:
    """Pickled outcomes as they finish. Dask itself reruns the jobs of a worker that it loses."""
    with _quiet_dask(), _connected(address) as client:
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        keys = {f"lemmacheck-{batch}-{index}": index for index in range(len(jobs))}
        tasks = [(_LOADED_SOURCE, batch, pack(job), job.timeout) for job in jobs]
        futures = client.map(_run_task, tasks, key=list(keys))
        for future in futures:
            future.add_done_callback(finished.put)
        try:
            for _ in jobs:
                future = _next(finished, client, address)
                yield keys[future.key], _outcome(future, address)
        except BaseException:
            with contextlib.suppress(Exception):  # the cluster may be what failed
                client.run(_cancel, batch, on_error="ignore", callback_timeout=0.5)
            raise


def _run_task(task: tuple[str, str, bytes, float | None]) -> bytes | None:
    source, batch, request, timeout = task
    if not source == _LOADED_SOURCE == source_hash():
        raise InputError(
            f"the worker on {socket.gethostname()} has other source code than this machine; "
            "install the same lemmacheck there, and restart it"
        )
    return WORKERS.run(batch, request, timeout)


def _cancel(batch: str) -> None:
    WORKERS.cancel(batch)


@contextlib.contextmanager
def _quiet_dask() -> Iterator[None]:
    """Dask logs a traceback for each fault that is reported here in one line."""
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask: install lemmacheck with its `cluster` extra"
        ) from None
    loggers = [logging.getLogger(module.__name__) for module in (distributed, distributed.client)]
    with contextlib.ExitStack() as restore:
        for logger in loggers:
            restore.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        yield


@contextlib.contextmanager
def _connected(address: str) -> Iterator[Any]:
    """A client. Dask's warning of unequal versions is kept back, to explain a failure."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        client = _connect(address)
    unequal = re.search(r"\| *distributed *\|.*", "\n".join(str(w.message) for w in caught))
    try:
        with client:
            yield client
    except ClusterLost as loss:
        if not unequal:
            raise
        versions = " and ".join(dict.fromkeys(re.findall(r"\d[\w.+]+", unequal[0])))
        raise ClusterLost(f"{loss}; install one version of Dask, not {versions}") from None


def _connect(address: str) -> Any:
    from distributed import Client

    if re.fullmatch(r"\S+:\d+", address):  # Dask would guess what an address leaves out
        with contextlib.suppress(OSError, ValueError, TypeError):
            return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    raise InputError(
        f"cannot reach a Dask scheduler at {address!r}; `dask scheduler` prints its tcp://HOST:PORT"
    )


def _next(finished: queue.SimpleQueue[Any], client: Any, address: str) -> Any:
    """The next future to finish, unless the cluster has gone or stays empty."""
    since = time.monotonic()
    while True:
        with contextlib.suppress(queue.Empty):
            return finished.get(timeout=_POLL_SECONDS)
        if client.status != "running":
            raise _lost(address)
        if time.monotonic() - since > NO_WORKERS_SECONDS:
            if not client.nthreads():
                raise ClusterLost(f"the Dask scheduler at {address} has no workers")
            since = time.monotonic()


def _outcome(future: Any, address: str) -> bytes:
    from distributed import KilledWorker

    if future.cancelled():
        raise _lost(address)
    try:
        outcome: bytes = future.result()
    except KilledWorker:
        return pickle.dumps(JobFailure("died", "every Dask worker that took it died"))
    except (OSError, concurrent.futures.CancelledError):  # it went while the value was fetched
        raise _lost(address) from None
    except Exception as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"the Dask cluster at {address} cannot run lemmacheck: {cause}") from None
    return outcome


def _lost(address: str) -> ClusterLost:
    return ClusterLost(f"lost the Dask scheduler at {address}")
