"""Jobs on this machine's cores."""

import contextlib
import os
import queue
import threading
from collections.abc import Generator, Iterable

from lemmacheck.proofs_checks.jobs.job import Job, pack
from lemmacheck.proofs_checks.jobs.worker import WORKERS

_Waiting = queue.SimpleQueue[tuple[int, Job] | None]  # None ends a thread
_Finished = queue.SimpleQueue[tuple[int, bytes] | Exception]


def cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_locally(
    jobs: Iterable[Job], batch: str, workers: int
) -> Generator[tuple[int, bytes], None, None]:
    """Pickled outcomes as they finish. A thread tends each worker, and keeps its deadlines.

    Jobs start while later ones are still being made, for which one worker's core is left free.
    """
    waiting: _Waiting = queue.SimpleQueue()
    finished: _Finished = queue.SimpleQueue()
    count = 0

    def start() -> None:
        threading.Thread(target=_tend, args=(batch, waiting, finished), daemon=True).start()

    try:
        for count, job in enumerate(jobs, 1):
            waiting.put((count - 1, job))
            if count < workers:
                start()
        if count >= workers:
            start()
        for _ in range(count):
            yield _next(finished)
    except BaseException:
        WORKERS.cancel(batch)
        raise
    finally:
        for _ in range(min(workers, count)):
            waiting.put(None)


def _tend(batch: str, waiting: _Waiting, finished: _Finished) -> None:
    for index, job in iter(waiting.get, None):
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
