"""The values worth trying for one variable, and a map of its domain onto the whole line."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from random import Random

from flint import arb, ctx, fmpq

from lemmacheck.numerics.balls.values import ONE, ZERO, simplest_between
from lemmacheck.proofs_checks.counterexamples.rationals import TEN, distinct
from lemmacheck.theory.exact import to_fmpq
from lemmacheck.theory.language.tree import Domain

# Powers of ten, in the order in which they are tried.
EXPONENTS = (1, 2, 3, 6, 12, 40, 4, 8, 20, 100, 5, 16, 30, 60, 300, 7, 10, 50, 80, 150, 1000)
LARGEST_WARP = 2400  # keeps coordinates within about 10^1000 of 1
_SMALL = [fmpq(*pair) for pair in [(1, 1), (2, 1), (1, 2), (3, 1), (1, 3), (4, 1), (2, 3), (5, 1)]]
_SMALL += [fmpq(*pair) for pair in [(3, 2), (1, 4), (3, 4), (6, 1), (7, 1), (1, 5), (8, 1), (9, 1)]]
_SIGNED = [ZERO, *(side * value for value in _SMALL for side in (1, -1))]
_SHARES = [fmpq(*pair) for pair in [(1, 2), (1, 4), (3, 4), (1, 10), (9, 10)]]


class Axis:
    def __init__(self, domain: Domain) -> None:
        self.integer = domain.integer
        self.low = None if domain.low is None else to_fmpq(domain.low)
        self.high = None if domain.high is None else to_fmpq(domain.high)
        self.low_open, self.high_open = domain.low_open, domain.high_open
        if self.integer and self.low is not None:
            self.low = fmpq(self.low.floor() + 1 if self.low_open else self.low.ceil())
        if self.integer and self.high is not None:
            self.high = fmpq(self.high.ceil() - 1 if self.high_open else self.high.floor())
        if self.integer:
            self.low_open = self.high_open = False
        self.width = None if self.low is None or self.high is None else self.high - self.low
        ends = [(self.low, 1), (self.high, -1)]
        self.ends = [(end, inward) for end, inward in ends if end is not None]
        self.corners = self.members(end for end, _ in self.ends)

    def __contains__(self, value: fmpq) -> bool:
        above = self.low is None or (value > self.low if self.low_open else value >= self.low)
        below = self.high is None or (value < self.high if self.high_open else value <= self.high)
        return above and below and (not self.integer or value.q == 1)

    def members(self, values: Iterable[fmpq]) -> list[fmpq]:
        """Those that are in the domain, once each. An integer variable takes the nearest."""
        rounded = (fmpq(value.round()) for value in values) if self.integer else values
        return distinct(value for value in rounded if value in self)

    @cached_property
    def landmarks(self) -> list[fmpq]:
        """Small rationals and corners first, then a few points spread over the domain."""
        small = [value for value in _SIGNED if value in self]
        if self.width is None:
            spread = [end + inward * step for end, inward in self.ends for step in _SMALL[:4]]
        else:
            spread = [self.low + self.width * share for share in _SHARES]
            spread[:0] = [simplest_between(self.low, self.high)] if self.width > 0 else []
        return self.members([*small[:3], *self.corners, *small[3:], *spread])

    def at_scale(self, exponent: int) -> list[fmpq]:
        """Values 10^exponent away, and 10^-exponent away, from 0 and from each end."""
        large = TEN**exponent
        small = min(ONE, self.width or ONE) / large
        steps = [large] if self.integer else [large, small]
        anchors = [(ZERO, 1), (ZERO, -1), *self.ends]
        return self.members(end + inward * step for step in steps for end, inward in anchors)

    def sweep(self) -> Iterator[fmpq]:
        """The chief scales, an even grid, every scale up to 10^100, and then a finer grid."""
        if self.integer:  # first, since a sum up to a large one may use up the budget
            yield from self._even_grid(50)
        for exponent in EXPONENTS:
            yield from self.at_scale(exponent)
        yield from self._even_grid(120)
        for exponent in (k for k in range(1, 100) if k not in EXPONENTS):
            yield from self.at_scale(exponent)
        yield from self._even_grid(2000 if self.integer else 500)

    def _even_grid(self, count: int) -> Iterator[fmpq]:
        if self.width is not None and not (self.integer and self.width > count):
            return iter(self.members(self.low + self.width * k / count for k in range(count + 1)))
        step = ONE if self.integer else fmpq(20, count)
        anchors = self.ends or [(ZERO, 1), (ZERO, -1)]
        values = (end + inward * step * k for k in range(count + 1) for end, inward in anchors)
        return filter(self.__contains__, values)

    def draw(self, rng: Random) -> fmpq:
        """A landmark, a value of ordinary size, or now and then one at an extreme scale."""
        if rng.random() < 0.2:
            return rng.choice(self.landmarks)
        spread = rng.choices([1.5, 4, 15, 80], [10, 6, 2, 1])[0]
        with ctx.workprec(24):
            value = self.unwarp(arb(rng.gauss(0, spread)))
        if not self.ends and not self.integer and rng.random() < 0.2 and value != 0:
            return 1 / value
        if self.width is not None and rng.random() < 0.3:
            value = self.low + self.width * fmpq(rng.randrange(1, 10**6), 10**6)
        return next(iter(self.members([value])), self.landmarks[0])

    def warp(self, value: fmpq) -> arb:
        """The logarithm of the distance to the ends, or asinh without any. Infinite at a corner."""
        if not self.ends:
            return arb(value).asinh().mid()
        logs = [inward * arb(self._distance(value, end)).log() for end, inward in self.ends]
        return sum(logs, arb(0)).mid()

    def _distance(self, value: fmpq, end: fmpq) -> fmpq:
        return abs(value - end) + fmpq(self.integer, 2)

    def unwarp(self, place: arb) -> fmpq:
        """The inverse of `warp`, to the working precision."""
        if not abs(place) < LARGEST_WARP:
            place = arb(math.copysign(LARGEST_WARP, float(place)))
        if not self.ends:
            value = place.sinh().mid().fmpq()
        else:
            end, inward = self.ends[-1] if place > 0 else self.ends[0]
            distance = (inward * place).exp()
            if self.width is not None:
                distance = (self.width + self.integer) * distance / (1 + distance)
            value = end + inward * distance.mid().fmpq()
            if self.integer:
                return end + inward * abs(value - end).floor()
        return fmpq(value.round()) if self.integer else value

    def is_corner(self, value: fmpq) -> bool:
        return not self.integer and value in self.corners
