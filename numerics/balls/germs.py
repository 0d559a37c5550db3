"""A function of one variable, known on a neighbourhood: a block of the line, or a tail.

A subclass supplies a few primitives. Each checks that it is defined, and smooth where the subclass
needs that, on the whole neighbourhood, and raises Undecided if it cannot tell. The rest of the
language is written in terms of them.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import reduce
from typing import Self

from lemmacheck.numerics.balls.elementary import log
from lemmacheck.numerics.balls.values import HALF, ONE, ZERO, Undecided, Value, integer, sign

LARGEST_REPEATED_POWER = 64


class Germ(ABC):
    @abstractmethod
    def constant(self, value: Value) -> Self:
        """A constant on the same neighbourhood."""

    @abstractmethod
    def __add__(self, other: Self) -> Self: ...

    @abstractmethod
    def __mul__(self, other: Self) -> Self: ...

    @abstractmethod
    def sign(self) -> int:
        """The sign, which is the same throughout."""

    @abstractmethod
    def positive_power(self, exponent: Value) -> Self:
        """A power of a function that is positive throughout."""

    @abstractmethod
    def call(self, name: str) -> Self:
        """exp, log, sin, cos, atan, erf, floor, or lgamma, which is log(gamma(x)) for x > 0."""

    def times(self, factor: Value) -> Self:
        return self * self.constant(factor)

    def plus(self, term: Value) -> Self:
        return self + self.constant(term)

    def __neg__(self) -> Self:
        return self.times(-ONE)

    def __sub__(self, other: Self) -> Self:
        return self + -other

    def __truediv__(self, other: Self) -> Self:
        return self * other.power(-ONE)

    def power(self, exponent: Value) -> Self:
        whole = integer(exponent)
        if whole is not None and 0 <= whole <= LARGEST_REPEATED_POWER:
            return reduce(type(self).__mul__, [self] * whole) if whole else self.constant(ONE)
        side = self.sign()
        if side > 0:
            return self.positive_power(exponent)
        if side == 0 or whole is None:
            raise Undecided
        size = (-self).positive_power(exponent)
        return -size if whole % 2 else size


def exponential(base: Value, exponent: Germ) -> Germ:
    if sign(base) == 1:
        return exponent.times(log(base)).call("exp")
    if sign(base) == 0 and exponent.sign() > 0:
        return exponent.constant(ZERO)
    raise Undecided


def gamma_ratio(above: list[Germ], below: list[Germ]) -> Germ:
    logs = [x.call("lgamma") for x in above] + [-x.call("lgamma") for x in below]
    return sum(logs[1:], logs[0]).call("exp")


def tanh(x: Germ) -> Germ:
    return (x + x).call("exp").plus(ONE).power(-ONE).times(-2 * ONE).plus(ONE)


def hyperbolic(x: Germ, side: Value) -> Germ:
    return (x.call("exp") + (-x).call("exp").times(side)).times(HALF)


def arcsine(x: Germ) -> Germ:
    return (x * (-x * x).plus(ONE).power(-HALF)).call("atan")
