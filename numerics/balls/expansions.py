"""Asymptotic expansions with rigorous remainders, for the tails of sums and integrals."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeAlias

from flint import arb, fmpq

from lemmacheck.numerics.balls import elementary
from lemmacheck.numerics.balls.germs import Germ
from lemmacheck.numerics.balls.scales import LOG, Scale
from lemmacheck.numerics.balls.series import Series, taylor
from lemmacheck.numerics.balls.values import (
    HALF,
    ONE,
    ZERO,
    Undecided,
    Undefined,
    Value,
    exactly,
    known_sign,
    sign,
    up_to,
)

TERMS = 4
EXPANSION_COST = 150  # of one operation, in operations on values
Term: TypeAlias = tuple[Scale, Value]
_SLOWEST_DIVERGENCE = Scale(-ONE, -ONE)


class Expansion(Germ):
    """At each u >= start, the function is the sum of c*scale(u), with a c from each ball."""

    def __init__(self, start: fmpq, terms: Iterable[Term]) -> None:
        self.start = start
        self.terms: list[Term] = []  # largest first, as far as that can be told
        for term in terms:
            self._insert(*term)
        self.terms = [term for term in self.terms if sign(term[1]) != 0]
        while len(self.terms) > TERMS:
            self._absorb(*self.terms.pop())

    def _insert(self, scale: Scale, coefficient: Value) -> None:
        for place, (other, known) in enumerate(self.terms):
            trend = scale.over(other).trend()
            if trend == 0:
                self.terms[place] = (other, known + coefficient)
                return
            if trend == 1:
                self.terms.insert(place, (scale, coefficient))
                return
        self.terms.append((scale, coefficient))

    def _absorb(self, scale: Scale, coefficient: Value) -> None:
        for place in reversed(range(len(self.terms))):
            other, known = self.terms[place]
            with suppress(Undecided):
                ratio = scale.over(other).range(self.start)
                self.terms[place] = (other, known + coefficient * ratio)
                return
        raise Undecided

    def of(self, *terms: Term) -> Expansion:
        return Expansion(self.start, terms)

    def constant(self, value: Value) -> Expansion:
        return self.of((Scale(), value))

    def __add__(self, other: Expansion) -> Expansion:
        return self.of(*self.terms, *other.terms)

    def __mul__(self, other: Expansion) -> Expansion:
        return self.of(*((s.times(t), a * b) for s, a in self.terms for t, b in other.terms))

    def range(self) -> Value:
        return sum((c * scale.range(self.start) for scale, c in self.terms), ZERO)

    def leading(self) -> Term:
        """The whole function as one term."""
        if not self.terms:
            return Scale(), ZERO
        scale, first = self.terms[0]
        rest = (c * other.over(scale).range(self.start) for other, c in self.terms[1:])
        return scale, sum(rest, first)

    def sign(self) -> int:
        return known_sign(self.leading()[1])

    def total(self, stop: fmpq | None, *, discrete: bool) -> arb:
        """The integral from `start`, or the sum above it. Undefined if that certainly diverges."""
        measure = Scale.sum if discrete else Scale.integral
        try:
            return sum((c * measure(scale, self.start, stop) for scale, c in self.terms), arb(0))
        except Undecided:
            if stop is not None:
                raise
        scale, coefficient = self.leading()
        if sign(coefficient) and scale.over(_SLOWEST_DIVERGENCE).trend() in (0, 1):
            raise Undefined
        raise Undecided

    def positive_power(self, exponent: Value) -> Expansion:
        (scale, first), near_one = self._factor()
        size = self.of((scale.to_the(exponent), elementary.power(first, exponent)))
        return size * near_one._compose(lambda x: x.power(exponent))

    def _factor(self) -> tuple[Term, Expansion]:
        """A positive first term, and the function divided by it."""
        if not self.terms or sign(self.terms[0][1]) != 1:
            raise Undecided
        (scale, first), *rest = self.terms
        ratios = ((other.over(scale), elementary.divide(c, first)) for other, c in rest)
        return (scale, first), self.of((Scale(), ONE), *ratios)

    def _compose(self, function: Callable[[Series], Germ]) -> Expansion:
        """A function of a bounded expansion, by Taylor's theorem with Lagrange's remainder."""
        centre = sum((c for scale, c in self.terms if scale.trend() == 0), ZERO)
        small = self.of(*(term for term in self.terms if term[0].trend() != 0))
        reach = centre + up_to(ONE) * small.range()
        result = self.constant(taylor(function, reach, ONE, TERMS + 1)[TERMS])
        for coefficient in reversed(taylor(function, centre, ONE, TERMS)):
            result = (result * small).plus(exactly(coefficient))
        return result

    def call(self, name: str) -> Expansion:
        if name == "log":
            return self._log()
        if name == "floor":
            return self.plus(-up_to(ONE))
        if all(scale.trend() in (-1, 0) for scale, _ in self.terms):
            return self._compose(lambda x: x.call(name))
        if name in ("sin", "cos"):
            return self.constant(arb(0, 1))
        if name == "exp":
            return self._exp()
        if self.sign() > 0:
            return _AT_INFINITY[name](self)
        if name in ("atan", "erf") and self.sign() < 0:
            return -_AT_INFINITY[name](-self)
        raise Undecided

    def _log(self) -> Expansion:
        (scale, first), near_one = self._factor()
        of_scale = self.of(
            *((Scale(*monomial), rate) for monomial, rate in scale.exponent),
            (Scale(*LOG), scale.power),
            (Scale(ZERO, HALF), scale.logs * up_to(ONE)),  # 0 <= log(log(u)) <= sqrt(log(u))
        )
        return of_scale.plus(elementary.log(first)) + near_one._compose(lambda x: x.call("log"))

    def _exp(self) -> Expansion:
        factor, rest = Scale(), []
        for scale, c in self.terms:
            monomial = (scale.power, scale.logs)
            if scale.trend() in (-1, 0):
                rest.append((scale, c))
            elif scale.exponent or not all(isinstance(r, fmpq) and r >= 0 for r in monomial):
                return self._vanishing_exp()
            elif monomial < LOG:
                raise Undecided
            else:
                part = Scale(c) if monomial == LOG else Scale(exponent=((monomial, c),))
                factor = factor.times(part)
        return self.of((factor, ONE)) * self.of(*rest)._compose(lambda x: x.call("exp"))

    def _vanishing_exp(self) -> Expansion:
        """Something like exp(-exp(u)) lies between 0 and exp(-a*u^2) for some a > 0."""
        scale, coefficient = self.leading()
        if not coefficient < 0:
            raise Undecided
        rate = arb(coefficient).upper() / Scale(2 * ONE).over(scale).range(self.start).upper()
        return self.of((Scale(exponent=(((2 * ONE, ZERO), rate),)), up_to(ONE)))


def _stirling(x: Expansion) -> Expansion:
    """log(gamma(x)) exceeds Stirling's formula by between 0 and 1/(12x)."""
    formula = (x.plus(-HALF) * x.call("log") - x).plus((2 * arb.pi()).log() / 2)
    return formula + x.power(-ONE).times(up_to(ONE / 12))


def _erf(x: Expansion) -> Expansion:
    """1 - erf(x) is exp(-x^2)/(x sqrt(pi)) times a number between 1 - 1/(2x^2) and 1."""
    correction = x.power(-2 * ONE).times(-up_to(HALF)).plus(ONE)
    return ((-x * x).call("exp") / x * correction).times(-arb.pi().rsqrt()).plus(ONE)


def _atan(x: Expansion) -> Expansion:
    return (-x.power(-ONE)._compose(lambda y: y.call("atan"))).plus(arb.pi() / 2)


_AT_INFINITY = {"lgamma": _stirling, "erf": _erf, "atan": _atan}  # each holds for all x > 0
