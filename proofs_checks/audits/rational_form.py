"""Deciding whether two SymPy expressions are the same rational function of their atoms.

An atom is any part that is not a sum, a product, an integer power or a rational: a symbol, but
also `log(x)` or `f(x)`. Taking atoms as independent variables can miss an identity, and never
finds a false one.
"""

from collections.abc import Iterator
from typing import Any

import sympy
from flint import fmpq, fmpq_mpoly_ctx
from sympy.core.function import AppliedUndef

# Functions that have a real value at every real argument.
_TOTAL = (
    *(sympy.exp, sympy.sin, sympy.cos, sympy.atan, sympy.sinh, sympy.cosh, sympy.tanh, sympy.erf),
    *(sympy.Abs, sympy.Min, sympy.Max, sympy.floor, sympy.ceiling, AppliedUndef),
)
_UNKNOWNS = (sympy.Symbol, sympy.Indexed, sympy.NumberSymbol, sympy.Rational)


def same_function(left: Any, right: Any) -> bool:
    """Whether the sides are equal wherever both are defined, by cross-multiplying.

    >>> x = sympy.Symbol("x")
    >>> same_function((x**2 - 1) / (x - 1), x + 1)
    True
    """
    atoms = list(dict.fromkeys([*_atoms(left), *_atoms(right)]))
    ring = fmpq_mpoly_ctx.get(("a", max(1, len(atoms))), "lex")
    one = ring.constant(1)
    known = {atom: (generator, one) for atom, generator in zip(atoms, ring.gens(), strict=False)}
    try:
        (a, b), (c, d) = _quotient(left, known, one), _quotient(right, known, one)
    except ZeroDivisionError:
        return False
    return bool(a * d == c * b)


def doubtful_parts(expr: Any) -> Iterator[tuple[str, Any]]:
    """What may have no value: ("denominator", base) and ("function", part), innermost first."""
    if isinstance(expr, _UNKNOWNS):
        return
    if isinstance(expr, sympy.Derivative) and isinstance(expr.expr, AppliedUndef):
        return
    if not (_is_arithmetic(expr) or isinstance(expr, _TOTAL)):
        yield "function", expr
        return
    for argument in expr.args:
        yield from doubtful_parts(argument)
    if expr.is_Pow and expr.exp < 0:
        numerator = sympy.together(expr.base).as_numer_denom()[0]
        factors = (factor.as_base_exp() for factor in sympy.Mul.make_args(sympy.factor(numerator)))
        for base, power in factors:
            if not (base.is_Rational and base != 0):
                yield "denominator", base if power.is_Integer else base**power


def _is_arithmetic(expr: Any) -> bool:
    return bool(expr.is_Add or expr.is_Mul or (expr.is_Pow and expr.exp.is_Integer))


def _atoms(expr: Any) -> Iterator[Any]:
    if _is_arithmetic(expr):
        for argument in expr.args:
            yield from _atoms(argument)
    elif not expr.is_Rational:
        yield expr


def _quotient(expr: Any, known: dict[Any, tuple[Any, Any]], one: Any) -> tuple[Any, Any]:
    """A numerator and a nonzero denominator. `known` has the atoms, and remembers the rest."""
    if expr in known:
        return known[expr]
    if expr.is_Rational:
        return one * fmpq(expr.p, expr.q), one
    top, bottom = _quotient(expr.args[0], known, one)
    if expr.is_Pow:
        if expr.exp < 0 and top.is_zero():
            raise ZeroDivisionError
        top, bottom = (bottom, top) if expr.exp < 0 else (top, bottom)
        top, bottom = top ** abs(int(expr.exp)), bottom ** abs(int(expr.exp))
    else:
        for a, b in (_quotient(argument, known, one) for argument in expr.args[1:]):
            if expr.is_Mul:
                top, bottom = top * a, bottom * b
            else:
                shared = bottom.gcd(b)
                top, bottom = top * (b / shared) + a * (bottom / shared), bottom * (b / shared)
    known[expr] = top, bottom
    return top, bottom
