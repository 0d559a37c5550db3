"""Two ways to read off the sign of a polynomial: Bernstein's coefficients and Sturm's theorem."""

import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_poly, fmpz_poly

from lemmacheck.proofs_checks.kernel.errors import require
from lemmacheck.proofs_checks.kernel.polynomials.arithmetic import SIGNS, Condition, sign, variables


class End(NamedTuple):
    value: fmpq
    closed: bool


Ends = dict[tuple[int, int], End]  # by (variable, side): side 1 is the lower end, -1 the upper
Substitute = Callable[[fmpq_mpoly, int, fmpq_mpoly, fmpq_mpoly], fmpq_mpoly]


def as_bound(fact: Condition) -> tuple[tuple[int, int], End] | None:
    """The end of an interval that a fact a*x + b >= 0 or a*x + b > 0 states."""
    p, relation = fact
    if relation not in (">", ">=") or p.total_degree() != 1 or len(used := variables(p)) != 1:
        return None
    slope, *offset = p.coeffs()
    return (used[0], sign(slope)), End(-sum(offset, fmpq()) / slope, relation == ">=")


def bernstein_holds(goal: Condition, box: Ends, substitute: Substitute) -> bool:
    """Whether the signs of the Bernstein coefficients show the goal on the whole box.

    With x = (a + b*t)/(1 + t), the coefficient of t^k is that of (x - a)^k (b - x)^(n - k), up
    to a positive factor. A half-line is shifted to t >= 0, and a variable with no bound must
    have even powers only. So no term is negative if no coefficient is. The sum is positive if
    some term survives at each corner made of closed ends.
    """
    p, relation = goal
    ring = p.context()
    one, degrees, used = ring.constant(1), p.degrees(), variables(p)
    surviving: dict[int, list[int]] = {}  # the power of t that survives at each closed end
    for x in used:
        t, low, high = ring.gen(x), box.get((x, 1)), box.get((x, -1))
        if low and high:
            if low.value >= high.value:
                return False
            p = substitute(p, x, low.value + high.value * t, 1 + t)
            powers = [0] * low.closed + [degrees[x]] * high.closed
        elif end := low or high:
            if end.value != 0 or high:
                p = substitute(p, x, end.value + (t if low else -t), one)
            powers = [0] * end.closed
        elif any(monomial[x] % 2 for monomial in p.monoms()):
            return False
        else:
            powers = [0]
        if powers:
            surviving[x] = powers
    if min(p.coeffs(), default=0) < 0:
        return False
    if relation != ">":
        return relation == ">="
    present = {tuple(monomial[x] for x in surviving) for monomial in p.monoms()}
    return all(corner in present for corner in itertools.product(*surviving.values()))


def univariate(p: fmpq_mpoly, x: int) -> fmpq_poly:
    require(set(variables(p)) <= {x}, "Sturm's theorem needs polynomials in one variable")
    dense = [fmpq()] * (p.total_degree() + 1)
    for monomial, coefficient in p.terms():
        dense[monomial[x]] = coefficient
    return fmpq_poly(dense)


def _sturm_sequence(p: fmpq_poly) -> list[fmpz_poly]:
    """p, p' and the negated remainders of Euclid's algorithm, each scaled to small integers."""
    sequence, following = [p.numer()], p.derivative()
    while not following.is_zero():
        sequence.append(following.numer() // following.numer().content())
        following = -(fmpq_poly(sequence[-2]) % fmpq_poly(sequence[-1]))
    return sequence


class Line:
    """Conditions on one variable, and the real roots at which their signs can change."""

    def __init__(self, conditions: Sequence[Condition], x: int) -> None:
        self.conditions: list[tuple[fmpq_poly, str, set[int]]] = []
        self.factors: list[fmpq_poly] = []  # monic and irreducible, so no two share a root
        for condition, relation in conditions:
            p = univariate(condition, x)
            own = [f / f.leading_coefficient() for f, _ in p.factor()[1]]
            self.factors += [f for f in own if f not in self.factors]
            self.conditions.append((p, relation, {self.factors.index(f) for f in own}))
        self._sequences = [_sturm_sequence(f) for f in self.factors]

    def reach(self) -> fmpq:
        """Cauchy's bound: every root is smaller than this in absolute value."""
        return 1 + max((abs(c) for f in self.factors for c in f.coeffs()), default=fmpq(1))

    def sign_changes(self, point: fmpq) -> list[int]:
        """For each factor, a count that falls by one at each of its roots (Sturm's theorem)."""
        signs = [[s for p in sequence if (s := sign(p(point)))] for sequence in self._sequences]
        return [sum(s != t for s, t in itertools.pairwise(row)) for row in signs]

    def is_root(self, point: fmpq) -> bool:
        return any(f(point) == 0 for f in self.factors)

    def holds_at(self, point: fmpq) -> bool:
        return all(sign(p(point)) in SIGNS[relation] for p, relation, _ in self.conditions)

    def excludes(self, low: fmpq, high: fmpq, roots: list[int]) -> bool:
        """Whether no point of [low, high] meets all the conditions.

        Neither end is a root, and roots[i] is the number of roots of factor i between them.
        Either a condition with no root there is false, or there is one root in all, and the
        conditions fail before it, at it and after it.
        """
        crossed = {i for i, count in enumerate(roots) if count}
        if any(
            not own & crossed and sign(p(low)) not in SIGNS[relation]
            for p, relation, own in self.conditions
        ):
            return True
        if sum(roots) != 1 or self.holds_at(low) or self.holds_at(high):
            return False
        return any(own & crossed and 0 not in SIGNS[rel] for _, rel, own in self.conditions)

    def is_unsatisfiable(self, cuts: Sequence[fmpq]) -> bool:
        """Whether each piece of the line, cut at these points, is excluded."""
        points = sorted({-self.reach(), *cuts, self.reach()})
        if any(self.is_root(point) for point in points):
            return False
        counted = [(point, self.sign_changes(point)) for point in points]
        return all(
            self.excludes(low, high, [a - b for a, b in zip(before, after, strict=True)])
            for (low, before), (high, after) in itertools.pairwise(counted)
        )
