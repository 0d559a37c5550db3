"""Find a certificate that polynomial facts imply a goal: the methods, and the order to try them."""

from collections import deque
from collections.abc import Sequence

from flint import fmpq_mpoly_ctx

from lemmacheck.proofs_checks.provers.polynomial import (
    bernstein,
    division,
    factors,
    ordering,
    products,
    quadratic,
    refutation,
    roots,
    steps,
    sturm,
    substitution,
)
from lemmacheck.proofs_checks.provers.polynomial.region import Region
from lemmacheck.proofs_checks.provers.polynomial.search import Level, Search
from lemmacheck.proofs_checks.provers.polynomial.steps import Node
from lemmacheck.proofs_checks.provers.polynomial.wording import describe
from lemmacheck.proofs_checks.replay.algebra import Condition

__all__ = ["describe", "find"]

_QUICK = [
    (factors.restate, 1),
    (refutation.of_the_facts, 0.6),
    (factors.factorise, 0.8),
    (bernstein.on_box, 0.6),
    (sturm.decide, 1),
    (factors.through_inequalities, 0.9),
    (division.by_equations, 0.8),
    (substitution.solve_simple, 0.8),
    (sturm.tighten, 0.8),
    (roots.raise_to_power, 0.7),
    (quadratic.complete_square, 0.6),
    (division.by_facts, 0.8),
    (bernstein.between_facts, 1),
]
_THOROUGH = [
    (refutation.of_the_facts, 0.4),
    (factors.factorise, 0.9),
    (factors.through_inequalities, 0.9),
    (substitution.solve_simple, 0.7),
    (roots.split_equation, 0.7),
    (division.by_equations, 0.7),
    (sturm.tighten, 0.7),
    (roots.raise_to_power, 0.6),
    (bernstein.between_facts, 0.3),
    (ordering.by_differences, 0.4),
    (products.combine, 0.4),
    (quadratic.complete_square, 0.3),
    (substitution.solve_any, 0.5),
    (substitution.to_slack, 0.3),
    (refutation.of_a_hypothesis, 0.4),
    (bernstein.subdivide, 0.4),
    (division.by_facts, 0.5),
    (quadratic.locate_vertex, 0.5),
    (division.by_slope, 1),
]
_LEVELS = [
    Level(40, 6, _QUICK),
    Level(400, 12, _THOROUGH, recursive=False),
    Level(700, 12, _THOROUGH),
    Level(30_000, 48, _THOROUGH),
]
_recent: deque[Region] = deque(maxlen=32)  # the same facts come with many goals


def find(
    facts: Sequence[Condition], goal: Condition, *, effort: int, deadline: float
) -> Node | None:
    """A certificate for `replay.polynomial.check`, or None.

    Effort 0 takes about a millisecond and effort 1 some tens of them. Effort 2 adds semidefinite
    programming, and may take until the deadline, a value of `time.monotonic()`.
    """
    search = Search(levels := _LEVELS[: (1, 3, 4)[effort]], levels[-1].work, deadline)
    return steps.to_json(search.prove(_region(goal[0].context(), list(facts)), goal))


def _region(ring: fmpq_mpoly_ctx, facts: list[Condition]) -> Region:
    for region in reversed(_recent):
        if region.ring is ring and region.facts == facts:
            return region
    _recent.append(Region(ring, facts))
    return _recent[-1]
