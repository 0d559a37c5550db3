"""Points that meet a context's facts. They steer the search away from false goals, and no more."""

from __future__ import annotations

import random
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, pairwise

from flint import arb

from lemmacheck.proofs_checks.algebra.equations import roots
from lemmacheck.proofs_checks.kernel import (
    ROUGH,
    SIGNS,
    Atom,
    Balls,
    Context,
    Goal,
    Term,
    closed_binder,
    polynomial_problem,
    product,
    variable,
)
from lemmacheck.proofs_checks.provers.polynomial.region import region_of
from lemmacheck.proofs_checks.provers.polynomial.sampling import NOISE

PRECISION = 192
WANTED, TRIES, MOVES, LONGEST_SUM = 30, 90, 3, 40
NEAR = [10.0**-k for k in (9, 6, 4, 3, 2.5, 2, 1.6)]
FRACTIONS = [*NEAR, *(k / 23 for k in range(1, 23)), *(1 - x for x in reversed(NEAR))]
DISTANCES = [
    *NEAR,
    *(1.35**k for k in range(-10, 16)),
    *(10.0**k for k in (2.5, 3, 4, 6, 9, 20, 60)),
]


class Point(Balls):
    def binder(self, atom: Atom) -> arb:
        if atom.head == "integral" or not atom.free:
            return arb.nan() if atom.free else closed_binder(atom, ROUGH)
        low, high = (self.term(end) for end in atom.args[1:])
        if not (low.is_integer() and high.is_integer() and high - low < LONGEST_SUM):
            return arb.nan()
        known = {name: self.values.get(name, arb.nan()) for name in atom.free}
        total = arb(int(atom.head == "prod"))
        for k in range(int(low.unique_fmpz()), int(high.unique_fmpz()) + 1):
            value = Point({**known, atom.name: arb(k)}).term(atom.args[0])
            total = total * value if atom.head == "prod" else total + value
        return total

    def sign(self, term: Term) -> int | None:
        """None where the ball does not tell."""
        if term.key not in self.values:
            self.values[term.key] = self.term(term)
        value = self.values[term.key]
        return 1 if value > 0 else -1 if value < 0 else 0 if value.is_zero() else None

    def violates(self, term: Term, relation: str) -> bool:
        return self.sign(term) not in (None, *SIGNS[relation])


class Samples:
    """With one variable the points are a grid in ascending order; with more they are random."""

    def __init__(self, context: Context, names: frozenset[str]) -> None:
        self.context, self.names = context, sorted(names)
        self.facts = [fact for fact in context.facts if fact.term.free <= names]
        self._found: list[Point] = []
        self._source = self._grid() if len(names) == 1 else islice(self._scatter(), WANTED)

    def __iter__(self) -> Iterator[Point]:
        position = 0
        while True:
            if position == len(self._found):
                point = next(self._source, None)
                if point is None:
                    return
                self._found.append(point)
            yield self._found[position]
            position += 1

    @property
    def empty(self) -> bool:
        return next(iter(self), None) is None

    def allow(self, term: Term, relation: str) -> bool:
        return not any(point.violates(term, relation) for point in self)

    def signs(self, term: Term) -> set[int]:
        return {sign for point in self if (sign := point.sign(term)) is not None}

    def side(self, term: Term) -> int:
        """1 or -1 if the term seems to keep that sign, 0 aside; otherwise 0."""
        signs = self.signs(term) - {0}
        return min(signs) if len(signs) == 1 else 0

    def _ends(self, x: str) -> Iterator[arb | None]:
        span, bounds = self.context.range(variable(x)), self.context.bounds(x)
        for end, own, side in zip((span.low, span.high), bounds, (1, -1), strict=True):
            values = [] if end.infinite else [arb(end.value)]
            values += [Point({}).term(bound.term) for bound in own if bound.term.gens]
            finite = [value for value in values if value.is_finite()]
            yield max(finite, key=lambda value: (value * side).mid(), default=None)

    def meets(self, point: Point) -> bool:
        for term, relation in self.facts:
            sign = point.sign(term)
            tied = relation in (">=", "==") and point.term(term).is_finite()
            unclear = sign is None and (tied or term.has_binder)
            if sign not in SIGNS[relation] and not unclear:
                return False
        return True

    def _grid(self) -> Iterator[Point]:
        (x,) = self.names
        low, high = self._ends(x)
        if low is not None and high is not None:
            values = [low, *(low + (high - low) * share for share in FRACTIONS), high]
            values += [low + d for d in DISTANCES if d * 23 < high - low]
        elif low is not None:
            values = [low + distance for distance in [0, *DISTANCES]]
        elif high is not None:
            values = [high - distance for distance in [0, *DISTANCES]]
        else:
            values = [arb(side * distance) for distance in [0, *DISTANCES] for side in (1, -1)]
        if x in self.context.integers:
            whole = {int(v.mid().floor().unique_fmpz() or 0) + k for v in values for k in (0, 1)}
            values = [arb(value) for value in whole if not 12 < abs(value) < 40 or value % 8 == 0]
        values.sort(key=lambda value: value.mid())
        equations = [term for term, relation in self.facts if relation == "==" and term.free]
        if equations and x not in self.context.integers:
            values = [*_crossings(equations[0], x, values)]
        return filter(self.meets, (Point({x: value}) for value in values))

    def _scatter(self) -> Iterator[Point]:
        """Points that meet the polynomial facts, moved where need be to meet the others."""
        plain = [i for i, fact in enumerate(self.context.facts) if self._is_plain(fact.term)]
        everything = Goal(self.context, product(map(variable, self.names)), ">=")
        facts, goal, _ = polynomial_problem(everything, plain)
        rng = random.Random(0)
        for drawn in region_of(goal[0].context(), facts).points(TRIES if self.names else 1):
            point = Point({})
            for x, value in zip(self.names, drawn.values, strict=True):
                ball = arb(value) if drawn.exact else arb(value, NOISE)
                point.values[x] = arb(value.round()) if x in self.context.integers else ball
            for _ in range(MOVES):
                if self.meets(point):
                    yield point
                    break
                point = self._to_boundary(point, rng)

    def _is_plain(self, term: Term) -> bool:
        """Whether it is a polynomial in the variables that are sampled."""
        return all(
            atom.head == "var" and atom.name in self.names and q == 1 for atom, q in term.gens
        )

    @cached_property
    def _boundaries(self) -> list[tuple[Term, str, Term]]:
        terms = [fact.term for fact in self.facts if len(fact.term.gens) > 1]
        return [
            (t, x, root)
            for t in terms
            for x in sorted(t.free)
            for root in roots(self.context, t, x)
        ]

    def _to_boundary(self, point: Point, rng: random.Random) -> Point:
        """Moves one variable onto, or near, the edge of a fact that the point does not meet."""
        broken = {term: rel for term, rel in self.facts if point.violates(term, rel)}
        options = [(x, root, broken[t]) for t, x, root in self._boundaries if t in broken]
        if not options:
            return point
        x, root, relation = rng.choice(options)
        side = 0 if relation == "==" else rng.choice([0, 0, 1, -1])
        value = point.term(root) * (1 + side * rng.random() ** 3)
        if x in self.context.integers:
            value = value.mid().floor() + rng.randint(0, relation != "==")
        return Point({name: point.values[name] for name in self.names} | {x: value})


def _crossings(term: Term, x: str, grid: list[arb]) -> Iterator[arb]:
    """Narrow balls around the zeros that a grid reveals, by bisection."""

    def sign(value: arb) -> int:
        return Point({x: value}).sign(term) or 0

    signs = [sign(value) for value in grid]
    for (low, before), (high, after) in pairwise(zip(grid, signs, strict=True)):
        if before * after < 0:
            for _ in range(PRECISION // 2):
                middle = ((low + high) / 2).mid()
                low, high = (middle, high) if sign(middle) == before else (low, middle)
            yield low.union(high)
        elif not before:
            yield low
    yield from grid[-1:] if not signs[-1] else ()


def connected(context: Context, term: Term) -> frozenset[str]:
    """A term's variables, and those that facts tie to them. A constant is tied to them all."""
    names = term.free or frozenset().union(*(fact.term.free for fact in context.facts))
    while True:
        more = names.union(*(fact.term.free for fact in context.facts if fact.term.free & names))
        if more == names:
            return names
        names = more
