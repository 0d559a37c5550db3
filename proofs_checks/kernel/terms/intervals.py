"""Intervals with rational, open or infinite ends. Each operation contains all of its results."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from flint import arb, ctx, fmpq

PRECISION = 72
MAX_EXPONENT = 2000
HUGE = fmpq(2) ** MAX_EXPONENT  # an end beyond this, or nearer 0 than its inverse, is rounded
Signs = frozenset[int]


class End(NamedTuple):
    """Ordered as a tuple: `infinite` is -1, 0 or 1, and `nudge` is 1 just above the value."""

    infinite: int
    value: fmpq
    nudge: int

    @property
    def sign(self) -> int:
        return self.infinite or _sign(self.value) or self.nudge

    def flip(self) -> End:
        return End(-self.infinite, -self.value, -self.nudge)


BOTTOM, NIL, TOP = (End(side, fmpq(0), 0) for side in (-1, 0, 1))


def _sign(value: fmpq) -> int:
    return (value > 0) - (value < 0)


def _plus(a: End, b: End) -> End:
    return a if a.infinite else b if b.infinite else End(0, a.value + b.value, a.nudge or b.nudge)


def _times(a: End, b: End) -> End:
    if (a.value == 0 and not a.infinite) or (b.value == 0 and not b.infinite):
        return End(0, NIL.value, a.sign * b.sign)
    if a.infinite or b.infinite:
        return End(a.sign * b.sign, NIL.value, 0)
    return End(0, a.value * b.value, a.sign * b.nudge or b.sign * a.nudge)


def _inverse(a: End) -> End:
    if a.infinite:
        return End(0, fmpq(0), a.infinite)
    return End(a.nudge, fmpq(0), 0) if a.value == 0 else End(0, 1 / a.value, -a.nudge)


class Interval:
    __slots__ = ("high", "low")

    def __init__(self, low: End = BOTTOM, high: End = TOP) -> None:
        self.low, self.high = low, high

    @staticmethod
    def closed(low: fmpq | int, high: fmpq | int) -> Interval:
        return Interval(End(0, fmpq(low), 0), End(0, fmpq(high), 0))

    @staticmethod
    def around(ball: arb) -> Interval:
        """An interval around a ball. A ball with a radius is widened, so its ends are open."""
        if not ball.is_finite():
            return Interval()
        return Interval(_below(ball), _below(ball.neg(exact=True)).flip())

    @staticmethod
    def with_signs(signs: Signs) -> Interval:
        low = BOTTOM if -1 in signs else End(0, fmpq(0), int(0 not in signs))
        return Interval(low, TOP if 1 in signs else End(0, fmpq(0), -int(0 not in signs)))

    @property
    def empty(self) -> bool:
        return self.low > self.high

    @property
    def bounded(self) -> bool:
        return not self.low.infinite and not self.high.infinite

    @property
    def signs(self) -> Signs:
        return frozenset(range(self.low.sign, self.high.sign + 1))

    def __and__(self, other: Interval) -> Interval:
        return Interval(max(self.low, other.low), min(self.high, other.high))

    def __add__(self, other: Interval) -> Interval:
        return Interval(_plus(self.low, other.low), _plus(self.high, other.high))

    def __neg__(self) -> Interval:
        return Interval(self.high.flip(), self.low.flip())

    def __mul__(self, other: Interval) -> Interval:
        ends = (self.low,) if self.low == self.high else (self.low, self.high)
        corners = [_times(a, b) for a in ends for b in (other.low, other.high)]
        return Interval(min(corners), max(corners))

    def __abs__(self) -> Interval:
        return Interval(max(self.low, self.high.flip(), NIL), max(self.high, self.low.flip()))

    def __pow__(self, exponent: int) -> Interval:
        """A positive integer power."""
        if exponent == 1:
            return self
        base = self if exponent % 2 else abs(self)
        ends = [End(e.infinite, e.value**exponent, e.nudge) for e in (base.low, base.high)]
        return Interval(*ends)

    def inverse(self) -> Interval:
        """The inverses of the members other than 0."""
        signs = self.signs - {0}
        if len(signs) != 1:
            return Interval()
        part = self & Interval.with_signs(signs)
        return Interval(_inverse(part.high), _inverse(part.low))

    def integers(self) -> Interval:
        return Interval(_round_up(self.low), _round_up(self.high.flip()).flip())

    def increasing(self, function: Callable[[arb], arb], image: Interval) -> Interval:
        """The values of a strictly increasing function whose whole range lies in `image`."""
        ends = [image.low, image.high]
        with ctx.workprec(PRECISION):
            for side, end in enumerate((self.low, self.high)):
                if not end.infinite:
                    value = Interval.around(function(arb(end.value)))
                    found = (value.low, value.high)[side]
                    exact = not (found.infinite or found.nudge)
                    ends[side] = found._replace(nudge=end.nudge) if exact else found
        return Interval(*ends) & image

    def ball(self) -> arb:
        return arb(self.low.value).union(arb(self.high.value)) if self.bounded else arb.nan()


def meet(first: Interval, second: Interval) -> Interval:
    """What two ranges of one term share. If nothing, no point is left and any answer is right."""
    both = first & second
    return first if both.empty else both


def _round_up(end: End) -> End:
    if end.infinite:
        return end
    return End(0, fmpq(end.value.floor() + 1 if end.nudge else end.value.ceil()), 0)


def _below(ball: arb) -> End:
    """A lower end for a finite ball, of moderate length."""
    with ctx.workprec(PRECISION):
        low = (ball if ball.is_exact() else ball + arb(0, ball.rad())).lower()
    mantissa, exponent = low.man_exp()
    if abs(exponent) < MAX_EXPONENT:
        return End(0, mantissa * fmpq(2) ** int(exponent), int(not ball.is_exact()))
    if mantissa > 0:
        return End(0, HUGE if exponent > 0 else fmpq(0), 0 if exponent > 0 else 1)
    return BOTTOM if exponent > 0 else End(0, -(fmpq(2) ** PRECISION) / HUGE, 1)


POSITIVE = Interval.with_signs(frozenset([1]))
NOT_NEGATIVE = Interval.with_signs(frozenset([0, 1]))
