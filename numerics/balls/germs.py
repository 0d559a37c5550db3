"""A function of one variable, known on a neighbourhood: a block of the line, or a tail.

A subclass supplies a few primitives. Each checks that it is defined, and smooth where the subclass
needs that, on the whole neighbourhood, and raises Undecided if it cannot tell. The rest of the
language is written here in terms of them.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import reduce
from typing import Any, Self

from lemmacheck.numerics.balls.functions import log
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


def apply(head: str, args: list[Any]) -> Germ:
    """One of the language's functions on germs and constants, with at least one germ."""
    model = next(arg for arg in args if isinstance(arg, Germ))
    if head == "^" and not isinstance(args[1], Germ):
        return model.power(args[1])
    if head == "^" and not isinstance(args[0], Germ):
        return _exponential(args[0], model)
    germs = [arg if isinstance(arg, Germ) else model.constant(arg) for arg in args]
    return _DERIVED[head](*germs) if head in _DERIVED else model.call(head)


def _exponential(base: Value, exponent: Germ) -> Germ:
    if sign(base) == 1:
        return exponent.times(log(base)).call("exp")
    if sign(base) == 0 and exponent.sign() > 0:
        return exponent.constant(ZERO)
    raise Undecided


def _gamma_ratio(above: list[Germ], below: list[Germ]) -> Germ:
    logs = [x.call("lgamma") for x in above] + [-x.call("lgamma") for x in below]
    return sum(logs[1:], logs[0]).call("exp")


def _tanh(x: Germ) -> Germ:
    return (x + x).call("exp").plus(ONE).power(-ONE).times(-2 * ONE).plus(ONE)


_DERIVED: dict[str, Callable[..., Germ]] = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "^": lambda a, b: (a.call("log") * b).call("exp"),
    "neg": lambda x: -x,
    "sqrt": lambda x: x.power(HALF),
    "abs": lambda x: x if x.sign() >= 0 else -x,
    "max": lambda *germs: reduce(lambda a, b: a if (a - b).sign() >= 0 else b, germs),
    "min": lambda *germs: reduce(lambda a, b: a if (a - b).sign() <= 0 else b, germs),
    "ceil": lambda x: -(-x).call("floor"),
    "tan": lambda x: x.call("sin") / x.call("cos"),
    "sinh": lambda x: (x.call("exp") - (-x).call("exp")).times(HALF),
    "cosh": lambda x: (x.call("exp") + (-x).call("exp")).times(HALF),
    "tanh": _tanh,
    "gamma": lambda x: _gamma_ratio([x], []),
    "factorial": lambda x: _gamma_ratio([x.plus(ONE)], []),
    "beta": lambda a, b: _gamma_ratio([a, b], [a + b]),
    "binomial": lambda n, k: _gamma_ratio([n.plus(ONE)], [k.plus(ONE), (n - k).plus(ONE)]),
}
