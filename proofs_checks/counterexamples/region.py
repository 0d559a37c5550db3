"""The points that meet a claim's assumptions, and how to move a point in among them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from random import Random
from typing import TypeAlias

from flint import arb, ctx, fmpq

from lemmacheck.numerics.balls.evaluate import compile_expression
from lemmacheck.numerics.balls.values import (
    Budget,
    Compiled,
    NoValue,
    Point,
    Undecided,
    Undefined,
    Value,
    finite,
    holds,
)
from lemmacheck.proofs_checks.algebra.equations import solutions
from lemmacheck.proofs_checks.counterexamples.axes import Axis
from lemmacheck.proofs_checks.counterexamples.expressions import difference
from lemmacheck.proofs_checks.counterexamples.rationals import centre
from lemmacheck.theory.language.tree import Apply, Binder, Claim, free_variables, walk

RationalPoint: TypeAlias = dict[str, fmpq]
SECANT_STEPS = 25
MOVE_COST = 50  # operations


@dataclass
class Boundary:
    """An assumption, solved for one variable."""

    assumption: int
    name: str
    value: Compiled


class Region:
    def __init__(self, claim: Claim, rng: Random, budget: Budget) -> None:
        self.assumptions, self.rng, self.budget = claim.assumptions, rng, budget
        self._domains = claim.domains
        self.axes = {name: Axis(domain) for name, domain in claim.domains.items()}
        gaps = (Apply("-", (a.left, a.right)) for a in claim.assumptions)
        self._gaps = [compile_expression(gap, budget) for gap in gaps]

    def contains(self, point: RationalPoint) -> bool | None:
        """Whether a point of the domains meets the assumptions, or None if balls do not tell."""
        for number in range(len(self._gaps)):
            if not (met := self._meets(number, point)):
                return met
        return True

    def _meets(self, number: int, point: RationalPoint) -> bool | None:
        try:
            return holds(self.assumptions[number].op, self._gaps[number](point))
        except NoValue as failure:
            return False if isinstance(failure, Undefined) else None

    @cached_property
    def boundaries(self) -> list[Boundary]:
        """By formula where there is one, and otherwise numerically."""
        found = []
        for number, assumption in enumerate(self.assumptions):
            names = [name for name in self.axes if name in free_variables(assumption)]
            gap = difference(assumption)
            solved = [(name, x) for name in names for x in solutions(gap, name, self._domains)]
            found += [Boundary(number, n, compile_expression(x, self.budget)) for n, x in solved]
            is_costly = any(isinstance(node, Binder) for node in walk(assumption))
            if not (solved or is_costly or assumption.op == "=="):
                found += [Boundary(number, n, partial(self._secant, number, n)) for n in names]
        return found

    def _secant(self, number: int, name: str, point: Point) -> Value:
        """A zero in one variable, by the secant method from where the point is."""
        axis, gap, old = self.axes[name], self._gaps[number], point[name]
        new = (axis.members([old * fmpq(9, 8), old * fmpq(7, 8)]) + axis.landmarks)[0]
        old, new, before = arb(old), arb(new), arb(gap(point)).mid()
        for _ in range(SECANT_STEPS):
            self.budget.spent += MOVE_COST
            value = arb(gap({**point, name: new})).mid()
            step = finite(value * (new - old) / (value - before))
            old, new, before = new, (new - step).mid(), value
            if abs(step) < abs(new) * arb(2) ** (-2 * ctx.prec // 3):
                return new
        raise Undecided

    def moved_in(
        self, point: RationalPoint, pins: Sequence[Boundary] = (), fixed: Collection[str] = ()
    ) -> tuple[RationalPoint, list[Boundary]]:
        """Move a point onto the boundaries given, and onto that of each assumption that it breaks.

        A variable moves at most once, and not at all if it is `fixed`.
        """
        used = list(pins)
        for pin in pins:
            point = self._onto(pin, point) or point
        for number in range(len(self._gaps)):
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
        self.budget.spent += MOVE_COST
        try:
            middle = centre(boundary.value(point))
        except NoValue:
            return None
        axis = self.axes[boundary.name]
        nudge = 1 if axis.integer else (abs(middle) or 1) * fmpq(1, 2 ** (3 * ctx.prec // 4))
        for near in axis.members([middle, middle + nudge, middle - nudge]):
            if self._meets(boundary.assumption, moved := point | {boundary.name: near}):
                return moved
        return None
