"""Find a certificate that polynomial facts imply a goal: the methods, and the order to try them."""

from collections.abc import Sequence

from lemmacheck.proofs_checks.kernel import Condition
from lemmacheck.proofs_checks.provers.polynomial import (
    bernstein,
    contradiction,
    division,
    factors,
    homogeneous,
    implied_bounds,
    ordering,
    products,
    quadratic,
    roots,
    squares,
    steps,
    sturm,
    substitution,
    tangents,
)
from lemmacheck.proofs_checks.provers.polynomial.prover import Level, Prover
from lemmacheck.proofs_checks.provers.polynomial.region import region_of
from lemmacheck.proofs_checks.provers.polynomial.steps import Node

# Beside each method stands the share of the remaining work that it may use.
_OPENINGS = [
    (factors.restate, 1),
    (contradiction.of_the_facts, 0.6),
    (homogeneous.on_sphere, 0.7),
    (division.by_equations, 0.95),
    (implied_bounds.tighten, 0.95),
    (factors.factorise, 0.95),
    (bernstein.on_box, 0.7),
    (sturm.decide, 1),
    (factors.through_inequalities, 0.8),
]
_QUICK = [
    (substitution.solve_simple, 0.8),
    (roots.raise_to_power, 0.8),
    (division.by_facts, 0.8),
    (quadratic.complete_square, 0.8),
    (bernstein.between_facts, 1),
]
_SHALLOW = [
    (roots.split_equation, 0.7),
    (substitution.solve_simple, 0.4),
    (roots.raise_to_power, 0.4),
    (division.by_facts, 0.4),
    (quadratic.complete_square, 0.3),
    (bernstein.between_facts, 0.4),
    (contradiction.of_a_hypothesis, 0.5),
    (ordering.by_differences, 0.6),
    (products.combine, 0.6),
    (bernstein.subdivide, 1),
]
_DEEP = [
    (homogeneous.homogenise, 0.6),
    (roots.split_equation, 0.8),
    (tangents.bound_roots, 0.7),
    (roots.raise_to_power, 0.8),
    (substitution.solve_simple, 0.6),
    (substitution.solve_any, 0.5),
    (substitution.to_slack, 0.4),
    (contradiction.of_a_hypothesis, 0.4),
    (ordering.by_comparison, 0.5),
    (quadratic.locate_vertex, 0.4),
    (division.by_slope, 0.4),
    (division.by_facts, 0.5),
    (quadratic.complete_square, 0.5),
    (bernstein.between_facts, 1),
]
_NUMERICAL = [
    (ordering.by_differences, 0.1),
    (products.combine, 0.1),
    (bernstein.subdivide, 0.1),
    (squares.sum_of_squares, 1),
]
_UNROOTING = [(tangents.bound_roots, 0.7), (roots.raise_to_power, 0.8)]
_FLINT_ONLY = [Level(130, _QUICK), Level(330, _SHALLOW, recursive=False), Level(650, _DEEP)]
_LEVELS = [  # for each effort
    [Level(45, _QUICK)],
    _FLINT_ONLY,
    [
        *_FLINT_ONLY,
        Level(6000, _UNROOTING + _NUMERICAL),
        Level(8000, _DEEP),
        Level(20_000, _NUMERICAL, recursive=False),
        Level(50_000, _DEEP, exhaustive=True),
    ],
]
_SAMPLES = [10, 21, 49]


def find(
    facts: Sequence[Condition], goal: Condition, *, effort: int, deadline: float
) -> Node | None:
    """A certificate for the kernel's `polynomial` rule, or None.

    Effort 0 tries the cheap methods, and effort 1 all that need only flint. Effort 2 adds
    semidefinite programming, and may take until the deadline, a value of `time.monotonic()`.
    """
    levels = _LEVELS[effort]
    prover = Prover(_OPENINGS, levels, _SAMPLES[effort], levels[-1].work, deadline)
    return steps.to_json(prover.prove(region_of(goal[0].context(), list(facts)), goal))
