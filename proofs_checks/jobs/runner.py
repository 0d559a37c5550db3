"""The one way in: run jobs here or on a cluster."""

import os
import pickle
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import replace
from typing import Any

from lemmacheck.proofs_checks.jobs.job import Job
from lemmacheck.theory.errors import InputError

MAX_WORKERS = 1024
MAX_TIMEOUT_SECONDS = 1_000_000  # a longer limit is no limit: Windows' timers end soon after


def run_jobs(
    jobs: Iterable[Job], *, workers: int | None = None, scheduler: str | None = None
) -> Generator[tuple[int, Any], None, None]:
    """Yield `(index, value or JobFailure)` for each job as it finishes. Jobs start in order.

    All jobs are drawn before the first outcome is given. An `InputError` in a job is raised here.
    That, Ctrl-C, or closing the iterator kills the jobs that are still running.
    """
    if workers is not None and not (isinstance(workers, int) and 1 <= workers <= MAX_WORKERS):
        raise InputError(f"the number of jobs must be from 1 to {MAX_WORKERS}, not {workers!r}")
    timed = map(_within_timers, jobs)
    batch = os.urandom(8).hex()
    if scheduler is None:
        from lemmacheck.proofs_checks.jobs.local import cores, run_locally

        outcomes = run_locally(timed, batch, workers or cores())
    elif listed := list(timed):
        from lemmacheck.proofs_checks.jobs.cluster import run_on_cluster

        outcomes = run_on_cluster(listed, batch, scheduler)
    else:
        return
    with closing(outcomes):
        for index, outcome in outcomes:
            value = pickle.loads(outcome)
            if isinstance(value, InputError):
                raise value
            yield index, value


def _within_timers(job: Job) -> Job:
    endless = job.timeout is not None and job.timeout > MAX_TIMEOUT_SECONDS
    return replace(job, timeout=None) if endless else job
