"""Taylor coefficients that hold at every point of a ball."""

from __future__ import annotations

from collections.abc import Callable

from flint import arb, arb_series, ctx

from lemmacheck.numerics.balls.germs import Germ
from lemmacheck.numerics.balls.values import Undecided, Value, finite, integer, known_sign


class Series(Germ):
    """The i-th coefficient contains f^(i)(x)/i! for every x of a ball, on which f is smooth."""

    def __init__(self, series: arb_series) -> None:
        self.series = series

    def constant(self, value: Value) -> Series:
        return Series(arb_series([value]))

    def __add__(self, other: Series) -> Series:
        return Series(self.series + other.series)

    def __mul__(self, other: Series) -> Series:
        return Series(self.series * other.series)

    def sign(self) -> int:
        side = known_sign(finite(self.series[0]))
        if side == 0 and self.series.length():
            raise Undecided
        return side

    def positive_power(self, exponent: Value) -> Series:
        if integer(exponent) == -1:
            return Series(self.series.inv())
        return Series((self.series.log() * arb(exponent)).exp())

    def call(self, name: str) -> Series:
        value = finite(self.series[0])  # arb can make a number of nan, as in 0*nan
        if name == "floor":
            if value.contains_integer():
                raise Undecided
            return self.constant(value.floor())
        if name in ("log", "lgamma") and not value > 0:
            raise Undecided
        return Series(getattr(self.series, name)())


def taylor(function: Callable[[Series], Germ], at: Value, step: Value, length: int) -> list[arb]:
    """The first coefficients of z -> function(x + step*z), for every x in the ball `at`."""
    cap, ctx.cap = ctx.cap, length  # flint silently gives 0 for a coefficient beyond the cap
    try:
        result = function(Series(arb_series([at, step])))
    finally:
        ctx.cap = cap
    assert isinstance(result, Series) and result.series.prec >= length
    return [finite(result.series[i]) for i in range(length)]
