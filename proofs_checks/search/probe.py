"""A claim as a function of rational points: whether it holds there, and by how much."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from random import Random
from typing import Literal, TypeAlias

from flint import arb, ctx, fmpq

from lemmacheck.numerics.balls.evaluate import compile_expression
from lemmacheck.numerics.balls.points import Coordinate
from lemmacheck.numerics.balls.values import (
    SIGNS,
    Budget,
    Compiled,
    NoValue,
    Point,
    Undecided,
    Undefined,
    Value,
    exactly,
    finite,
    holds,
    sign,
)
from lemmacheck.proofs_checks.replay.errors import Rejected
from lemmacheck.proofs_checks.replay.witness import examine
from lemmacheck.proofs_checks.search.axes import Axis
from lemmacheck.proofs_checks.search.solving import difference, solve
from lemmacheck.theory.language.tree import Binder, Claim, Relation, free_variables, walk

RationalPoint: TypeAlias = dict[str, fmpq]
State: TypeAlias = Literal["outside", "unknown", "holds", "tie", "refuted", "undefined"]

PRECISIONS, COSTLY_PRECISIONS = (
    (128, 512, 2048),
    (64, 128, 256),
)  # the latter for sums and integrals
DEEP_TIES = 2  # after so many, a costly identity is tried at the first precision only
WORK_PER_POINT = 250_000  # operations; a point that needs more is passed over
OVERHEAD = 30  # of one point, in operations
EXACT_COST, EXACT_PRECISION = 3_000, 1024
MOST_SAMPLES = 5_000
SECANT_STEPS = 25


class Stop(Exception):
    """The budget of a stage is spent."""


class Found(Exception):
    """The claim fails at this point."""

    def __init__(self, point: Mapping[str, Coordinate]) -> None:
        self.point = point


@dataclass
class Sample:
    """In a tie, a link's sides are equal or too close to tell apart. `sides` are each link's."""

    point: RationalPoint
    state: State
    sides: Sequence[tuple[Value, Value]] = ()
    precision: int = 0  # at which the state was found
    pins: Sequence[Boundary] = ()  # the boundaries onto which the point was moved


@dataclass
class Boundary:
    """An assumption, solved for one variable."""

    assumption: int
    name: str
    value: Compiled


def _is_simple(point: RationalPoint) -> bool:
    return all(value.height_bits() <= 6 for value in point.values())


class Probe:
    def __init__(self, claim: Claim, rng: Random, budget: Budget) -> None:
        self.claim, self.rng, self.budget = claim, rng, budget
        self.axes = {name: Axis(domain) for name, domain in claim.domains.items()}
        self.samples: list[Sample] = []
        self.doubtful: list[RationalPoint] = []  # simple points with no value yet
        self.known_points: list[RationalPoint] = []
        self.tried = self._deep_ties = 0
        self.has_inside = False  # a point has met the assumptions
        self._sides = [self._compile(link) for link in claim.links]
        self._assumptions = [self._compile(assumption) for assumption in claim.assumptions]
        nodes = [node for part in claim.links + claim.assumptions for node in walk(part)]
        self._size = len(nodes) + OVERHEAD
        self.is_costly = any(isinstance(node, Binder) for node in nodes)
        self.precisions: Sequence[int] = COSTLY_PRECISIONS if self.is_costly else PRECISIONS
        self.is_strict = any(0 not in SIGNS[link.op] for link in claim.links)

    def _compile(self, relation: Relation) -> tuple[Compiled, Compiled]:
        left, right = (
            compile_expression(side, self.budget) for side in (relation.left, relation.right)
        )
        return left, right

    def visit(
        self,
        point: RationalPoint,
        *,
        pins: Sequence[Boundary] = (),
        precisions: Sequence[int] = (),
    ) -> Sample:
        """Try a point, moved to meet the assumptions if need be. Raises Found or Stop."""
        if self.budget.exhausted:
            raise Stop
        precisions = precisions or self.precisions
        with ctx.workprec(precisions[0]):
            point, pins = self.repaired(point, pins)
        sample = self.sample(point, precisions)
        sample.pins = pins
        if sample.state in ("refuted", "undefined"):
            raise Found(point)
        if sample.state in ("holds", "tie"):
            self.tried += 1
            if len(self.samples) < MOST_SAMPLES:
                self.samples.append(sample)
        if sample.state == "unknown" and not self.is_costly and _is_simple(point):
            self.doubtful.append(point)
        if sample.state == "tie" and self.is_costly and len(precisions) > 1:
            self._deep_ties += 1
            if self._deep_ties == DEEP_TIES and all(link.op == "==" for link in self.claim.links):
                self.precisions = self.precisions[:1]
        return sample

    def visit_exactly(self, point: Mapping[str, Coordinate]) -> None:
        """Try a point at which the outcome may hang on an exact equality. Raises Found or Stop."""
        if self.budget.exhausted:
            raise Stop
        self.budget.spent += EXACT_COST
        with suppress(Rejected):
            examine(self.claim, point, self.budget, EXACT_PRECISION)
            raise Found(point)

    def adopt(self, point: Mapping[str, Coordinate]) -> None:
        """Take note of a point that is known to meet the assumptions."""
        self.has_inside = True
        if all(isinstance(value, fmpq) for value in point.values()):
            self.known_points.append(dict(point))

    def sample(self, point: RationalPoint, precisions: Sequence[int] = ()) -> Sample:
        """Evaluate the claim, with more bits while a link is in doubt."""
        limit = self.budget.limit
        if self.axes:
            self.budget.limit = min(limit, self.budget.spent + WORK_PER_POINT)
        sample = Sample(point, "unknown")
        for precision in precisions or self.precisions:
            self.budget.spent += self._size * (1 + precision // 256)
            with ctx.workprec(precision), suppress(Undecided):
                sample, is_final = self._evaluate(point)
                sample.precision = precision
                if is_final:
                    break
        self.budget.limit = limit
        return sample

    def _evaluate(self, point: RationalPoint) -> tuple[Sample, bool]:
        for number in range(len(self._assumptions)):
            met = self._meets(number, point)
            if not met:
                return Sample(point, "outside"), met is not None
        self.has_inside = True
        try:
            sides = [(left(point), right(point)) for left, right in self._sides]
        except Undefined:
            return Sample(point, "undefined"), True
        state: State = "holds"
        is_final = True
        for link, (left, right) in zip(self.claim.links, sides, strict=True):
            gap = left - right
            if holds(link.op, gap) is False:
                return Sample(point, "refuted", sides), True
            state = state if sign(gap) else "tie"
            is_final &= isinstance(gap, fmpq) or gap.rel_accuracy_bits() > 8
        return Sample(point, state, sides), is_final

    def _meets(self, number: int, point: RationalPoint) -> bool | None:
        left, right = self._assumptions[number]
        try:
            return holds(self.claim.assumptions[number].op, left(point) - right(point))
        except NoValue as failure:
            return False if isinstance(failure, Undefined) else None

    @cached_property
    def boundaries(self) -> list[Boundary]:
        found = []
        for number, assumption in enumerate(self.claim.assumptions):
            gap = difference(assumption)
            solved = [(name, value) for name in self.axes for value in solve(gap, name)]
            found += [Boundary(number, n, compile_expression(x, self.budget)) for n, x in solved]
            if not solved and assumption.op != "==" and not self.is_costly:
                function = compile_expression(gap, self.budget)
                found += [
                    Boundary(number, name, partial(self._secant, function, name))
                    for name in self.axes
                    if name in free_variables(gap)
                ]
        return found

    def _secant(self, function: Compiled, name: str, point: Point) -> Value:
        """A zero in one variable, by the secant method from where the point is."""
        axis, old = self.axes[name], point[name]
        new = (axis.members([old * fmpq(9, 8), old * fmpq(7, 8)]) + axis.landmarks)[0]
        old, new, before = arb(old), arb(new), arb(function(point)).mid()
        for _ in range(SECANT_STEPS):
            self.budget.spent += self._size
            value = arb(function({**point, name: new})).mid()
            step = finite(value * (new - old) / (value - before))
            old, new, before = new, (new - step).mid(), value
            if abs(step) < abs(new) * arb(2) ** (-2 * ctx.prec // 3):
                return new
        raise Undecided

    def repaired(
        self, point: RationalPoint, pins: Sequence[Boundary] = (), fixed: Collection[str] = ()
    ) -> tuple[RationalPoint, list[Boundary]]:
        """Move a point onto the boundaries given, and onto that of each assumption that it breaks.

        A variable moves at most once, and not at all if it is `fixed`.
        """
        used = list(pins)
        for pin in pins:
            point = self._onto(pin, point) or point
        for number in range(len(self._assumptions)):
            if self._meets(number, point):
                continue
            taken = {*fixed, *(pin.name for pin in used)}
            ways = [b for b in self.boundaries if b.assumption == number and b.name not in taken]
            for way in self.rng.sample(ways, len(ways)):
                moved = self._onto(way, point)
                if moved and all(self._meets(earlier, moved) for earlier in range(number)):
                    point = moved
                    used.append(way)
                    break
        return point, used

    def _onto(self, boundary: Boundary, point: RationalPoint) -> RationalPoint | None:
        """The point with one variable on a boundary, or just on the side where it is met."""
        self.budget.spent += self._size
        try:
            value = boundary.value(point)
        except NoValue:
            return None
        middle = value if isinstance(value, fmpq) else exactly(value.mid())
        if not isinstance(middle, fmpq):
            return None
        axis = self.axes[boundary.name]
        nudge = 1 if axis.integer else (abs(middle) or 1) * fmpq(1, 2 ** (3 * ctx.prec // 4))
        for near in axis.members([middle, middle + nudge, middle - nudge]):
            if self._meets(boundary.assumption, moved := point | {boundary.name: near}):
                return moved
        return None

    def margin(self, sample: Sample, link: int, *, relative: bool = False) -> arb | None:
        """How far a link is from failing, perhaps relative to its smaller side."""
        if not sample.sides:
            return None
        left, right = sample.sides[link]
        with ctx.workprec(max(ctx.prec, *self.precisions)):
            gap, op = arb(left - right).mid(), self.claim.links[link].op
            if relative and sign(left) and sign(right):
                gap /= arb(abs(left)).mid().min(arb(abs(right)).mid())
            margin = {"<": -gap, ">": gap, "=": -abs(gap), "!": gap * gap}[op[0]]
        return margin.mid() if margin.is_finite() else None

    def score(self, sample: Sample, link: int, *, relative: bool) -> float:
        """A float that rises with the margin, however small. Infinite unless the link has room."""
        margin = self.margin(sample, link, relative=relative)
        if margin is None or margin <= 0 or sample.state != "holds":
            return math.inf
        return float(margin.log().asinh())
