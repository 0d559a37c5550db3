"""Changes of variable: solve an equation, or measure a variable from its bound."""

from collections.abc import Sequence

from lemmacheck.proofs_checks.kernel import (
    Condition,
    coefficients,
    substituted,
)
from lemmacheck.proofs_checks.provers.polynomial.prover import Method, Prover
from lemmacheck.proofs_checks.provers.polynomial.region import Region
from lemmacheck.proofs_checks.provers.polynomial.steps import Node


def substitute(
    prover: Prover,
    region: Region,
    goal: Condition,
    index: int,
    x: int,
    then: Method = Prover.prove,
) -> Node | None:
    """Replace x by way of a fact that is linear in it, and go on by the method `then`."""
    f, relation = region.facts[index]
    offset, slope = coefficients(f, x)
    work = 1 + len(region.facts) / 6 + len(goal[0]) * int(goal[0].degrees()[x]) / 100
    if not prover.afford(work) or not (found := prover.positive(region, slope)):
        return None
    side, positive = found
    top = side * (-offset if relation == "==" else region.ring.gen(x) - offset)
    *facts, goal = [
        (substituted(p, x, top, side * slope) if p.degrees()[x] > 0 else p, known)
        for p, known in [*region.facts, goal]
    ]
    points = [
        point._replace(values=(*point.values[:x], f(*point.values), *point.values[x + 1 :]))
        for point in prover.points(region)
    ]
    with prover.having(eliminated=frozenset()):
        proof = then(prover, Region(region.ring, [*facts, (side * slope, ">")], points), goal)
    node = {"rule": "substitute", "fact": index, "variable": x, "side": side}
    return proof and node | {"sign": positive["proof"], "proof": proof}


def _linear_in(region: Region, indices: Sequence[int]) -> list[tuple[int, int]]:
    """Pairs of a fact and a variable in which it is linear; constant slopes come first."""
    pairs = [
        (not region.facts[i][0].derivative(x).is_constant(), len(region.supports[i]), -x, i)
        for i in indices
        for x, degree in enumerate(region.facts[i][0].degrees())
        if degree == 1
    ]
    return [(i, -x) for *_, x, i in sorted(pairs)]


def _equations(region: Region, goal: Condition) -> list[int]:
    if all(region.facts[i][1] != "==" for i in region.others):
        return []
    return [i for i in region.relevant(goal[0]) if region.facts[i][1] == "=="]


def solve(prover: Prover, region: Region, goal: Condition, index: int) -> Node | None:
    """Prove the goal after solving an equation, if it is linear in some variable."""
    for _, x in _linear_in(region, [index]):
        if region.facts[index][0].derivative(x).is_constant():
            return substitute(prover, region, goal, index, x)
    return prover.prove(region, goal)


def solve_simple(prover: Prover, region: Region, goal: Condition) -> Node | None:
    """Solve a linear equation, or s^n == a*x + b for x."""
    for index, x in _linear_in(region, _equations(region, goal)):
        f = region.facts[index][0]
        simple = f.total_degree() == 1 or len(region.supports[index]) == 2
        if simple and f.derivative(x).is_constant():
            return substitute(prover, region, goal, index, x)
    return None


def solve_any(prover: Prover, region: Region, goal: Condition) -> Node | None:
    return _first(prover, region, goal, _linear_in(region, _equations(region, goal)))


def to_slack(prover: Prover, region: Region, goal: Condition) -> Node | None:
    """Make a fact f >= 0 a variable, in place of one that it pushes away from 0 without limit."""
    linking = [i for i in region.others if region.facts[i][1] in (">", ">=")]
    pairs = []
    for index, x in _linear_in(region, [i for i in linking if len(region.supports[i]) > 1]):
        slope = region.facts[index][0].derivative(x)
        if goal[0].degrees()[x] > 0 and (x, -prover.side(region, slope)) not in region.box:
            gap = region.facts[index][0] - slope * region.ring.gen(x)
            if prover.side(region, slope) * prover.side(region, gap) <= 0:
                pairs.append((index, x))
    return _first(prover, region, goal, pairs)


def _first(
    prover: Prover, region: Region, goal: Condition, pairs: list[tuple[int, int]]
) -> Node | None:
    for index, x in pairs[:3]:
        with prover.share(0.7):
            if proof := substitute(prover, region, goal, index, x):
                return proof
    return None
