"""`check`: claims go to worker processes, and their results come back in order."""

import math
import os
import time
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from lemmacheck.proofs_checks.inputs.entries import Entry
from lemmacheck.proofs_checks.jobs import Job, JobFailure, run_jobs
from lemmacheck.proofs_checks.results.report import Progress, Report, keeping_results
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.claims import read_statement, variable_name
from lemmacheck.theory.language.printing import claim_fields
from lemmacheck.theory.language.statement import Statement, adjustable
from lemmacheck.theory.language.tree import Claim

DEFAULT_TIMEOUT = 10.0
GRACE_SECONDS = 2.0  # the engine stops itself at the time limit; this much later it is killed

_Results = Generator[tuple[int, Result], None, None]  # each with the index of its entry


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
    constant to set to its sharpest value. Bad input raises `InputError`.
    """
    assumptions = list(assume) if isinstance(assume, list | tuple) else [assume]
    if not all(isinstance(part, str) for part in [claim, *assumptions]):
        from lemmacheck.theory.language.sympy_reading import as_text

        latex = latex and isinstance(claim, str)
        (claim, *assumptions), vars = as_text([claim, *assumptions], vars or {})
    entry = Entry(id="claim", claim=read_statement(claim, vars, assumptions, latex=latex))
    options = Options(timeout=timeout, seed=seed, best=_constant(best))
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
    notation: str | os.PathLike[str] | None = None,
    strict: bool = False,
) -> Report:
    """Check every claim of a `.toml` or `.jsonl` file, or every link of a document.

    A document is a `.tex`, `.md` or `.txt` file, a folder or an archive. `notation` names its
    notation file, and with `strict` an alarm under inferred hypotheses counts as wrong.
    """
    options, name = Options(timeout=timeout, seed=seed, best=_constant(best)), os.fspath(path)
    report = Report([], source=name, strict=strict)
    decide = partial(_results, options=options, jobs=jobs, scheduler=scheduler, cache=cache)
    if not _is_document(name):
        if notation is not None:
            raise InputError("a notation file goes with a document, not with a file of claims")
        entries = read_entries(name)
        return _gather(report, entries, decide(entries), progress)
    from lemmacheck.proofs_checks.deciding.cache import Cache
    from lemmacheck.proofs_checks.deciding.documents import check_document
    from lemmacheck.proofs_checks.deciding.links import answers, warm_up
    from lemmacheck.proofs_checks.inputs.documents import read_paper

    paper = read_paper(name, None if notation is None else os.fspath(notation))
    if scheduler is None:
        warm_up(jobs)
    store = Cache({"timeout": timeout, "seed": seed}) if cache else None
    answer = partial(
        answers, timeout=timeout, seed=seed, jobs=jobs, scheduler=scheduler, store=store
    )
    return check_document(paper, report, decide, answer, progress)


def _is_document(name: str) -> bool:
    if name.lower().endswith((".toml", ".jsonl")) and not os.path.isdir(name):
        return False
    from lemmacheck.theory.documents.reading import is_document

    return is_document(name)


def _constant(name: str | None) -> str | None:
    return None if name is None else variable_name(str(name))


def read_entries(path: str | os.PathLike[str]) -> list[Entry]:
    """The claims of a file, or a document's annotated ones, read and not yet checked."""
    name = os.fspath(path)
    if _is_document(name):
        from lemmacheck.proofs_checks.inputs.documents import display_entries

        return display_entries(name)
    if name.lower().endswith((".toml", ".jsonl")):
        from lemmacheck.proofs_checks.inputs.claim_files import read_claim_file

        return read_claim_file(name)
    raise InputError(
        f"{name}: a file of claims ends in .toml or .jsonl, and a document is a folder or ends in "
        ".tex, .md, .txt, .zip, .tar.gz or .gz; unpack an archive of another kind first"
    )


def check_entries(
    entries: Sequence[Entry],
    options: Options,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Report:
    """A result for each entry, without the cache."""
    results = _results(entries, options, jobs=jobs, scheduler=scheduler, cache=False)
    return _gather(Report([]), entries, results, None)


def _gather(
    report: Report, entries: Sequence[Entry], arriving: _Results, progress: Progress | None
) -> Report:
    results: dict[int, Result] = {}
    with keeping_results(lambda: _filled(report, results)), closing(arriving):
        for index, result in arriving:
            results[index] = result
            if progress:
                progress(len(results), len(entries), result.id)
    return _filled(report, results)


def _filled(report: Report, results: dict[int, Result]) -> Report:
    report.results = [results[index] for index in sorted(results)]
    return report


def _results(
    entries: Sequence[Entry],
    options: Options,
    *,
    jobs: int | None,
    scheduler: str | None,
    cache: bool,
) -> _Results:
    if options.best and not any(e.claim and options.best in adjustable(e.claim) for e in entries):
        raise InputError(
            f"the constant {options.best:.40} occurs in no claim; it must be a scalar that is not "
            "a dimension, in a claim without <~ or O"
        )
    store = None
    if cache and entries:
        from lemmacheck.proofs_checks.deciding.cache import Cache

        store = Cache(asdict(options))
    waiting = []
    for index, entry in enumerate(entries):
        if entry.claim is None:
            yield index, entry.unread()
        elif store and (kept := store.get(entry.claim)):
            yield index, entry.label(kept)
        else:
            waiting.append((index, entry.claim))
    work = [_job(claim, options) for _, claim in waiting]
    with closing(run_jobs(work, workers=jobs, scheduler=scheduler)) as outcomes:
        for number, outcome in outcomes:
            index, claim = waiting[number]
            result = _unfinished(claim, outcome) if isinstance(outcome, JobFailure) else outcome
            if store:
                store.put(claim, result)
            yield index, entries[index].label(result)


def _job(claim: Claim | Statement, options: Options) -> Job:
    """The search for a best constant has a time limit of its own."""
    if options.best and options.best in adjustable(claim):
        return Job(_decide_with_best, (claim, options), 2 * options.timeout + GRACE_SECONDS)
    return Job(_decide, (claim, options), options.timeout + GRACE_SECONDS)


def _decide(claim: Claim | Statement, options: Options) -> Result:
    from lemmacheck.proofs_checks.deciding.engine import decide

    return decide(claim, timeout=options.timeout, seed=options.seed)


def _decide_with_best(claim: Claim | Statement, options: Options) -> Result:
    """The verdict on the claim at its sharpest constant, or as typed where it has none."""
    from lemmacheck.proofs_checks.deciding.repairs.best import best_constant, with_late_proof
    from lemmacheck.proofs_checks.deciding.repairs.recheck import at_best

    start = time.monotonic()
    best = best_constant(claim, str(options.best), timeout=options.timeout, seed=options.seed)
    result = _decide(at_best(claim, best), options)
    best = with_late_proof(best, result)
    return replace(result, best=best, seconds=round(time.monotonic() - start, 3))


def _unfinished(claim: Claim | Statement, failure: JobFailure) -> Result:
    seconds, reason = round(failure.seconds, 3), failure.reason
    return Result(id="", verdict="skipped", seconds=seconds, reason=reason, **claim_fields(claim))
