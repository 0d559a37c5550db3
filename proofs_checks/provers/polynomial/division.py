"""Divide the goal by a fact f: if p = q*f + r, it is enough that q >= 0 and r >= 0.

For a bound x >= a this is the argument that p rises with x and is not negative at a. For a lemma
about an atom it puts the lemma's bound in the atom's place. An equation needs nothing of q.
"""

from collections.abc import Iterator
from typing import NamedTuple

from flint import fmpq_mpoly

from lemmacheck.proofs_checks.kernel import Condition, variables
from lemmacheck.proofs_checks.provers.polynomial import steps
from lemmacheck.proofs_checks.provers.polynomial.prover import Prover
from lemmacheck.proofs_checks.provers.polynomial.region import Region
from lemmacheck.proofs_checks.provers.polynomial.sampling import is_narrow
from lemmacheck.proofs_checks.provers.polynomial.steps import Node


class Division(NamedTuple):
    """multiplier * p = quotient * (the fact) + remainder."""

    fact: int
    variable: int
    multiplier: fmpq_mpoly
    quotient: fmpq_mpoly
    remainder: fmpq_mpoly


def _divide(region: Region, p: fmpq_mpoly, index: int, x: int) -> Division:
    """Long division in x. Where a leading coefficient does not divide, p is multiplied up."""
    f, generator = region.facts[index][0], region.ring.gen(x)
    n = f.degrees()[x]
    lead, multiplier, quotient = f // generator**n, p**0, 0 * p
    while (m := p.degrees()[x]) >= n:
        top = p // generator**m
        if not lead.is_constant():
            missing = lead / lead.gcd(top)
            multiplier, quotient, p, top = (missing * q for q in (multiplier, quotient, p, top))
        step = top / lead * generator ** (m - n)
        quotient, p = quotient + step, p - step * f
    return Division(index, x, multiplier, quotient, p)


def by_equations(prover: Prover, region: Region, goal: Condition) -> Node | None:
    """Lower the powers of a root or an absolute value by its definition, which loses nothing."""
    degrees = goal[0].degrees()
    for s, index in region.roots.items():
        if degrees[s] >= region.facts[index][0].degrees()[s]:
            return prover.commit(
                _conclude(prover, region, goal, _divide(region, goal[0], index, s))
            )
    return None


def by_facts(prover: Prover, region: Region, goal: Condition) -> Node | None:
    for division in _divisions(prover, region, goal):
        with prover.share(0.7):
            if proof := _conclude(prover, region, goal, division):
                return proof
    return None


def by_slope(prover: Prover, region: Region, goal: Condition) -> Node | None:
    """A goal linear in x is least at one end or the other, as the sign of its slope decides."""
    p, degrees = goal[0], goal[0].degrees()
    for x in reversed(variables(p)):
        if degrees[x] == 1 and not prover.side(region, slope := p.derivative(x)):
            with prover.share(0.7):
                return prover.by_cases(region, goal, (slope, ">="))
    return None


def _divisions(prover: Prover, region: Region, goal: Condition) -> Iterator[Division]:
    """The divisions worth trying: first those that bring in no variable, and take one out."""
    p, relation = goal
    degrees, used, ranked = p.degrees(), set(variables(p)), []
    for index in region.usable():
        (f, known), support = region.facts[index], region.supports[index]
        if (support - used) & prover.eliminated or index in region.roots.values():
            continue
        if known != "==" and (known == "!=" or relation in ("==", "!=")):
            continue
        own = f.degrees()
        for x in support & used:
            if own[x] <= degrees[x] and x not in prover.eliminated:
                rank = is_narrow(region.box, x), len(support - used), degrees[x] - own[x]
                ranked.append((rank, own[x], -len(support), -x, index))
    for *_, x, index in sorted(ranked):
        if not prover.afford(0.4 + len(p) * int(degrees[-x]) / 200):
            return
        yield _divide(region, p, index, -x)


def _conclude(prover: Prover, region: Region, goal: Condition, division: Division) -> Node | None:
    index, x, multiplier, quotient, remainder = division
    if not (side := prover.side(region, multiplier)):
        return None
    quotient, remainder = side * quotient, side * remainder
    relation, known = goal[1], region.facts[index][1]
    plans = [(">=", relation), *[(">", ">=")] * (relation == known == ">")]
    for of_quotient, of_remainder in plans:
        wanted = [(side * multiplier, ">"), (remainder, of_remainder), (quotient, of_quotient)]
        if not all(prover.plausible(region, c) for c in wanted[: 2 if known == "==" else 3]):
            continue
        gone = {x} if region.facts[index][0].degrees()[x] == 1 else set()
        with prover.having(eliminated=prover.eliminated | gone):
            scale = prover.factor(region, wanted[0])
            rest = scale and prover.factor(region, wanted[1])
        if not scale or not rest:
            continue
        times = steps.unsigned(quotient) if known == "==" else prover.factor(region, wanted[2])
        if times:
            terms = steps.term(1, times, steps.fact(index)), steps.term(1, rest)
            return steps.total(*terms, multiplier=[] if wanted[0][0].is_one() else [scale])
    return None
