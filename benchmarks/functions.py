"""One-step lemmas on functions: our proof for all parameters, against PEPit's solve for one."""

import json
import math
import statistics
import time

import harness
from baselines.pepit_lemmas import worst_case

from lemmacheck import check

LEMMAS = harness.ROOT / "benchmarks" / "function_lemmas.jsonl"
WARM_UP = "f(y) - f(x) <= dot(grad(f, x), y - x) + L*norm(x - y)^2"
SORTS = {"L": "real (0, oo)", "f": "function smooth L", "x": "vector", "y": "vector"}
SOLVER_TOLERANCE = 1e-3


def ours(lemma):
    """Each is timed once, since a worker remembers what it has seen. No proof takes for ever."""
    start = time.perf_counter()
    result = check(lemma["claim"], lemma["vars"], lemma["assume"])
    return time.perf_counter() - start if result.verdict == "proved" else math.inf


def theirs(lemma):
    start = time.perf_counter()
    if abs(worst := worst_case(lemma["id"])) > SOLVER_TOLERANCE:
        raise SystemExit(f"PEPit finds the worst case {worst} for {lemma['id']}, not 0")
    return time.perf_counter() - start


def rows():
    """Neither side is charged for its imports. The row is the lemma with the median ratio."""
    lemmas = [json.loads(line) for line in LEMMAS.read_text().splitlines()]
    check(WARM_UP, SORTS)
    theirs(lemmas[0])
    times = [(ours(lemma), theirs(lemma)) for lemma in lemmas]
    _, *median = statistics.median_low((other / own, own, other) for own, other in times)
    proved = sum(math.isfinite(own) for own, _ in times)
    work = f"a one-step lemma on a function, for all parameters: the median of {len(lemmas)}"
    return [harness.Row(work, "PEPit, at one numeric setting", *median, f"{proved} proved")]
