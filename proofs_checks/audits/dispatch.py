"""Running one item's own check in this process, whatever its kind."""

import importlib
import importlib.util
import sys
import time
from contextlib import redirect_stdout

from lemmacheck.numerics.precision import PRECISION_LOCK
from lemmacheck.proofs_checks.audits.comparisons import Unmet
from lemmacheck.proofs_checks.audits.context import Context
from lemmacheck.proofs_checks.audits.faults import describe_error
from lemmacheck.proofs_checks.audits.item import NORMAL_WEIGHT, Item, Model
from lemmacheck.proofs_checks.audits.loading import load_papers
from lemmacheck.proofs_checks.audits.outline import Outline
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.theory.errors import InputError

# Each kind's runner, imported on first use: a paper of typed claims never loads Hypothesis.
RUNNERS = {
    "claim": "typed.claim",
    "symbolic": "symbolic.symbolic",
    "exhaustive": "cases.exhaustive",
    "search": "cases.search",
    "property": "properties.property_check",
    "probability": "probability.probability",
    "measurement": "single.measurement",
    "certificate": "single.certificate",
    "unchecked": "single.unchecked",
    "follows": "single.follows",
    "parts": "single.follows",
}


class BadModel(InputError):
    """The checkpoint that the user named cannot be loaded. This ends the run."""


def run_by_name(source: str, id: str, seed: int, model: Model) -> Result:
    """The job of a worker, which loads the audit for itself."""
    paper = next(paper for paper in load_papers(source) if id.startswith(f"{paper.name}/"))
    return run_item(paper, paper[id], seed, model)


def run_item(paper: Outline, item: Item, seed: int, model: Model) -> Result:
    """An exception in the check becomes this item's result, and counts as wrong."""
    start = time.perf_counter()
    try:
        with PRECISION_LOCK, redirect_stdout(sys.stderr):
            result = _run(paper, item, seed, model)
    except Unmet as unmet:
        result = item.result("skipped", reason=f"the hypotheses are unmet: {unmet}")
    except BadModel:
        raise
    except (Exception, SystemExit) as error:
        file = getattr(getattr(item.function, "__code__", None), "co_filename", "")
        result = item.result(
            "skipped", reason=describe_error(error, file, item.location), error=True
        )
    result.seconds = round(time.perf_counter() - start, 3)
    return labelled(paper, item, result)


def labelled(paper: Outline, item: Item, result: Result) -> Result:
    """A result with what the audit's author said of its item."""
    options = item.options
    result.paper, result.kind, result.location = paper.title, item.kind, item.location
    for name in ("title", "expect", "note", "latex", "printed", "correction", "origin", "ours"):
        setattr(result, name, options.get(name, getattr(result, name)))
    result.cites = list(options.get("cites", ()))
    result.headline = paper.headlines.get(item.id)
    result.weight = options.get("weight", NORMAL_WEIGHT)
    if result.verdict in ("refuted", "undefined"):
        result.origin = result.origin or "paper"
    if "remark" in options:
        result.coverage = "; ".join(filter(None, [result.coverage, options["remark"]]))
    if result.verdict == "proved" and not result.certificate:
        result.trusts = [*(result.trusts or ()), *options.get("cites", ())]
    return result


def _run(paper: Outline, item: Item, seed: int, model: Model) -> Result:
    needed = item.options.get("needs")
    if needed and not _installed(needed):
        package = "'lemmacheck[torch]'" if needed == "torch" else needed
        return item.result("skipped", reason=f"it needs {needed}: pip install {package}")
    context = Context(paper, item.id, seed, _offered(item, model))
    module, function = RUNNERS[item.kind].split(".")
    runner = getattr(importlib.import_module(f"{__package__}.runners.{module}"), function)
    result: Result = runner(item, context)
    if item.sizes is not None:
        from lemmacheck.proofs_checks.audits.sizes import at_sizes

        result.sizes = at_sizes(item, item.sizes, seed)
    return result


def _installed(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except (ImportError, ValueError):
        return False


def _offered(item: Item, model: Model) -> dict[str, object]:
    if "model" not in item.options:
        return {}
    try:
        return {"model": item.options["model"](model)}
    except InputError as error:
        if model is None:
            raise
        raise BadModel(str(error)) from None
