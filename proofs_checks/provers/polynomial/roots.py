"""Get rid of a root by raising both sides to a power, and of an absolute value by cases."""

from collections.abc import Iterator

from flint import fmpq_mpoly

from lemmacheck.proofs_checks.kernel import (
    Condition,
    coefficients,
    variables,
)
from lemmacheck.proofs_checks.provers.polynomial import steps
from lemmacheck.proofs_checks.provers.polynomial.prover import Prover
from lemmacheck.proofs_checks.provers.polynomial.region import Region
from lemmacheck.proofs_checks.provers.polynomial.steps import Node
from lemmacheck.proofs_checks.provers.polynomial.substitution import solve


def raise_to_power(prover: Prover, region: Region, goal: Condition) -> Node | None:
    """Write the goal as a >= b, where a^n - b^n has fewer roots in it."""
    if goal[1] not in (">", ">=") or not region.roots:
        return None
    partitions = list(_partitions(prover, region, goal[0]))
    for part, n in partitions:
        if prover.afford(len(goal[0]) ** min(n, 3) / 200):
            with prover.share(0.8):
                if proof := compare_powers(prover, region, goal, part, n):
                    return proof
    sides = [q for part, n in partitions if n % 2 == 0 for q in (goal[0] - part, part)]
    factors = [f for q in sides if not prover.side(region, q) for f, _ in q.factor()[1]]
    if mixed := [f for f in factors if not prover.side(region, f)]:
        plainest = min(mixed, key=lambda f: len(region.roots.keys() & variables(f)))
        return prover.by_cases(region, goal, (plainest, ">="))
    return None


def _partitions(prover: Prover, region: Region, p: fmpq_mpoly) -> Iterator[tuple[fmpq_mpoly, int]]:
    """Terms to put on one side, and the power to raise them to."""
    degrees = p.degrees()
    orders = {s: int(region.facts[i][0].degrees()[s]) for s, i in region.roots.items()}
    orders = {s: n for s, n in orders.items() if 0 < degrees[s] < n}
    groups = [p]  # by the roots that they hold
    for s in orders:
        t = region.ring.gen(s)
        groups = [c * t**k for q in groups for k, c in enumerate(coefficients(q, s)) if len(c)]
    if set(orders.values()) == {2} and len(orders) > 1 and len(groups) in (3, 4):
        sides = [prover.side(region, group) for group in groups]
        if 0 not in sides and 2 in (sides.count(1), sides.count(-1)):
            yield sum(q for q, side in zip(groups, sides, strict=True) if side > 0), 2
    for s, n in orders.items():
        free, *between, _ = coefficients(p, s)
        if not any(map(len, between)):
            yield free, n


def compare_powers(
    prover: Prover, region: Region, goal: Condition, part: fmpq_mpoly, n: int
) -> Node | None:
    p, relation = goal
    if n % 2:
        proof = prover.prove(region, (part**n + (p - part) ** n, relation))
        return proof and {"rule": "power", "power": n, "larger": part, "proof": proof}
    for larger in (part, p - part):
        raised = larger**n - (larger - p) ** n, relation
        if prover.plausible(region, (larger, ">=")) and prover.plausible(region, raised):
            positive = prover.prove(region, (larger, ">="))
            if positive and (proof := prover.prove(region, raised)):
                node = {"rule": "power", "power": n, "larger": larger}
                return node | {"sign": positive, "proof": proof}
    return None


def split_equation(prover: Prover, region: Region, goal: Condition) -> Node | None:
    """If f*g == 0, as in (s - x)*(s + x) == 0, then f == 0 or g == 0."""
    used, case = set(variables(goal[0])), len(region.facts)
    for index in reversed(region.others):
        p, relation = region.facts[index]
        if relation != "==" or p.total_degree() < 2:
            continue
        if not used & (
            {s for s, i in region.roots.items() if i == index} or region.supports[index]
        ):
            continue
        factors = p.factor()[1] if prover.afford(0.5) else []
        if len(factors) < 2:
            continue
        f = factors[0][0]
        g, proofs = p / f, []
        for added in ([(f, "==")], [(f, "!="), (g, "==")]):
            facts = [*region.omitting(index), *added]
            points = [point for point in prover.points(region) if all(map(point.meets, added))]
            if not (
                proof := solve(prover, Region(region.ring, facts, points), goal, len(facts) - 1)
            ):
                return None
            proofs.append(proof)
        product = steps.term(1, steps.fact(case), steps.fact(case + 1))
        vanishes = steps.contradiction(product, steps.term(-1, steps.fact(index)))
        return steps.cases((f, "=="), proofs[0], steps.lemma((g, "=="), vanishes, proofs[1]))
    return None
