"""Functions of a class: sums of piecewise quadratics of one coordinate, or of one direction."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lemmacheck.proofs_checks.counterexamples.models.draws import (
    NON_NEGATIVE,
    POSITIVE,
    REALS,
    SHARE,
    Draws,
    Key,
    Range,
)
from lemmacheck.proofs_checks.kernel import Arithmetic, Column, linear


@dataclass(frozen=True)
class Knot:
    """Past `at` the curvature changes by `bend`, and the slope by `jump`.

    At the knot itself the subgradient takes a `share` of the jump.
    """

    at: Any
    bend: Any
    jump: Any
    share: Any


@dataclass(frozen=True)
class Ridge:
    """A convex function of `dot(direction, x)`."""

    direction: Column
    curvature: Any
    knots: tuple[Knot, ...]


@dataclass(frozen=True)
class Piecewise:
    """`floor/2*norm(x)^2` plus the ridges."""

    floor: Any
    ridges: tuple[Ridge, ...]
    numbers: Arithmetic

    def value(self, x: Column) -> Any:
        twice = self.floor * linear.dot(x, x)
        for ridge in self.ridges:
            t = linear.dot(ridge.direction, x)
            twice += ridge.curvature * t * t
            for knot in ridge.knots:
                if self.numbers.compare(t, knot.at) > 0:
                    twice += (knot.bend * (t - knot.at) + knot.jump + knot.jump) * (t - knot.at)
        return self.numbers.apply("/", twice, self.numbers.number(2))

    def gradient(self, x: Column) -> Column:
        total: Column = linear.scale(self.floor, x)
        for ridge in self.ridges:
            t = linear.dot(ridge.direction, x)
            slope = ridge.curvature * t
            for knot in ridge.knots:
                side = self.numbers.compare(t, knot.at)
                if side >= 0:
                    slope += (
                        knot.bend * (t - knot.at) + knot.jump if side else knot.share * knot.jump
                    )
            total = linear.add(total, linear.scale(slope, ridge.direction))
        return total


def piecewise(
    key: Key,
    size: int,
    curvatures: tuple[Any, Any | None],
    kinked: bool,
    draws: Draws,
    number: Callable[[Key, Range], Any],
    numbers: Arithmetic,
) -> Piecewise:
    """A function whose curvature lies between a floor and a ceiling, which may be None."""
    floor, ceiling = curvatures
    directions, weights = list(linear.eye(size, numbers)), [numbers.one] * size
    if size > 1 and (count := draws.choice((*key, "ridges"), 3, 0.35)):
        drawn = (
            Column([number((*key, "direction", j, i), REALS) for i in range(size)])
            for j in range(count)
        )
        directions = [u for u in drawn if any(u)]
        total = numbers.number(count)  # the ridges' curvatures add up, so each takes a share
        weights = [numbers.apply("/", numbers.one, total * linear.dot(u, u)) for u in directions]

    def curvature(at: Key) -> Any:
        return (
            number(at, NON_NEGATIVE) if ceiling is None else (ceiling - floor) * number(at, SHARE)
        )

    ridges = []
    for j, (direction, weight) in enumerate(zip(directions, weights, strict=True)):
        first = last = weight * curvature((*key, "curvature", j))
        knots: list[Knot] = []
        for k in range(draws.choice((*key, "knots", j), 3, 0.8)):
            at = number((*key, "knot", j, k), POSITIVE if knots else REALS)
            here = weight * curvature((*key, "curvature", j, k))
            jump = number((*key, "jump", j, k), NON_NEGATIVE) if kinked else numbers.zero
            share = number((*key, "share", j, k), SHARE) if kinked else numbers.zero
            knots.append(Knot(at + knots[-1].at if knots else at, here - last, jump, share))
            last = here
        ridges.append(Ridge(direction, first, tuple(knots)))
    return Piecewise(floor, tuple(ridges), numbers)
