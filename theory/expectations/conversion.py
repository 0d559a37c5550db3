"""Between SymPy expressions and the rational functions that the engine computes with."""

from collections.abc import Mapping
from fractions import Fraction
from math import prod
from typing import Any

import sympy
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational
from lemmacheck.theory.expectations.ratio import Ratio, terms_of

MAX_POWER = 200


def as_expression(value: Any, what: str) -> sympy.Expr:
    """A SymPy expression or a number, as an expression. Text is only ever read as a number."""
    if isinstance(value, sympy.Expr):
        return value
    return sympy.Rational(rational(value, what))


def to_ratio(expression: sympy.Expr, ring: fmpq_mpoly_ctx, names: Mapping[Any, str]) -> Ratio:
    """A rational function of the parts that `names` lists, which become the ring's variables."""
    if expression in names:
        return Ratio.of(ring, names[expression])
    if expression.is_Rational:
        return Ratio.of(ring, Fraction(int(expression.p), int(expression.q)))
    if expression.is_Float:
        return Ratio.of(ring, rational(float(expression)))
    if expression.is_Add or expression.is_Mul:
        first, *others = (to_ratio(part, ring, names) for part in expression.args)
        return sum(others, first) if expression.is_Add else prod(others, start=first)
    if not (expression.is_Pow and expression.exp.is_Integer):
        raise InputError(f"{expression} is not a polynomial, or a quotient of polynomials")
    if abs(expression.exp) > MAX_POWER:
        raise InputError(f"the power {expression.exp} is over the limit of {MAX_POWER}")
    base = to_ratio(expression.base, ring, names)
    if not base and expression.exp < 0:
        raise InputError(f"{expression} divides by zero")
    return base ** int(expression.exp)


def to_expression(ratio: Ratio, symbols: Mapping[str, Any] | None = None) -> sympy.Expr:
    """A Ratio in SymPy. A variable that `symbols` lacks becomes the plain symbol of its name."""
    variables = [(symbols or {}).get(name, sympy.Symbol(name)) for name in ratio.ring.names()]

    def polynomial(f: fmpq_mpoly) -> sympy.Expr:
        terms = (
            sympy.Mul(to_rational(c), *(x ** int(k) for x, k in zip(variables, ks, strict=True)))
            for ks, c in terms_of(f)
        )
        return sympy.Add(*terms)

    if ratio.bottom.is_one():
        return polynomial(ratio.top)
    top, bottom = ratio.over_integers()
    return polynomial(top) / polynomial(bottom)


def to_rational(value: fmpq) -> sympy.Rational:
    return sympy.Rational(int(value.p), int(value.q))
