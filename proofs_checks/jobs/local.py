"""Jobs on this machine's cores."""

import contextlib
import os
import queue
import threading
from collections import deque
from collections.abc import Generator, Sequence

from lemmacheck.proofs_checks.jobs.job import Job, pack
from lemmacheck.proofs_checks.jobs.worker import WORKERS

_Finished = queue.SimpleQueue[tuple[int, bytes] | Exception]


def cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_locally(
    jobs: Sequence[Job], batch: str, workers: int
) -> Generator[tuple[int, bytes], None, None]:
    """Pickled outcomes as they finish. A thread tends each worker, and keeps its deadlines."""
    waiting = deque(enumerate(jobs))
    finished: _Finished = queue.SimpleQueue()
    try:
        for _ in range(min(workers, len(jobs))):
            threading.Thread(target=_tend, args=(batch, waiting, finished), daemon=True).start()
        for _ in jobs:
            yield _next(finished)
    except BaseException:
        WORKERS.cancel(batch)
        raise


def _tend(batch: str, waiting: deque[tuple[int, Job]], finished: _Finished) -> None:
    while True:
        try:
            index, job = waiting.popleft()
        except IndexError:
            return
        try:
            outcome = WORKERS.run(batch, pack(job), job.timeout)
        except Exception as error:
            finished.put(error)
            return
        if outcome is None:
            return
        finished.put((index, outcome))


def _next(finished: _Finished) -> tuple[int, bytes]:
    while True:
        with contextlib.suppress(queue.Empty):  # on Windows an endless wait is deaf to Ctrl-C
            item = finished.get(timeout=0.2)
            if isinstance(item, Exception):
                raise item
            return item
