"""Running audits: each item is a job, and the graph is read when the verdicts are in."""

import fnmatch
import os
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from pathlib import Path

from lemmacheck.proofs_checks.audits.dispatch import labelled, run_by_name, run_item
from lemmacheck.proofs_checks.audits.graph import Graph
from lemmacheck.proofs_checks.audits.item import Item, Model
from lemmacheck.proofs_checks.audits.joining import by_theorems, short
from lemmacheck.proofs_checks.audits.loading import load_papers
from lemmacheck.proofs_checks.audits.outline import Outline
from lemmacheck.proofs_checks.audits.planting import planted
from lemmacheck.proofs_checks.audits.scripts import read, read_script, used_ids
from lemmacheck.proofs_checks.audits.standing import Standing
from lemmacheck.proofs_checks.bundled import BUNDLED
from lemmacheck.proofs_checks.jobs import Job, JobFailure, run_jobs
from lemmacheck.proofs_checks.results.report import Progress, Report, keeping_results
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.spelling import suggestion

AnyPath = str | os.PathLike[str]
Entry = tuple[Outline, Item]

# A claim keeps its own time limit where it can, so its worker is killed only well after it.
CLAIM_GRACE_SECONDS = 30.0
LOADING_SECONDS = 5.0
TYPICAL_SECONDS = {"claim": 0.5, "unchecked": 0.0, "follows": 0.0, "parts": 0.0}


def audit(
    paper: Outline | AnyPath | None = None,
    *,
    only: str | Sequence[str] | None = None,
    model: Model = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Report:
    """Audit a bundled paper, a Python file or a `Paper`; by default, every bundled paper.

    `only` is a glob on ids, with or without the paper's name. What the chosen items use is run
    too, but not reported. A `Paper` object runs in this process, with no time limits, and so do the
    checks of a `model` that is a `Checkpoint` in memory and not a path.
    """
    if isinstance(paper, Outline):
        papers = [paper]
    else:
        sources = _bundled(only) if paper is None else [paper]
        papers = [loaded for source in sources for loaded in load_papers(source)]
    graphs = [checked_graph(each) for each in papers]
    chosen = _select([id for each in papers for id in each.ids], only)
    entries = [
        (graph.paper, graph.paper[id])
        for graph in graphs
        for id in sorted(graph.for_standing(chosen & graph.uses.keys()))
    ]
    if model is not None and not any("model" in item.options for _, item in entries):
        place = f"{model}: " if isinstance(model, str | os.PathLike) else ""
        raise InputError(f"{place}none of the chosen checks takes a model")
    source = None if paper is None or isinstance(paper, Outline) else os.fspath(paper)
    own: dict[str, Result] = {}

    def report() -> Report:
        return Report(_reported(graphs, chosen, own), source=source)

    results = run_entries(entries, seed, model, jobs, scheduler)
    with keeping_results(report), closing(results):
        for result in results:
            own[result.id] = result
            if progress is not None:
                progress(len(own), len(entries), result.id)
    return report()


def run_one(
    paper: Outline,
    id: str,
    *,
    seed: int = 0,
    model: Model = None,
    plant: tuple[str, str] | None = None,
    known: dict[str, Result] | None = None,
) -> Result:
    """One item's verdict. `known` keeps the results of own checks from one call to the next."""
    item = paper[id]
    if plant is not None:
        result = run_item(paper, planted(item, *plant), seed, _checkpoint(model))
        if result.verdict != "tested" or result.certificate is None:
            return result
        known = {} if known is None else known
        used = [run_one(paper, own, seed=seed, known=known) for own in used_ids(item)]
        return by_theorems(paper, result, used)
    rests = item.options.get("proved_by") or used_ids(item) or item.kind == "parts"
    if not rests and paper.source is None:
        return run_item(paper, item, seed, _checkpoint(model))  # a section may stand alone
    graph, known = Graph(paper), {} if known is None else known
    entries = [(paper, paper[id]) for id in sorted(graph.for_verdicts([item.id]) - known.keys())]
    known.update((result.id, result) for result in run_entries(entries, seed, model, 1, None))
    return graph.conclude(known)[item.id]


def checked_graph(paper: Outline) -> Graph:
    """A paper's graph, once every typed claim in it has been found readable."""
    for item in map(paper.__getitem__, paper.ids):
        if item.kind == "claim":
            try:
                read_script(paper, item) if "proof" in item.settings else read(item)
            except InputError as error:
                raise InputError(f"{item.location}: {short(item.id)}: {error}") from None
    return Graph(paper)


def run_entries(
    entries: list[Entry], seed: int, model: Model, jobs: int | None, scheduler: str | None
) -> Generator[Result, None, None]:
    """Each item's own result, as it finishes. Long ones start first, so that none ends alone."""
    checkpoint = _checkpoint(model)
    if any(paper.source is None for paper, _ in entries):
        if scheduler is not None:
            raise InputError("a cluster cannot run a Paper object; give the audit's file instead")
        yield from (run_item(paper, item, seed, checkpoint) for paper, item in entries)
        return
    if not isinstance(checkpoint, Path | None):  # a module need not survive pickling
        here = [entry for entry in entries if "model" in entry[1].options]
        yield from (run_item(paper, item, seed, checkpoint) for paper, item in here)
        entries, checkpoint = [entry for entry in entries if "model" not in entry[1].options], None
    entries = sorted(entries, key=lambda entry: _urgency(entry[1], checkpoint), reverse=True)
    work = [
        Job(run_by_name, (paper.source, item.id, seed, checkpoint), _hard_limit(item))
        for paper, item in entries
    ]
    with closing(run_jobs(work, workers=jobs, scheduler=scheduler)) as outcomes:
        for index, outcome in outcomes:
            yield _failed(*entries[index], outcome) if isinstance(outcome, JobFailure) else outcome


def _urgency(item: Item, checkpoint: Model) -> tuple[bool, float]:
    """A user's checkpoint is opened first of all, so that a broken one is refused at once."""
    cost = item.options.get("cost", TYPICAL_SECONDS.get(item.kind, 1.0))
    return checkpoint is not None and "model" in item.options, cost


def _hard_limit(item: Item) -> float:
    return item.timeout + (CLAIM_GRACE_SECONDS if item.kind == "claim" else LOADING_SECONDS)


def _failed(paper: Outline, item: Item, failure: JobFailure) -> Result:
    late = f"the check ran past its time limit of {item.timeout:g} s"
    reason = f"{item.location}: {late if failure.kind == 'timeout' else failure.reason}"
    result = item.result("skipped", reason=reason, error=True, seconds=round(failure.seconds, 3))
    return labelled(paper, item, result)


def _checkpoint(model: Model) -> Model:
    if not isinstance(model, str | os.PathLike | None):
        from lemmacheck.models.checkpoint import Checkpoint

        if isinstance(model, Checkpoint):
            return model
        raise InputError(
            f"model must be a checkpoint, not a {type(model).__name__}; say what it was trained on "
            "with lemmacheck.models.wrap_markov or wrap_lsa"
        )
    if model is not None and not os.path.exists(model):
        raise InputError(f"{model}: there is no such checkpoint")
    return None if model is None else Path(model).resolve()


def _patterns(only: str | Sequence[str]) -> Sequence[str]:
    return [only] if isinstance(only, str) else only


def _bundled(only: str | Sequence[str] | None) -> list[str]:
    """The bundled papers, less those that the patterns rule out by name."""
    named = {pattern.partition("/")[0] for pattern in _patterns(only or "*")}
    return [name for name in BUNDLED if name in named or not named <= BUNDLED.keys()]


def _select(ids: list[str], only: str | Sequence[str] | None) -> set[str]:
    chosen = set() if only else set(ids)
    for pattern in _patterns(only or ()):
        found = {
            id for id in ids if any(fnmatch.fnmatchcase(name, pattern) for name in (id, short(id)))
        }
        if not found:
            hint = suggestion(pattern, [*ids, *map(short, ids)])
            raise InputError(f"no id matches {pattern!r}{hint}")
        chosen |= found
    return chosen


def _reported(graphs: Iterable[Graph], chosen: set[str], own: dict[str, Result]) -> list[Result]:
    reported = []
    for graph in graphs:
        results = graph.conclude(own)
        standing = Standing(graph, results)
        for id in graph.paper.ids:
            if id in chosen and id in results:
                results[id].standing = standing.of(id)
                reported.append(results[id])
    return reported
