"""A claim as a function of rational points: whether it holds there, and by how much."""

from __future__ import annotations

import math
import operator
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Literal, TypeAlias

from flint import arb, ctx, fmpq

from lemmacheck.numerics.balls.evaluate import compile_expression
from lemmacheck.numerics.balls.points import Coordinate
from lemmacheck.numerics.balls.values import Budget, Undecided, Undefined, Value, holds, sign
from lemmacheck.proofs_checks.counterexamples.region import Boundary, RationalPoint, Region
from lemmacheck.proofs_checks.kernel import Rejected, examine
from lemmacheck.theory.language.tree import Binder, Claim, walk

State: TypeAlias = Literal["outside", "unknown", "holds", "tie", "refuted", "undefined"]

PRECISIONS = (128, 512, 2048)
COSTLY_PRECISIONS = (64, 128, 256)  # with sums or integrals
DEEP_TIES = 2  # after so many, a costly identity is tried at the first precision only
WORK_PER_POINT = 250_000  # operations; a point that needs more is passed over
BRIEF_WORK = 8_000
OVERHEAD = 30  # of one point, in operations
EXACT_COST, EXACT_PRECISION = 3_000, 1024
MOST_SAMPLES = 5_000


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


class Probe:
    def __init__(self, claim: Claim, rng: Random, budget: Budget) -> None:
        self.claim, self.rng, self.budget = claim, rng, budget
        self.region = Region(claim, rng, budget)
        self.axes = self.region.axes
        self.samples: list[Sample] = []  # at which the claim was not seen to fail
        self.unknown: list[RationalPoint] = []  # at which it could not be evaluated
        self.seeds: list[RationalPoint] = []  # inside the region, and found by another search
        self.inside: Mapping[str, Coordinate] | None = None  # a point that met the assumptions
        self.tried = self._deep_ties = 0
        self._integers = [name for name, axis in self.axes.items() if axis.integer]
        self._too_large: list[list[fmpq]] = []
        self._sides = [
            (compile_expression(link.left, budget), compile_expression(link.right, budget))
            for link in claim.links
        ]
        nodes = [node for part in claim.links + claim.assumptions for node in walk(part)]
        self._size = len(nodes) + OVERHEAD
        self.is_costly = any(isinstance(node, Binder) for node in nodes)
        self.precisions: Sequence[int] = COSTLY_PRECISIONS if self.is_costly else PRECISIONS

    def visit(
        self,
        point: RationalPoint,
        *,
        pins: Sequence[Boundary] = (),
        precisions: Sequence[int] = (),
        briefly: bool = False,
    ) -> Sample:
        """Try a point, moved to meet the assumptions if need be. Raises Found or Stop.

        With `briefly`, a sum that turns out to be long is soon given up.
        """
        if self.budget.exhausted:
            raise Stop
        precisions = precisions or self.precisions
        with ctx.workprec(precisions[0]):
            point, pins = self.region.moved_in(point, pins)
        work = BRIEF_WORK if briefly and self._integers else WORK_PER_POINT
        sample = self.sample(point, precisions, work)
        sample.pins = pins
        if sample.state in ("refuted", "undefined"):
            raise Found(point)
        self._record(sample)
        return sample

    def _record(self, sample: Sample) -> None:
        if sample.state == "unknown":
            self.unknown.append(sample.point)
        elif sample.state != "outside":
            self.tried += 1
            self.samples += [sample] * (len(self.samples) < MOST_SAMPLES)
        if sample.state == "tie" and sample.precision == COSTLY_PRECISIONS[-1] and self.is_costly:
            self._deep_ties += 1
            if self._deep_ties == DEEP_TIES and all(link.op == "==" for link in self.claim.links):
                self.precisions = self.precisions[:1]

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
        self.inside = point
        if all(isinstance(value, fmpq) for value in point.values()):
            self.seeds.append(dict(point))

    def sample(
        self, point: RationalPoint, precisions: Sequence[int] = (), work: int = WORK_PER_POINT
    ) -> Sample:
        """Evaluate the claim, with more bits while a link is in doubt."""
        sample, sizes = Sample(point, "unknown"), self._sizes(point)
        if any(all(map(operator.ge, sizes, other)) for other in self._too_large):
            return sample
        limit, own_limit = self.budget.limit, self.budget.spent + work
        self.budget.limit = min(limit, own_limit) if self.axes else limit
        for precision in precisions or self.precisions:
            self.budget.spent += self._size * (1 + precision // 256)
            with ctx.workprec(precision), suppress(Undecided):
                sample, is_final = self._evaluate(point)
                sample.precision = precision
                if is_final:
                    break
        self.budget.limit = limit
        gave_up = sample.state == "unknown" and self.budget.spent > own_limit
        if gave_up and sizes and work == WORK_PER_POINT:
            self._too_large.append(sizes)
        return sample

    def _sizes(self, point: RationalPoint) -> list[fmpq]:
        """Those of the integer coordinates. A sum that was too long is not tried at larger ones."""
        return [abs(point[name]) for name in self._integers]

    def _evaluate(self, point: RationalPoint) -> tuple[Sample, bool]:
        """The outcome at the working precision, and whether more would add nothing."""
        inside = self.region.contains(point)
        if not inside:
            return Sample(point, "outside"), inside is not None
        self.inside = dict(point) if self.inside is None else self.inside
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
