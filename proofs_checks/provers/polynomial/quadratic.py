"""A goal a*x^2 + b*x + c: complete the square, or look at the discriminant."""

from lemmacheck.proofs_checks.kernel import (
    Condition,
    coefficients,
    sign,
    substituted,
)
from lemmacheck.proofs_checks.provers.polynomial import steps
from lemmacheck.proofs_checks.provers.polynomial.prover import Prover
from lemmacheck.proofs_checks.provers.polynomial.region import Region
from lemmacheck.proofs_checks.provers.polynomial.steps import Node


def complete_square(prover: Prover, region: Region, goal: Condition) -> Node | None:
    for x in _quadratic_in(goal):
        if prover.afford(0.5 + len(goal[0]) ** 2 / 1000):
            with prover.share(0.8):
                if proof := _for_all(prover, region, goal, x):
                    return proof
    return None


def _quadratic_in(goal: Condition) -> list[int]:
    """The variables of degree two, those with the simplest leading coefficient first."""
    p, relation = goal
    found = [x for x, degree in enumerate(p.degrees()) if degree == 2 and relation in (">", ">=")]
    leads = {x: p.derivative(x).derivative(x) for x in found}
    return sorted(found, key=lambda x: (len(leads[x]), leads[x].total_degree()))


def _for_all(prover: Prover, region: Region, goal: Condition, x: int) -> Node | None:
    """Prove the goal for every real x."""
    (c, b, a), t, relation = coefficients(goal[0], x), region.ring.gen(x), goal[1]
    if not prover.plausible(region, (a, ">=")):
        return None
    shift, inexact = divmod(b, 2 * a)
    if inexact.is_zero():  # a*(x + shift)^2 + the rest
        rest = prover.factor(region, (c - a * shift**2, relation))
        if rest and (lead := prover.factor(region, (a, ">="))):
            square = steps.term(1, lead, steps.unsigned(t + shift, 2))
            return steps.total(square, steps.term(1, rest))
        return None
    if not (gap := prover.factor(region, (4 * a * c - b**2, relation))):
        return None
    if lead := prover.factor(region, (4 * a, ">")):
        square = steps.term(1, steps.unsigned(2 * a * t + b, 2))
        return steps.total(square, steps.term(1, gap), multiplier=[lead])
    # Where a may vanish: (a*x^2 + c)^2 - (b*x)^2 = (a*x^2 - c)^2 + (4*a*c - b^2)*x^2.
    even = a * t**2 + c
    if relation == ">" or not (positive := prover.prove(region, (even, ">="))):
        return None
    square = steps.term(1, steps.unsigned(a * t**2 - c, 2))
    proof = steps.total(square, steps.term(1, gap, steps.unsigned(t, 2)))
    return {"rule": "power", "power": 2, "larger": even, "sign": positive, "proof": proof}


def locate_vertex(prover: Prover, region: Region, goal: Condition) -> Node | None:
    """Split by whether the vertex of the parabola lies beyond an end of the interval."""
    for x in _quadratic_in(goal):
        for index, slope in region.slopes(x):
            end = region.ring.gen(x) - region.facts[index][0] / slope
            rise = substituted(goal[0].derivative(x), x, end, end**0)
            if not prover.side(region, rise):
                return prover.by_cases(region, goal, (sign(slope) * rise, ">="))
    return None
