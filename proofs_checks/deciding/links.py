"""Links go to workers in batches, and every answer is kept for the next run."""

from __future__ import annotations

import json
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from typing import TYPE_CHECKING

from lemmacheck.proofs_checks.jobs import Job, JobFailure, run_jobs
from lemmacheck.proofs_checks.jobs.local import cores
from lemmacheck.proofs_checks.jobs.worker import WORKERS
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.steps.facts import Step
from lemmacheck.theory.language.printing import to_plain

if TYPE_CHECKING:
    from lemmacheck.proofs_checks.deciding.cache import Cache

BATCH = 6
FEW = 16  # links that go singly: the first, as they are read, and the last, to finish together
GRACE_SECONDS = 2.0


def warm_up(jobs: int | None) -> None:
    """Have two workers load the provers, unless only one may run. A second run needs few."""
    WORKERS.warm_up("lemmacheck.proofs_checks.steps.answering", count=2 - ((jobs or cores()) == 1))


def answers(
    coming: Iterable[Step],
    timeout: float,
    seed: int,
    *,
    jobs: int | None,
    scheduler: str | None,
    store: Cache | None,
) -> Generator[tuple[int, Result], None, None]:
    """Each step's result as it arrives. The links of a batch that fails are tried one by one."""
    steps: list[Step] = []
    keys: list[str] = []
    kept: list[tuple[int, Result]] = []

    def unknown() -> Iterator[int]:
        for index, step in enumerate(coming):
            steps.append(step)
            keys.append(step.digest if store else "")
            if store and (result := store.load(keys[index])):
                kept.append((index, result))
            else:
                yield index

    def job(batch: list[int]) -> Job:
        batches.append(batch)
        earlier = [store.read(_searches_key(steps[i])) if store else None for i in batch]
        arguments = [steps[i] for i in batch], earlier, timeout, seed
        return Job(_answer_all, arguments, _limit(timeout, len(batch)))

    waiting: Iterable[list[int]] = _batches(unknown())
    while waiting:
        batches: list[list[int]] = []
        again = []
        with closing(run_jobs(map(job, waiting), workers=jobs, scheduler=scheduler)) as outcomes:
            try:
                first = list(islice(outcomes, 1))  # by then all steps have come
            finally:  # what the cache gave outlasts Ctrl-C
                yield from kept
            kept.clear()
            for number, outcome in chain(first, outcomes):
                batch = batches[number]
                if isinstance(outcome, JobFailure) and len(batch) > 1:
                    again += [[index] for index in batch]
                    continue
                failed = isinstance(outcome, JobFailure)
                results = [(_unfinished(steps[batch[0]], outcome), None)] if failed else outcome
                for index, (result, searches) in zip(batch, results, strict=True):
                    if store and searches:
                        store.write(_searches_key(steps[index]), searches)
                    if store and not (failed and outcome.kind == "died"):
                        store.store(keys[index], result)
                    yield index, result
        waiting = again


def _batches(coming: Iterator[int]) -> Iterator[list[int]]:
    yield from ([link] for link in islice(coming, FEW))
    links = list(coming)
    start = 0
    while start < len(links):
        size = min(BATCH, 1 + (len(links) - start) // FEW)
        yield links[start : start + size]
        start += size


def _limit(timeout: float, links: int) -> float:
    return timeout * (1 + (links - 1) / 2) + GRACE_SECONDS


def _searches_key(step: Step) -> object:
    """What an edit elsewhere leaves alone. Each search is filed under all that bears on it."""
    return "searches", to_plain(step.goals[0].relation), step.words


def _answer_all(
    steps: list[Step], earlier: list[str | None], timeout: float, seed: int
) -> list[tuple[Result, str | None]]:
    """Each result, with the searches that it made. These come and go as JSON."""
    from lemmacheck.proofs_checks.steps.answering import answer
    from lemmacheck.proofs_checks.steps.searches import Searches

    answered = []
    for step, text in zip(steps, earlier, strict=True):
        searches = Searches(json.loads(text) if text else None)
        result = answer(step, timeout, seed, searches)
        answered.append((result, json.dumps(searches.made) if searches.made else None))
    return answered


def _unfinished(step: Step, failure: JobFailure) -> Result:
    goal = step.goals[0]
    return Result(
        id="",
        statement=to_plain(goal.relation, goal.sorts),
        verdict="skipped",
        seconds=round(failure.seconds, 3),
        cause="time" if failure.kind == "timeout" else "error",
        reason=failure.reason,
    )
