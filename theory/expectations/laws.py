"""Distributions, each known by its moments.

A parameter is a number, a symbol, or a polynomial in random variables declared earlier. The
formulas use nothing but arithmetic, so they serve for any kind of exact number.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any, Self


@dataclass(frozen=True)
class Law:
    """A distribution on the real line, all of whose moments are rational in its parameters."""

    def moments(self, degree: int) -> list[Any]:
        """E[x], E[x^2], ..., E[x^degree]."""
        raise NotImplementedError

    def requirements(self) -> list[tuple[Any, str, bool]]:
        """Each quantity that must be positive, the rule in words, and whether 0 is allowed."""
        raise NotImplementedError

    def parameters(self) -> list[Any]:
        return [getattr(self, field.name) for field in fields(self)]

    def converted(self, convert: Callable[[Any], Any]) -> Self:
        """The same law, with `convert` applied to each parameter."""
        return replace(self, **{f.name: convert(getattr(self, f.name)) for f in fields(self)})


@dataclass(frozen=True)
class Bernoulli(Law):
    """1 with probability `p`, and otherwise 0. Every moment is `p`."""

    p: Any

    def moments(self, degree: int) -> list[Any]:
        return [self.p] * degree

    def requirements(self) -> list[tuple[Any, str, bool]]:
        return [(self.p - self.p * self.p, "0 <= p <= 1", True)]


@dataclass(frozen=True)
class Uniform(Law):
    """Uniform on [low, high]: E[x^k] is the mean of low^i high^(k-i) over i = 0, ..., k."""

    low: Any = 0
    high: Any = 1

    def moments(self, degree: int) -> list[Any]:
        moments, total = [], self.high**0
        for k in range(1, degree + 1):
            total = total * self.low + self.high**k
            moments.append(total / (k + 1))
        return moments

    def requirements(self) -> list[tuple[Any, str, bool]]:
        return [(self.high - self.low, "low < high", False)]


@dataclass(frozen=True)
class Beta(Law):
    """Density proportional to x^(a-1) (1-x)^(b-1): E[x^(k+1)] = E[x^k] (a + k)/(a + b + k)."""

    a: Any
    b: Any

    def moments(self, degree: int) -> list[Any]:
        moments = [self.a**0]
        for k in range(degree):
            moments.append(moments[k] * (self.a + k) / (self.a + self.b + k))
        return moments[1:]

    def requirements(self) -> list[tuple[Any, str, bool]]:
        return [(self.a, "a > 0", False), (self.b, "b > 0", False)]


@dataclass(frozen=True)
class Gamma(Law):
    """E[x^(k+1)] = E[x^k] (shape + k) scale. Chi-squared with k degrees is `Gamma(k/2, 2)`."""

    shape: Any
    scale: Any = 1

    def moments(self, degree: int) -> list[Any]:
        moments = [self.shape**0]
        for k in range(degree):
            moments.append(moments[k] * (self.shape + k) * self.scale)
        return moments[1:]

    def requirements(self) -> list[tuple[Any, str, bool]]:
        return [(self.shape, "shape >= 0", True), (self.scale, "scale > 0", False)]


@dataclass(frozen=True)
class Normal(Law):
    """Gaussian. By Stein's lemma, E[x^(k+1)] = mean E[x^k] + k variance E[x^(k-1)]."""

    mean: Any = 0
    variance: Any = 1

    def moments(self, degree: int) -> list[Any]:
        moments = [self.mean**0, self.mean]
        for k in range(1, degree):
            moments.append(self.mean * moments[k] + k * self.variance * moments[k - 1])
        return moments[1 : degree + 1]

    def requirements(self) -> list[tuple[Any, str, bool]]:
        return [(self.variance, "variance >= 0", True)]
