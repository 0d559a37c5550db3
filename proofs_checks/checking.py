"""`check`: claims go to worker processes, and their results come back in order."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from typing import Any

from lemmacheck.proofs_checks.entries import Entry
from lemmacheck.proofs_checks.jobs import Job, JobFailure, run_jobs
from lemmacheck.proofs_checks.report import Interrupted, Progress, Report
from lemmacheck.proofs_checks.result import Result
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.claims import read_claim, variable_name
from lemmacheck.theory.language.printing import claim_fields
from lemmacheck.theory.language.tree import Claim

DEFAULT_TIMEOUT = 10.0
GRACE_SECONDS = 1.0  # the engine stops itself at the time limit; this much later it is killed
SUFFIXES = (".toml", ".jsonl", ".tex")


@dataclass(frozen=True, kw_only=True)
class Options:
    """Everything beside the claim that has a say in a result."""

    timeout: float = DEFAULT_TIMEOUT
    seed: int = 0
    best: str | None = None

    def __post_init__(self) -> None:
        if not (isinstance(self.timeout, int | float) and 0 < self.timeout < math.inf):
            raise InputError(f"timeout must be a positive number of seconds, not {self.timeout!r}")
        if not isinstance(self.seed, int):
            raise InputError(f"seed must be a whole number, not {self.seed!r}")


def check(
    claim: Any,
    vars: Mapping[str, str] | None = None,
    assume: Any = (),
    *,
    latex: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    seed: int = 0,
    best: str | None = None,
    scheduler: str | None = None,
) -> Result:
    """Prove or refute one claim, given as plain text, as LaTeX or as a SymPy relation.

    `vars` gives domains such as `"real (0, 1)"`, and `assume` lists hypotheses. `best` names a
    constant whose sharpest value is wanted. Bad input raises `InputError`.
    """
    assumptions = list(assume) if isinstance(assume, list | tuple) else [assume]
    if not all(isinstance(part, str) for part in [claim, *assumptions]):
        from lemmacheck.theory.language.symbolic import as_text

        latex = latex and isinstance(claim, str)
        (claim, *assumptions), vars = as_text([claim, *assumptions], vars or {})
    entry = Entry(id="claim", claim=read_claim(claim, vars, assumptions, latex=latex))
    options = Options(timeout=timeout, seed=seed, best=best)
    return check_entries([entry], options, scheduler=scheduler).results[0]


def check_file(
    path: str | os.PathLike[str],
    *,
    timeout: float = DEFAULT_TIMEOUT,
    seed: int = 0,
    best: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: bool = True,
    progress: Progress | None = None,
) -> Report:
    """Check every claim of a `.toml` or `.jsonl` file, or every display of a `.tex` document."""
    options = Options(timeout=timeout, seed=seed, best=best)
    entries = read_entries(path)
    report = check_entries(
        entries, options, jobs=jobs, scheduler=scheduler, cache=cache, progress=progress
    )
    report.source = os.fspath(path)
    return report


def read_entries(path: str | os.PathLike[str]) -> list[Entry]:
    """The claims of a file, read and not yet checked."""
    from lemmacheck.proofs_checks.claim_files import read_claim_file

    name = os.fspath(path)
    if not name.lower().endswith(SUFFIXES):
        raise InputError(f"{name}: the name of a file to check ends in .toml, .jsonl or .tex")
    return read_claim_file(path)


def check_entries(
    entries: Sequence[Entry],
    options: Options,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: bool = False,
    progress: Progress | None = None,
) -> Report:
    """A result for each entry. Ctrl-C raises `Interrupted`, which holds the results so far."""
    results: dict[int, Result] = {}
    try:
        with closing(_results(entries, options, jobs, scheduler, cache)) as arriving:
            for index, result in arriving:
                results[index] = result
                if progress:
                    progress(len(results), len(entries), result.id)
    except KeyboardInterrupt:
        raise Interrupted(Report([results[index] for index in sorted(results)])) from None
    return Report([results[index] for index in sorted(results)])


def _results(
    entries: Sequence[Entry], options: Options, jobs: int | None, scheduler: str | None, cache: bool
) -> Any:
    store = None
    if cache:
        from lemmacheck.proofs_checks.cache import Cache

        store = Cache(asdict(options))
    waiting = []
    for index, entry in enumerate(entries):
        if entry.claim is None:
            yield index, entry.unread()
        elif store and (kept := store.get(entry.claim)):
            yield index, entry.label(kept)
        else:
            waiting.append((index, entry.claim))
    work = [Job(_decide, (claim, options), options.timeout + GRACE_SECONDS) for _, claim in waiting]
    with closing(run_jobs(work, workers=jobs, scheduler=scheduler)) as outcomes:
        for number, outcome in outcomes:
            index, claim = waiting[number]
            result = _unfinished(claim, outcome) if isinstance(outcome, JobFailure) else outcome
            if store:
                store.put(claim, result)
            yield index, entries[index].label(result)


def _decide(claim: Claim, options: Options) -> Result:
    from lemmacheck.proofs_checks.engine import decide

    return decide(claim, timeout=options.timeout, seed=options.seed)


def _unfinished(claim: Claim, failure: JobFailure) -> Result:
    fields = claim_fields(claim)
    return Result(
        id="", verdict="skipped", seconds=failure.seconds, reason=failure.reason, **fields
    )
