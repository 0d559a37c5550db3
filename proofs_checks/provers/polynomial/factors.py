"""Goals that restate a fact, and goals whose sign follows from the signs of their factors."""

import math
from collections.abc import Sequence

from flint import fmpq, fmpq_mpoly

from lemmacheck.proofs_checks.kernel import SIGNS, Condition, sign
from lemmacheck.proofs_checks.provers.polynomial import steps
from lemmacheck.proofs_checks.provers.polynomial.prover import Prover
from lemmacheck.proofs_checks.provers.polynomial.region import Region
from lemmacheck.proofs_checks.provers.polynomial.steps import Node


def restate(prover: Prover, region: Region, goal: Condition) -> Node | None:
    """The goal is a multiple of one fact, plus a constant of the right sign."""
    p, relation = goal
    for index, (q, known) in enumerate(region.facts):
        if abs(len(p) - len(q)) > 1 or not region.supports[index]:
            continue
        weight = p.leading_coefficient() / q.leading_coefficient()
        if not (rest := p - weight * q).is_constant():
            continue
        offset = rest.leading_coefficient()
        pairs = [(sign(weight) * s, sign(offset)) for s in SIGNS[known]]
        if all(s * t >= 0 and (s or t) in SIGNS[relation] for s, t in pairs):
            return steps.total(steps.term(weight, steps.fact(index)), steps.term(offset))
    return None


def factorise(prover: Prover, region: Region, goal: Condition) -> Node | None:
    """Prove each factor's sign as the samples suggest it. Those that change sign stay together."""
    p, relation = goal
    if not prover.afford(0.5 + len(p) / 20):
        return None
    weight, factors = p.factor()
    if sum(power for _, power in factors) < 2:
        return None
    if relation == "==":
        return _vanishing_factor(prover, region, p, [f for f, _ in factors])
    if relation == "!=":
        wanted = [((f, "!="), power) for f, power in factors]
        return _product(prover, region, weight, wanted)
    squares = [((f, "!="), power) for f, power in factors if power % 2 == 0]
    odd = [(f, power, prover.side(region, f)) for f, power in factors if power % 2]
    signed = [((side * f, relation), power) for f, power, side in odd if side]
    weight *= math.prod(side for *_, side in odd if side)
    if mixed := [f**power for f, power, side in odd if not side]:
        if not signed and not squares:
            first = next(f for f, *_ in sorted(odd, key=lambda entry: len(entry[0])))
            with prover.share(0.7):
                return prover.by_cases(region, goal, (first, ">"))
        signed.append(((sign(weight) * math.prod(mixed), relation), 1))
        weight = abs(weight)
    if weight < 0:
        return None
    if relation == ">":
        return _product(prover, region, weight, signed + squares)
    return _product(prover, region, weight, signed, [steps.unsigned(f, k) for (f, _), k in squares])


def _product(
    prover: Prover,
    region: Region,
    weight: fmpq,
    wanted: list[tuple[Condition, int]],
    squares: Sequence[Node] = (),
) -> Node | None:
    found = []
    for condition, power in sorted(wanted, key=lambda entry: len(entry[0][0])):
        if not (factor := prover.factor(region, condition, power)):
            return prover.commit(None)
        found.append(factor)
    return steps.total(steps.term(weight, *found, *squares))


def _vanishing_factor(
    prover: Prover, region: Region, p: fmpq_mpoly, factors: list[fmpq_mpoly]
) -> Node | None:
    for f in factors:
        if zero := prover.factor(region, (f, "==")):
            return steps.total(steps.term(1, zero, steps.unsigned(p / f)))
    return None


def through_inequalities(prover: Prover, region: Region, goal: Condition) -> Node | None:
    """p != 0 from p > 0 or p < 0, and p == 0 from p >= 0 and p <= 0."""
    p, relation = goal
    if relation == "!=" and (found := prover.positive(region, p)):
        return steps.total(steps.term(*found))
    if relation != "==":
        return None
    above = prover.factor(region, (p, ">="))
    below = above and prover.factor(region, (-p, ">="))
    if not above or not below:
        return None
    denied = len(region.facts)
    both = steps.renumbered(steps.term(1, above, below), denied)
    return steps.contradiction(steps.term(1, steps.fact(denied, 2)), both)
