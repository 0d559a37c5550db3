"""Stages that let SciPy and Hypothesis choose the points. Each imports its library when it runs."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from flint import arb, fmpq

from lemmacheck.proofs_checks.counterexamples.descent import best_starts, polish, warped
from lemmacheck.proofs_checks.counterexamples.probe import Found, Probe, Sample, Stop
from lemmacheck.proofs_checks.counterexamples.region import RationalPoint
from lemmacheck.theory.exact import to_fmpq

WORST_SCORE = 1e3
EXAMPLES = 200
_DRAW_CONSTANT = "hypothesis.internal.conjecture.providers.HypothesisProvider._maybe_draw_constant"


def optimise(probe: Probe) -> None:
    """Differential evolution over many scales, and Nelder and Mead's method, which kinks suit."""
    from scipy.optimize import differential_evolution, minimize

    link, relative = probe.rng.randrange(len(probe.claim.links)), probe.rng.random() < 0.7
    if not probe.axes or probe.claim.links[link].op == "==":
        return

    def visit(places: Sequence[float]) -> Sample:
        pairs = zip(probe.axes.items(), places, strict=True)
        values = {name: axis.unwarp(arb(float(place))) for (name, axis), place in pairs}
        return probe.visit(values)

    def score(places: Sequence[float]) -> float:
        return min(probe.score(visit(places), link, relative=relative), WORST_SCORE)

    reach = probe.rng.choice([3, 8, 8, 40])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        evolved = differential_evolution(
            score,
            [(-reach, reach)] * len(probe.axes),
            maxiter=20,
            popsize=10,
            polish=False,
            seed=probe.rng.getrandbits(32),
        )
        samples = best_starts(probe, link, relative)
        starts = [[min(z, 10.0) for z in warped(probe, sample.point)] for sample in samples]
        for start in [evolved.x, *starts]:
            options = {"maxfev": 150 * len(start), "xatol": 1e-14, "fatol": 0}
            end = minimize(score, start, method="Nelder-Mead", options=options)
            polish(probe, visit(end.x), link, relative)


def generate(probe: Probe) -> None:
    """Hypothesis's awkward numbers, steered towards small margins."""
    from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings, target
    from hypothesis import strategies as st

    outcome: list[Found | Stop] = []

    @seed(probe.rng.getrandbits(32))
    @settings(
        max_examples=EXAMPLES,
        deadline=None,
        database=None,
        derandomize=False,
        phases=[Phase.generate, Phase.target],
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(st.fixed_dictionaries({name: _strategy(probe, name) for name in probe.axes}))
    def attempt(point: RationalPoint) -> None:
        if outcome or not all(value in probe.axes[name] for name, value in point.items()):
            return
        try:
            score = probe.score(probe.visit(point), 0, relative=True)
        except (Found, Stop) as end:  # raised here, it would be taken for a failed test
            outcome.append(end)
        else:
            if math.isfinite(score):
                target(-score)

    with no_borrowed_constants():
        attempt()
    if outcome:
        raise outcome[0]


@contextmanager
def no_borrowed_constants() -> Iterator[None]:
    """Keep Hypothesis from drawing the literals of whichever modules happen to be loaded.

    It has no setting for this, and a seed's witness would depend on the worker's earlier jobs.
    The method is private, so a release that lacks it is left as it is.
    """
    from unittest import mock

    with ExitStack() as patches:
        with suppress(ImportError, AttributeError):
            patches.enter_context(mock.patch(_DRAW_CONSTANT, lambda *args, **kwargs: None))
        yield


def _strategy(probe: Probe, name: str) -> Any:
    from hypothesis import strategies as st

    axis = probe.axes[name]
    if axis.integer:
        low, high = (None if end is None else int(end) for end in (axis.low, axis.high))
        return st.integers(low, high).map(fmpq)
    if axis.width is not None:
        return st.floats(0, 1).map(lambda share: axis.low + axis.width * to_fmpq(share))
    if not axis.ends:
        return st.floats(allow_nan=False, allow_infinity=False).map(to_fmpq)
    end, inward = axis.ends[0]
    return st.floats(0, allow_infinity=False).map(lambda step: end + inward * to_fmpq(step))
