"""Quotients of flint's sparse polynomials, which python-flint itself does not offer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import to_fmpq


def ring_of(names: Iterable[str]) -> fmpq_mpoly_ctx:
    """The polynomials in these variables, with rational coefficients."""
    return fmpq_mpoly_ctx.get(tuple(names), "lex")


def terms_of(polynomial: fmpq_mpoly) -> Iterator[tuple[tuple[Any, ...], fmpq]]:
    """Each term's exponents and coefficient. This is several times faster than `.terms()`."""
    return zip(polynomial.monoms(), polynomial.coeffs(), strict=True)


def lcm(first: fmpq_mpoly, second: fmpq_mpoly) -> fmpq_mpoly:
    return first * (second / first.gcd(second))


class Ratio:
    """A rational function in lowest terms. Its denominator is monic, so equal ones print alike.

    >>> n = Ratio.of(ring_of("n"), "n")
    >>> print((n * n - 1) / (2 * n * n + 2 * n))
    (n - 1)/(2*n)
    """

    def __init__(self, top: fmpq_mpoly, bottom: fmpq_mpoly | None = None) -> None:
        if bottom is None:
            bottom = top.context().constant(1)
        elif not bottom.is_one():
            common = top.gcd(bottom) * bottom.leading_coefficient()
            top, bottom = top / common, bottom / common
        self.top, self.bottom = top, bottom

    @classmethod
    def of(cls, ring: fmpq_mpoly_ctx, value: Fraction | int | str) -> Ratio:
        """A number, or the variable of that name."""
        if isinstance(value, str):
            return cls(ring.gen(ring.variable_to_index(value)))
        return cls(ring.constant(to_fmpq(value)))

    @property
    def ring(self) -> fmpq_mpoly_ctx:
        return self.top.context()

    def project(self, ring: fmpq_mpoly_ctx) -> Ratio:
        """The same function in another ring, which has every variable that occurs in it."""
        return Ratio(self.top.project_to_context(ring), self.bottom.project_to_context(ring))

    def is_number(self) -> bool:
        return bool(self.bottom.is_one() and self.top.is_constant())

    def number(self) -> fmpq:
        """The value of a constant."""
        return self.top.leading_coefficient()

    def _lift(self, other: Ratio | int) -> Ratio:
        return other if isinstance(other, Ratio) else Ratio.of(self.ring, other)

    def __add__(self, other: Ratio | int) -> Ratio:
        other = self._lift(other)
        if self.bottom == other.bottom:
            return Ratio(self.top + other.top, self.bottom)
        common = self.bottom.gcd(other.bottom)
        mine, theirs = self.bottom / common, other.bottom / common
        return Ratio(self.top * theirs + other.top * mine, self.bottom * theirs)

    def __sub__(self, other: Ratio | int) -> Ratio:
        return self + other * -1

    def __mul__(self, other: Ratio | int) -> Ratio:
        other = self._lift(other)
        return Ratio(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: Ratio | int) -> Ratio:
        other = self._lift(other)
        return Ratio(self.top * other.bottom, self.bottom * other.top)

    def __pow__(self, power: int) -> Ratio:
        top, bottom = (self.top, self.bottom) if power >= 0 else (self.bottom, self.top)
        return Ratio(top ** abs(power), bottom ** abs(power))

    __radd__, __rmul__ = __add__, __mul__

    def __bool__(self) -> bool:
        return not self.top.is_zero()

    def over_integers(self) -> tuple[fmpq_mpoly, fmpq_mpoly]:
        """The numerator and denominator, scaled to have coprime whole coefficients."""
        content = fmpq(0)
        for coefficient in self.top.coeffs() + self.bottom.coeffs():
            content = content.gcd(coefficient)
        return self.top / content, self.bottom / content

    @cached_property
    def _text(self) -> str:
        if self.bottom.is_one():
            return str(self.top).replace("^", "**")
        top, bottom = map(str, self.over_integers())
        top = f"({top})" if " " in top else top
        bottom = f"({bottom})" if " " in bottom or "*" in bottom else bottom
        return f"{top}/{bottom}".replace("^", "**")

    def __str__(self) -> str:
        """In SymPy's syntax, which is also Python's."""
        return self._text

    def at(self, point: Sequence[fmpq]) -> fmpq:
        """The value where the ring's variables take these values."""
        if not point:
            return self.number()
        if (bottom := self.bottom(*point)) == 0:
            raise InputError(f"the formula has no value where {self.bottom} is 0")
        return self.top(*point) / bottom
